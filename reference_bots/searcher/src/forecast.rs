//! How a sensible player bids, with no search. It stands in for the other seats, and reads their bids.

use crate::cards::{Cards, SPADES};
use crate::hand_value::HandValue;
use crate::outlook::{decay, logistic, winning_chance};
use crate::rules::{Bidding, NIL, Scoresheet, Seat, left_of, partner_of, right_of};

/// How many tricks a seat tends to take beyond its bid.
const CAUTION: f64 = 0.6;
/// Hands are told apart to a quarter of a trick.
const STEPS_A_TRICK: f64 = 4.0;
const STEPS: usize = 48;
/// How far, in tricks, another player's idea of a hand strays from ours.
const DISAGREEMENT: f64 = 0.4;
/// The weight of a hand that explains nothing: no bid rules a hand out.
const INEXPLICABLE: f64 = 0.002;
/// About how often a nil is made by a hand that had no choice. In suicide, a better hand takes it on itself.
const UNSEEN_NIL_CHANCE: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Plan {
    /// The best bid other than nil.
    pub bid: i32,
    /// Nil is better, for a hand with at least this chance of making it.
    nil_from: f64,
}

impl Plan {
    pub fn bid_with(self, bidding: Bidding, hand: Cards, value: HandValue) -> i32 {
        match bidding {
            Bidding::Mirror => hand.suit(SPADES).len(),
            _ if value.nil_chance > self.nil_from => NIL,
            Bidding::Whiz => hand.suit(SPADES).len(),
            Bidding::Free | Bidding::Suicide => self.bid,
        }
    }
}

/// For a seat that expects to take `tricks`, and has heard the bids on `sheet`.
pub fn plan(sheet: &Scoresheet, seat: Seat, tricks: f64) -> Plan {
    let others = [left_of(seat), partner_of(seat), right_of(seat)].map(|other| sheet.bids[other]);
    let claimed = others.iter().flatten().fold(tricks, |sum, &bid| sum + f64::from(bid) + CAUTION);
    let silent = others.iter().filter(|bid| bid.is_none()).count() as f64;
    let share = ((13.0 - claimed) / silent.max(1.0)).max(1.0);
    let [left, partner, right] = others.map(|bid| bid.unwrap_or(((share - CAUTION + 0.5) as i32).max(1)));
    let partners_tricks = others[1].map_or(share, |bid| f64::from(bid) + CAUTION);
    let mut our_tricks = tricks + partners_tricks + 0.3 * (13.0 - claimed - share * silent);
    if partner == NIL && !sheet.rules.nil_tricks_count {
        our_tricks -= CAUTION / 2.0;
    }

    // Most nils are made, so count the bonus of each one that has been bid.
    let mut tallies = sheet.tallies;
    for bidder in (0..4).filter(|&bidder| sheet.bids[bidder] == Some(NIL)) {
        tallies[bidder % 2].points += sheet.nil_bonus(bidder);
    }
    let (rules, least) = (&sheet.rules, sheet.rules.minimum_contract);
    let chance = |bid: i32, expected: f64, bonus: i64| {
        let middle = ((expected + 0.5) as i32).clamp(2, 11);
        let (mut total, mut weights) = (0.0, 0.0);
        for taken in middle - 2..=middle + 2 {
            let mut ours = tallies[seat % 2].after(rules, (bid + partner).max(least), taken, 0);
            ours.points += bonus;
            let theirs = tallies[1 - seat % 2].after(rules, (left + right).max(least), 13 - taken, 0);
            let weight = bell(f64::from(taken) - expected);
            total += weight * winning_chance(sheet, ours, theirs, 0.0);
            weights += weight;
        }
        total / weights
    };

    // The natural bid comes first, and so stands when the game is as good as won or lost.
    let allowed = sheet.lowest_bid(seat)..=13;
    let natural = ((tricks + 0.5) as i32).clamp(*allowed.start(), 13);
    let (mut bid, mut best) = (natural, chance(natural, our_tricks, 0));
    for other in [natural - 1, natural + 1, natural - 2].into_iter().filter(|bid| allowed.contains(bid)) {
        let chance = chance(other, our_tricks, 0);
        if chance > best + 1e-4 {
            (bid, best) = (other, chance);
        }
    }

    // The partner picks up about half of the tricks that a nil bidder ducks, and covers better if strong.
    let (bonus, ducking) = (sheet.rules.nil_bonus, our_tricks - tricks / 2.0);
    let (made, failed) = (chance(NIL, ducking, bonus), chance(NIL, ducking + 0.5, -bonus));
    let break_even = (best + 1e-4 - failed) / (made - failed).max(1e-6);
    let cover = 0.02 * (partners_tricks - 2.0) - if others[1] == Some(NIL) { 0.2 } else { 0.0 };
    let nil_from = match others[1] {
        _ if sheet.must_bid_nil(seat) => f64::NEG_INFINITY,
        _ if !sheet.may_bid_nil(seat) => f64::INFINITY,
        None if rules.bidding == Bidding::Suicide => UNSEEN_NIL_CHANCE,
        _ => break_even.max(0.2) - cover,
    };
    Plan { bid, nil_from }
}

fn bell(distance: f64) -> f64 {
    decay(distance * distance / 2.0)
}

/// Rounds a count of tricks, so that hands of about the same strength can share a plan.
pub fn step_of(tricks: f64) -> usize {
    ((tricks * STEPS_A_TRICK) as usize).min(STEPS - 1)
}

pub fn tricks_at(step: usize) -> f64 {
    (step as f64 + 0.5) / STEPS_A_TRICK
}

/// What one seat's bid says about its hand.
pub struct BidReading {
    bid: i32,
    bidding: Bidding,
    /// By step: the chance of this bid from a hand that does not bid nil.
    fits: [f64; STEPS],
    nil_from: [f64; STEPS],
}

impl BidReading {
    pub fn new(sheet: &Scoresheet, seat: Seat, bid: i32) -> BidReading {
        let before = sheet.before_bid_of(seat);
        let plans: [Plan; STEPS] = std::array::from_fn(|step| plan(&before, seat, tricks_at(step)));
        let nearness: [f64; STEPS] =
            std::array::from_fn(|steps| bell(steps as f64 / STEPS_A_TRICK / DISAGREEMENT));
        let fits = std::array::from_fn(|step| {
            let (mut agreeing, mut all) = (0.0, 0.0);
            for (other, plan) in plans.iter().enumerate() {
                let weight = nearness[step.abs_diff(other)];
                agreeing += if plan.bid == bid { weight } else { 0.0 };
                all += weight;
            }
            agreeing / all
        });
        let highest = if before.may_bid_nil(seat) { 0.9 } else { f64::INFINITY };
        let nil_from = plans.map(|plan| plan.nil_from.min(highest));
        BidReading { bid, bidding: sheet.rules.bidding, fits, nil_from }
    }

    pub fn likelihood(&self, dealt: Cards, value: HandValue) -> f64 {
        if self.bidding == Bidding::Mirror || (self.bidding == Bidding::Whiz && self.bid != NIL) {
            // The bid is the count of spades. A near miss weighs a little, to lead the walk toward it.
            return decay(6.0 * f64::from((dealt.suit(SPADES).len() - self.bid).abs()));
        }
        let step = step_of(value.tricks);
        let nil = logistic((value.nil_chance - self.nil_from[step]) / 0.06);
        INEXPLICABLE + if self.bid == NIL { nil } else { (1.0 - nil) * self.fits[step] }
    }
}
