//! The one setting: how many times a hand is played out to choose a card.

use std::env;

const DEFAULT: usize = 1000;
const MOST: usize = 10_000_000;

pub fn simulations() -> Result<usize, String> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let count = match &arguments[..] {
        [] => Some(DEFAULT),
        [option, count] if option == "--simulations" => count.parse().ok(),
        _ => None,
    };
    count.filter(|count| (1..=MOST).contains(count)).ok_or_else(|| {
        format!("The only option is --simulations N, from 1 to {MOST}; without it, N is {DEFAULT}.")
    })
}
