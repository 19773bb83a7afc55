//! Your bot: edit this file. Printing is safe, and a panic loses only that game.

use std::env;
use std::sync::LazyLock;

use crate::cards::{KING, Position, Suit};
use crate::spades::Card;

/// Each spade after this many is bid as a trick. It is an option in bot.toml.
static LOW_SPADES: LazyLock<usize> = LazyLock::new(|| match env::var("ARENA_OPTION_LOW_SPADES") {
    Ok(text) => text.parse().expect("low_spades should be 0 or more"),
    Err(_) => 3,
});

/// One of `position.legal_bids`: 0 (nil) to 13, unless house rules allow fewer.
pub fn bid(position: &Position) -> usize {
    let hand = position.hand();
    let high_cards = hand.iter().filter(|card| card.rank() >= KING).count();
    let spades = hand
        .iter()
        .filter(|card| card.suit() == Suit::Spades)
        .count();
    position.nearest_legal_bid((high_cards + spades.saturating_sub(*LOW_SPADES)).max(1))
}

/// One of `legal`. Leads high, and otherwise wins as cheaply as it can.
pub fn play(position: &Position, legal: Vec<Card>) -> Card {
    let cards = weakest_first(legal);
    if position.view.current_trick.is_empty() {
        return cards[cards.len() - 1];
    }
    let winner = cards.iter().find(|&&card| position.beats(card));
    *winner.unwrap_or(&cards[0])
}

/// Bid nil before seeing the cards?
pub fn blind_nil(_position: &Position) -> bool {
    false
}

/// After a blind nil: two cards for the partner, or none.
pub fn pass_cards(position: &Position) -> Vec<Card> {
    let cards = weakest_first(position.hand());
    cards[cards.len() - 2..].to_vec()
}

/// Two cards for a partner on blind nil.
pub fn return_cards(position: &Position) -> Vec<Card> {
    weakest_first(position.hand())[..2].to_vec()
}

fn weakest_first(mut cards: Vec<Card>) -> Vec<Card> {
    cards.sort_by_key(|card| (card.suit() == Suit::Spades, card.rank()));
    cards
}
