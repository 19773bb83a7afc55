//! What a hand is worth before play. The figures are `tactician`'s, tabulated for every holding of a suit.

use std::sync::LazyLock;

use crate::cards::{Card, Cards, SPADES, rank_of, suit_of};

/// Tricks for the ace, king, queen, jack and ten, by the length of the suit.
const SIDE_HONOURS: [[f32; 7]; 5] = [
    [0.0, 1.0, 1.0, 1.0, 0.97, 0.94, 0.85],
    [0.0, 0.16, 0.8, 0.8, 0.72, 0.62, 0.5],
    [0.0, 0.1, 0.12, 0.4, 0.33, 0.25, 0.16],
    [0.0, 0.0, 0.05, 0.1, 0.13, 0.13, 0.08],
    [0.0; 7],
];
const SPADE_HONOURS: [[f32; 7]; 5] = [
    [0.0, 0.95, 0.98, 0.98, 0.98, 0.98, 0.98],
    [0.0, 0.1, 0.6, 0.84, 0.85, 0.85, 0.85],
    [0.0, 0.1, 0.15, 0.5, 0.65, 0.65, 0.65],
    [0.0, 0.0, 0.14, 0.26, 0.38, 0.38, 0.38],
    [0.0, 0.0, 0.0, 0.11, 0.17, 0.17, 0.17],
];
const SPADE_LENGTH: [f32; 14] = [-0.1, 0.0, 0.14, 0.32, 0.9, 1.58, 2.34, 3.2, 4.1, 5.1, 6.1, 7.2, 8.3, 9.4];
/// For a void, a singleton and a doubleton, given three spades to ruff with.
const RUFFS: [f32; 3] = [1.1, 0.7, 0.28];

/// The risk to a nil from a suit's lowest card, its second, its third and any later one, by rank.
const SIDE_RISKS: [[f32; 13]; 4] = [
    [0.0, 0.0, 0.04, 0.04, 0.09, 0.13, 0.21, 0.28, 0.38, 0.52, 0.73, 0.91, 1.0],
    [0.0, 0.0, 0.0, 0.02, 0.02, 0.04, 0.06, 0.1, 0.16, 0.24, 0.37, 0.57, 0.85],
    [0.0, 0.0, 0.0, 0.0, 0.02, 0.02, 0.04, 0.05, 0.09, 0.14, 0.19, 0.27, 0.4],
    [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.01, 0.01, 0.03, 0.04, 0.05, 0.08],
];
const SPADE_RISKS: [[f32; 13]; 4] = [
    [0.0, 0.02, 0.02, 0.03, 0.05, 0.07, 0.1, 0.14, 0.21, 0.31, 0.48, 0.73, 1.0],
    [0.0, 0.02, 0.03, 0.03, 0.04, 0.06, 0.09, 0.12, 0.17, 0.26, 0.4, 0.62, 1.0],
    [0.0, 0.0, 0.06, 0.07, 0.09, 0.11, 0.13, 0.17, 0.21, 0.28, 0.38, 0.56, 1.0],
    [0.0, 0.0, 0.0, 0.28, 0.28, 0.3, 0.32, 0.36, 0.4, 0.45, 0.54, 0.71, 1.0],
];
/// The risks overstate the danger, because one bad card can often be thrown away on another suit.
const RESCUE: f32 = 1.38;

#[derive(Clone, Copy)]
pub struct HandValue {
    pub tricks: f64,
    pub nil_chance: f64,
}

struct Holding {
    tricks: f32,
    /// In a side suit, the ruffs that it allows. In spades, the share of those that it can take.
    ruffs: f32,
    safety: f32,
}

static HOLDINGS: LazyLock<[Vec<Holding>; 2]> =
    LazyLock::new(|| [false, true].map(|spades| (0..1 << 13).map(|ranks| holding(ranks, spades)).collect()));

fn holding(bits: usize, spades: bool) -> Holding {
    let ranks = || (0..13).filter(move |rank| bits >> rank & 1 == 1);
    let length = ranks().count();
    let (honours, mut tricks, ruffs) = if spades {
        (&SPADE_HONOURS, SPADE_LENGTH[length], length.min(3) as f32 / 3.0)
    } else {
        (&SIDE_HONOURS, 0.0, RUFFS.get(length).copied().unwrap_or(0.0))
    };
    let mut safety = 1.0;
    for (place, rank) in ranks().enumerate() {
        tricks += honours.get(12 - rank).map_or(0.0, |by_length| by_length[length.min(6)]);
        safety *= 1.0 - risk(spades, place, rank);
    }
    Holding { tricks, ruffs, safety }
}

fn risk(spades: bool, place: usize, rank: usize) -> f32 {
    (if spades { &SPADE_RISKS } else { &SIDE_RISKS })[place.min(3)][rank]
}

pub fn hand_value(hand: Cards) -> HandValue {
    let [sides, spades] = &*HOLDINGS;
    let trumps = &spades[hand.ranks(SPADES)];
    let (mut tricks, mut safety) = (trumps.tricks, trumps.safety);
    for suit in 0..SPADES {
        let side = &sides[hand.ranks(suit)];
        tricks += side.tricks + side.ruffs * trumps.ruffs;
        safety *= side.safety;
    }
    HandValue { tricks: tricks.into(), nil_chance: (RESCUE * safety).min(0.97).into() }
}

/// The card that a nil bidder gains most by losing.
pub fn most_dangerous(cards: Cards) -> Card {
    let danger = |held: &Cards| {
        let (spades, rank) = (suit_of(held.highest()) == SPADES, rank_of(held.highest()));
        // Floats that are not negative are in the order of their bits.
        (risk(spades, held.len() as usize - 1, rank.into()).to_bits(), spades, rank)
    };
    cards.suits().max_by_key(danger).expect("there is a card").highest()
}
