//! The play of a hand, as everyone at the table sees it.

use crate::cards::{CLUBS, Card, Cards, SPADES, Suit, suit_of};
use crate::rules::{NIL, Rules, Scoresheet, Seat, left_of, partner_of};

#[derive(Clone, Copy)]
pub struct Table {
    /// The seat to play.
    pub seat: Seat,
    pub bids: [i32; 4],
    pub tricks: [i32; 4],
    pub tricks_left: i32,
    /// By partnership: the tricks that its contract lacks. Below zero, they are bags.
    pub needed: [i32; 2],
    /// By partnership, as the hand began: how many more bags bring a penalty. `None` if none ever does.
    pub bags_to_penalty: Option<[i32; 2]>,
    pub unplayed: Cards,
    /// By seat: every card of the suits that it has failed to follow.
    pub voids: [Cards; 4],
    /// How many cards the trick has. The next three fields mean nothing while it has none.
    pub in_trick: u8,
    pub led: Suit,
    pub best: Card,
    pub winner: Seat,
    pub lowest_club_trick: bool,
    pub spades_broken: bool,
    any_spade_breaks: bool,
    nil_tricks_count: bool,
}

impl Table {
    /// Before the first card, and after the last bid.
    pub fn new(sheet: &Scoresheet) -> Table {
        let bids = sheet.bids.map(|bid| bid.expect("every seat has bid"));
        let Rules { lowest_club_trick, any_spade_breaks, nil_tricks_count, .. } = sheet.rules;
        Table {
            seat: left_of(sheet.dealer),
            bids,
            tricks: [0; 4],
            tricks_left: 13,
            needed: [0, 1].map(|seat| bids[seat] + bids[partner_of(seat)]),
            bags_to_penalty: (!sheet.rules.bags_are_free())
                .then(|| sheet.tallies.map(|tally| sheet.rules.bag_limit - tally.bags)),
            unplayed: Cards::DECK,
            voids: [Cards::NONE; 4],
            in_trick: 0,
            led: CLUBS,
            best: 0,
            winner: 0,
            lowest_club_trick,
            spades_broken: sheet.rules.spades_start_broken,
            any_spade_breaks,
            nil_tricks_count,
        }
    }

    pub fn legal(&self, hand: Cards) -> Cards {
        if self.lowest_club_trick {
            let clubs = hand.suit(CLUBS);
            if clubs.any() { Cards::of(clubs.lowest()) } else { hand.side_cards().or(hand) }
        } else if self.in_trick > 0 {
            hand.suit(self.led).or(hand)
        } else if self.spades_broken {
            hand
        } else {
            hand.side_cards().or(hand)
        }
    }

    /// The cards that the seat to play cannot hold, if this one is legal.
    pub fn ruled_out_by(&self, card: Card) -> Cards {
        Cards::DECK
            .iter()
            .filter(|&other| !self.legal(Cards::of(card) | Cards::of(other)).has(card))
            .collect()
    }

    /// Those of `cards` that would take over a trick that has begun.
    pub fn winners(&self, cards: Cards) -> Cards {
        if self.lowest_club_trick {
            let clubs = cards.suit(CLUBS);
            clubs - clubs.below(self.best)
        } else if suit_of(self.best) == SPADES {
            cards.above(self.best)
        } else {
            cards.above(self.best) | cards.suit(SPADES)
        }
    }

    /// Has this seat bid nil, and taken no trick yet?
    pub fn on_nil(&self, seat: Seat) -> bool {
        self.bids[seat] == NIL && self.tricks[seat] == 0
    }

    pub fn play(&mut self, card: Card) {
        let (seat, suit) = (self.seat, suit_of(card));
        if self.in_trick == 0 && !self.lowest_club_trick {
            self.led = suit;
        }
        if self.in_trick == 0 || self.winners(Cards::of(card)).any() {
            (self.best, self.winner) = (card, seat);
        }
        if suit != self.led {
            self.voids[seat] = self.voids[seat] | Cards::DECK.suit(self.led);
        }
        self.spades_broken |= suit == SPADES && (self.led != SPADES || self.any_spade_breaks);
        self.unplayed = self.unplayed.without(card);
        self.in_trick += 1;
        self.seat = left_of(seat);
        if self.in_trick == 4 {
            self.finish_trick();
        }
    }

    fn finish_trick(&mut self) {
        let winner = self.winner;
        self.tricks[winner] += 1;
        if self.bids[winner] != NIL || self.nil_tricks_count {
            self.needed[winner % 2] -= 1;
        }
        self.tricks_left -= 1;
        (self.seat, self.in_trick, self.lowest_club_trick) = (winner, 0, false);
    }
}
