//! Finishes a hand on one deal, with the usual bids and cards, and says how the game then stands.

use std::collections::HashMap;

use crate::deals::Deal;
use crate::forecast::{Plan, plan, step_of, tricks_at};
use crate::hand_value::hand_value;
use crate::outlook::winning_chance;
use crate::policy::usual_card;
use crate::rules::{Scoresheet, Seat, left_of};
use crate::table::Table;

/// The points a hand by which the bot expects to outplay its opponents. It takes fewer risks for it.
const EDGE: f64 = 10.0;
/// What a point is worth for its own sake, so that play stays sensible in a game that is won or lost.
const POINT: f64 = 2e-5;

/// The chance of winning the game for `seat`, if play goes on from `table`.
pub fn play_out(sheet: &Scoresheet, mut table: Table, deal: &Deal, seat: Seat) -> f64 {
    while table.tricks_left > 0 {
        table.play(usual_card(&table, deal[table.seat] & table.unplayed));
    }
    let (ours, theirs) = (sheet.score(seat, table.tricks), sheet.score(left_of(seat), table.tricks));
    let lead = (ours.points - theirs.points).clamp(-1000, 1000);
    winning_chance(sheet, ours, theirs, EDGE) + POINT * lead as f64
}

/// The bids so far, and the seat whose nil is blind.
type Heard = ([Option<i32>; 4], Option<Seat>);

/// Makes the missing bids of one hand. A plan costs as much as playing the hand out, so each is kept.
#[derive(Default)]
pub struct Bidders(HashMap<(Heard, usize), Plan>);

impl Bidders {
    pub fn bid_and_play_out(&mut self, mut sheet: Scoresheet, deal: &Deal, seat: Seat) -> f64 {
        for bidder in sheet.bidding_order() {
            if sheet.bids[bidder].is_none() {
                let value = hand_value(deal[bidder]);
                let step = step_of(value.tricks);
                let known = self.0.entry(((sheet.bids, sheet.blind_nil_seat), step));
                let plan = known.or_insert_with(|| plan(&sheet, bidder, tricks_at(step)));
                sheet.bids[bidder] = Some(plan.bid_with(sheet.rules.bidding, deal[bidder], value));
            }
        }
        play_out(&sheet, Table::new(&sheet), deal, seat)
    }
}
