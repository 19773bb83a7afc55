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
}

impl Position {
    pub fn hand(&self) -> Vec<Card> {
        self.view.hand().collect()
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
