//! What a strategy is given.

use crate::spades::{Card, FirstTrick, Rules, View};

pub const KING: i32 = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

impl Card {
    /// From 2 to 14, the ace.
    pub fn rank(self) -> i32 {
        (self as i32 - 1) % 13 + 2
    }

    pub fn suit(self) -> Suit {
        [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades][(self as usize - 1) / 13]
    }
}

/// One seat at one turn. spades.proto describes each field of `view` and `rules`.
pub struct Position {
    pub view: View,
    pub rules: Rules,
    /// Seed any random choice with this, and your games can be repeated.
    #[allow(dead_code)]
    pub seed: u32,
    /// The bids that may be made, where 0 is nil. Empty unless a bid is due.
    pub legal_bids: Vec<usize>,
}

impl Position {
    pub fn hand(&self) -> Vec<Card> {
        self.view.hand().collect()
    }

    /// The legal bid nearest to this many tricks. It is nil only for 0, or if no other is legal.
    pub fn nearest_legal_bid(&self, tricks: usize) -> usize {
        let distance = |&bid: &usize| (bid == 0 && tricks != 0, bid.abs_diff(tricks));
        let nearest = self.legal_bids.iter().copied().min_by_key(distance);
        nearest.expect("a bid is due")
    }

    /// Would this card be the best of the current trick so far?
    pub fn beats(&self, card: Card) -> bool {
        let Some(lead) = self.view.current_trick().next() else {
            return true;
        };
        let clubs_only =
            self.rules.first_trick() == FirstTrick::LowestClub && self.view.played.len() < 4;
        let power = |card: Card| match card.suit() {
            Suit::Clubs if clubs_only => card.rank(),
            _ if clubs_only => 0,
            Suit::Spades => card.rank() + 13,
            suit if suit == lead.suit() => card.rank(),
            _ => 0,
        };
        self.view
            .current_trick()
            .all(|other| power(card) > power(other))
    }
}
