//! All that the bot knows at a turn.

use crate::cards::{Card, Cards};
use crate::rules::{Scoresheet, Seat};
use crate::table::Table;

pub struct View {
    pub sheet: Scoresheet,
    pub seat: Seat,
    pub hand: Cards,
    /// Every card played in this hand, in order.
    pub played: Vec<Card>,
    pub exchanged: bool,
    /// Empty for the opponents of the blind nil bidder, as is `returned`.
    pub passed: Cards,
    pub returned: Cards,
}

impl View {
    /// Only once the bidding is over.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&self.sheet);
        self.played.iter().for_each(|&card| table.play(card));
        table
    }
}
