//! From the score after a hand to the chance of winning the game.

use crate::rules::{Rules, Scoresheet, Tally};

/// About what the leading partnership gains in a hand.
const POINTS_A_HAND: f64 = 55.0;
const BAGS_A_HAND: f64 = 1.0;
/// The scale of the luck in one hand, without nils and for each point of the nil bonus.
const SWING: f64 = 40.0;
const SWING_FROM_NILS: f64 = 0.12;

/// For a partnership that ends this hand on `ours`, and expects to gain `edge` points in each later one.
pub fn winning_chance(sheet: &Scoresheet, ours: Tally, theirs: Tally, edge: f64) -> f64 {
    let to_target = sheet.rules.target - ours.points.max(theirs.points);
    let hands_allowed = sheet.rules.max_hands - sheet.hands_played - 1;
    let lead = ours.points - theirs.points;
    let has_lost = sheet.rules.losing_score.is_some_and(|score| ours.points.min(theirs.points) <= score);
    if to_target <= 0 || hands_allowed <= 0 || has_lost {
        return 0.5 + 0.5 * lead.signum() as f64;
    }
    let hands = (0.7 + to_target as f64 / POINTS_A_HAND).min(hands_allowed as f64);
    let [our_bags, their_bags] = [ours, theirs].map(|tally| bag_cost(&sheet.rules, tally.bags, hands));
    let lead = lead as f64 + edge * hands - our_bags + their_bags;
    let swing = SWING + SWING_FROM_NILS * sheet.rules.nil_bonus as f64;
    logistic(lead / (swing * hands.sqrt()))
}

/// The penalties to be expected in that many hands. A bag costs nothing unless the limit is reached in time.
fn bag_cost(rules: &Rules, bags: i32, hands: f64) -> f64 {
    if rules.bags_are_free() {
        return 0.0;
    }
    // Looking further ahead changes nothing: by then each bag is sure to cost its share of a penalty.
    let hands = hands.min(10.0);
    let expected = f64::from(bags) + BAGS_A_HAND * hands + 0.5;
    let reaches = |limit: i32| logistic((expected - f64::from(limit)) / (0.8 * hands.sqrt()));
    // A low limit can be reached many times in those hands.
    let penalties: f64 = (1..=(20 / rules.bag_limit).max(2)).map(|nth| reaches(nth * rules.bag_limit)).sum();
    f64::from(rules.bag_penalty) * penalties
}

pub fn logistic(x: f64) -> f64 {
    let small = decay(x.abs());
    (if x >= 0.0 { 1.0 } else { small }) / (1.0 + small)
}

/// Close to e to the power of -x, for x from 0 up. `f64::exp` may round differently on another machine.
pub fn decay(x: f64) -> f64 {
    1.0 / (0..5).fold(1.0 + x / 32.0, |power, _| power * power)
}
