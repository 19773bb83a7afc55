//! The five decisions. Each tries its candidates on the same deals, and takes the likeliest to win.

use crate::cards::{Card, Cards, suit_of};
use crate::deals::{Deal, Deals, shuffled};
use crate::forecast::plan;
use crate::hand_value::hand_value;
use crate::policy::{usual_card, usual_pass, usual_return};
use crate::random::Random;
use crate::rules::{Bidding, NIL, Seat, partner_of};
use crate::simulation::{Bidders, play_out};
use crate::table::Table;
use crate::view::View;

/// A bid or an exchange gets this many times a card's simulations: there are few, and much hangs on each.
const BEFORE_PLAY: usize = 3;
/// A candidate must beat the usual move by this much. A smaller gain is mostly noise, and would mislead
/// the partner, which reads the usual meaning into each card.
const BENEFIT_OF_THE_DOUBT: f64 = 0.0005;

pub struct Search {
    pub view: View,
    pub random: Random,
    /// How many times a hand is played out to choose one card.
    pub simulations: usize,
}

impl Search {
    pub fn card(self) -> Card {
        let (view, table) = (&self.view, self.view.table());
        let candidates = distinct_cards(&table, view.hand);
        if let [only] = candidates[..] {
            return only;
        }
        let mut deals = Deals::new(view, self.random);
        best_of(
            candidates,
            self.simulations,
            || deals.draw(),
            |card, deal| {
                let mut table = table;
                table.play(card);
                play_out(&view.sheet, table, deal, view.seat)
            },
        )
    }

    pub fn bid(self, legal: &[i32]) -> i32 {
        let View { sheet, seat, hand, .. } = self.view;
        let value = hand_value(hand);
        let usual = plan(&sheet, seat, value.tricks).bid;
        let nearby = [0, -1, 1, -2, 2, 3].map(|change| usual + change);
        let mut candidates: Vec<i32> = nearby.into_iter().filter(|bid| *bid != NIL && legal.contains(bid)).collect();
        if legal.len() <= 2 {
            candidates = legal.iter().rev().copied().collect();
        } else if legal.contains(&NIL)
            && (value.nil_chance > 0.0 || value.tricks < 3.0 || sheet.rules.bidding == Bidding::Suicide)
        {
            candidates.push(NIL);
        }
        let (mut deals, mut bidders) = (Deals::new(&self.view, self.random), Bidders::default());
        best_of(
            candidates,
            BEFORE_PLAY * self.simulations,
            || deals.draw(),
            |bid, deal| bidders.bid_and_play_out(sheet.with_bid(seat, bid), deal, seat),
        )
    }

    pub fn blind_nil(mut self) -> bool {
        let View { sheet, seat, .. } = self.view;
        let mut blind = sheet.with_bid(seat, NIL);
        blind.blind_nil_seat = Some(seat);
        let mut bidders = Bidders::default();
        best_of(
            vec![true, false],
            BEFORE_PLAY * self.simulations,
            || shuffled(&mut self.random),
            |accept, deal| {
                if accept {
                    bidders.bid_and_play_out(blind, &exchange(*deal, seat, usual_pass(deal[seat])), seat)
                } else {
                    bidders.bid_and_play_out(sheet, deal, seat)
                }
            },
        )
    }

    pub fn cards_to_pass(self) -> Cards {
        let View { seat, hand, .. } = self.view;
        let tops = hand.suits().flat_map(|held| held.iter().skip((held.len() - 2).max(0) as usize));
        self.best_pair(usual_pass(hand), tops.collect(), |deal, pair| exchange(deal, seat, pair))
    }

    pub fn cards_to_return(self) -> Cards {
        let View { seat, hand, passed, .. } = self.view;
        let lows = hand.suits().flat_map(|held| held.iter().take(2));
        self.best_pair(usual_return(hand - passed), lows.collect(), |deal, pair| give(deal, seat, pair))
    }

    fn best_pair(self, usual: Cards, from: Cards, after: impl Fn(Deal, Cards) -> Deal) -> Cards {
        let View { sheet, seat, .. } = self.view;
        let pairs = from.iter().flat_map(|high| {
            from.iter().take_while(move |&low| low < high).map(move |low| Cards::of(low) | Cards::of(high))
        });
        let candidates = [usual].into_iter().chain(pairs.filter(|&pair| pair != usual)).collect();
        let (mut deals, mut bidders) = (Deals::new(&self.view, self.random), Bidders::default());
        best_of(
            candidates,
            2 * BEFORE_PLAY * self.simulations,
            || deals.draw(),
            |pair, deal| bidders.bid_and_play_out(sheet, &after(*deal, pair), seat),
        )
    }
}

fn give(mut deal: Deal, giver: Seat, cards: Cards) -> Deal {
    deal[giver] = deal[giver] - cards;
    deal[partner_of(giver)] = deal[partner_of(giver)] | cards;
    deal
}

fn exchange(deal: Deal, bidder: Seat, passed: Cards) -> Deal {
    let partner = partner_of(bidder);
    give(give(deal, bidder, passed), partner, usual_return(deal[partner]))
}

/// The usual card, then one from each other run of legal cards that no card still in play separates.
fn distinct_cards(table: &Table, hand: Cards) -> Vec<Card> {
    let mut separators = table.unplayed - hand;
    if table.in_trick > 0 {
        separators = separators | Cards::of(table.best);
    }
    let run_of = |card: Card| (suit_of(card), separators.above(card));
    let mut cards = vec![usual_card(table, hand)];
    for card in table.legal(hand).iter() {
        if cards.iter().all(|&other| run_of(other) != run_of(card)) {
            cards.push(card);
        }
    }
    cards
}

/// Sequential halving: each round has an equal share of the simulations, and drops the worse half.
/// The first candidate is the usual move.
fn best_of<Move: Copy>(
    candidates: Vec<Move>,
    simulations: usize,
    mut draw: impl FnMut() -> Deal,
    mut outcome: impl FnMut(Move, &Deal) -> f64,
) -> Move {
    let rounds = candidates.len().next_power_of_two().ilog2() as usize;
    let mut totals: Vec<(usize, f64)> = (0..candidates.len()).map(|index| (index, 0.0)).collect();
    for _ in 0..rounds {
        for _ in 0..simulations.div_ceil(rounds * totals.len()) {
            let deal = draw();
            for (index, total) in &mut totals {
                *total += outcome(candidates[*index], &deal);
                *total += if *index == 0 { BENEFIT_OF_THE_DOUBT } else { 0.0 };
            }
        }
        totals.sort_by(|one, other| other.1.total_cmp(&one.1));
        totals.truncate(totals.len().div_ceil(2));
    }
    candidates[totals[0].0]
}
