//! The five functions that the starter kit's client calls.

use searcher::random::Random;
use searcher::search::Search;

use crate::cards::{Position, to_message};
use crate::effort;
use crate::spades::Card;

pub fn bid(position: &Position) -> usize {
    let legal: Vec<i32> = position.legal_bids.iter().map(|&bid| bid as i32).collect();
    search(position).bid(&legal) as usize
}

pub fn play(position: &Position, _legal: Vec<Card>) -> Card {
    to_message(search(position).card())
}

pub fn blind_nil(position: &Position) -> bool {
    search(position).blind_nil()
}

pub fn pass_cards(position: &Position) -> Vec<Card> {
    search(position).cards_to_pass().iter().map(to_message).collect()
}

pub fn return_cards(position: &Position) -> Vec<Card> {
    search(position).cards_to_return().iter().map(to_message).collect()
}

fn search(position: &Position) -> Search {
    Search {
        view: position.search_view(),
        random: Random::seeded(position.seed),
        simulations: effort::simulations().expect("main has checked it"),
    }
}
