//! What the bids, the exchange and the cards played say about another seat's hand.

use crate::cards::{Card, Cards};
use crate::forecast::BidReading;
use crate::hand_value::hand_value;
use crate::policy::usual_card;
use crate::rules::{Seat, partner_of};
use crate::table::Table;
use crate::view::View;

/// How often a seat is taken to play any legal card, in place of the usual one.
const OPPONENT_STRAYS: f64 = 0.3;
const PARTNER_STRAYS: f64 = 0.55;

pub struct Evidence {
    pub seat: Seat,
    /// How many cards it holds, and those that they may be.
    pub count: usize,
    pub possible: Cards,
    played: Cards,
    plays: Vec<(Table, Card)>,
    strays: f64,
    bid: Option<BidReading>,
    passed_its_worst: bool,
}

impl Evidence {
    pub fn about(seat: Seat, view: &View) -> Evidence {
        let (sheet, is_partner) = (&view.sheet, seat == partner_of(view.seat));
        let is_blind = sheet.blind_nil_seat == Some(seat);
        let mut possible = Cards::DECK - view.hand - view.played.iter().copied().collect();
        if !is_partner {
            possible = possible - view.passed - view.returned;
        }

        let mut plays = Vec::new();
        if !view.played.is_empty() {
            let mut table = Table::new(sheet);
            for &card in &view.played {
                if table.seat == seat {
                    possible = possible - table.ruled_out_by(card);
                    plays.push((table, card));
                }
                table.play(card);
            }
        }

        let awaits_return = is_blind && view.passed.any() && view.returned.is_empty();
        Evidence {
            seat,
            count: if awaits_return { 11 } else { 13 - plays.len() },
            possible,
            played: plays.iter().map(|&(_, card)| card).collect(),
            plays,
            strays: if is_partner { PARTNER_STRAYS } else { OPPONENT_STRAYS },
            bid: sheet.bids[seat].filter(|_| !is_blind).map(|bid| BidReading::new(sheet, seat, bid)),
            passed_its_worst: is_blind && view.exchanged,
        }
    }

    /// How likely the seat was to do all that it did, if it now holds `held`. Never zero.
    pub fn likelihood(&self, held: Cards) -> f64 {
        let dealt = held | self.played;
        let mut likelihood = match &self.bid {
            Some(bid) => bid.likelihood(dealt, hand_value(dealt)),
            None if self.passed_its_worst => 0.03 + hand_value(dealt).nil_chance,
            None => 1.0,
        };
        for (table, card) in &self.plays {
            let hand = dealt & table.unplayed;
            let as_usual = if usual_card(table, hand) == *card { 1.0 - self.strays } else { 0.0 };
            likelihood *= as_usual + self.strays / f64::from(table.legal(hand).len());
        }
        likelihood
    }
}
