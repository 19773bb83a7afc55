//! A turn as the protocol gives it, and as the search takes it.

use searcher::cards::{Card, rank_of, suit_of};
use searcher::rules::{Bidding, Rules, Scoresheet, Tally};
use searcher::view::View;

use crate::spades::{self, BiddingOrder, FirstTrick, SpadesBrokenBy};

pub struct Position {
    pub view: spades::View,
    pub rules: spades::Rules,
    pub seed: u32,
    pub legal_bids: Vec<usize>,
}

impl Position {
    pub fn search_view(&self) -> View {
        let view = &self.view;
        View {
            sheet: Scoresheet {
                rules: self.search_rules(),
                tallies: [0, 1]
                    .map(|side| Tally { points: view.scores[side].into(), bags: view.bags[side] as i32 }),
                hands_played: view.hands_played.into(),
                dealer: view.dealer() as usize,
                bids: [0, 1, 2, 3].map(|seat| Some(view.bids[seat]).filter(|&bid| bid >= 0)),
                blind_nil_seat: view.blind_nil_seat.map(|seat| seat as usize),
            },
            seat: view.seat() as usize,
            hand: view.hand().map(from_message).collect(),
            played: view.played().map(from_message).collect(),
            exchanged: view.exchanged,
            passed: view.passed().map(from_message).collect(),
            returned: view.returned().map(from_message).collect(),
        }
    }

    fn search_rules(&self) -> Rules {
        let rules = &self.rules;
        Rules {
            target: rules.target.into(),
            max_hands: rules.max_hands.into(),
            partnerships_bid_in_turn: rules.bidding_order() == BiddingOrder::Partnerships,
            nil_bonus: rules.nil_bonus.into(),
            nil_tricks_count: rules.nil_tricks_count,
            blind_nil_bonus: rules.blind_nil_bonus.into(),
            lowest_club_trick: rules.first_trick() == FirstTrick::LowestClub,
            any_spade_breaks: rules.spades_broken_by() == SpadesBrokenBy::AnySpade,
            spades_start_broken: rules.spades_broken_by() == SpadesBrokenBy::Nothing,
            bag_limit: rules.bag_limit() as i32,
            bag_penalty: rules.bag_penalty() as i32,
            losing_score: rules.losing_score.map(i64::from),
            nil: rules.nil(),
            minimum_contract: rules.minimum_contract() as i32,
            ten_for_two_hundred: rules.ten_for_two_hundred(),
            bidding: match rules.bidding() {
                spades::Bidding::Mirror => Bidding::Mirror,
                spades::Bidding::Whiz => Bidding::Whiz,
                spades::Bidding::Suicide => Bidding::Suicide,
                spades::Bidding::Free | spades::Bidding::Unspecified => Bidding::Free,
            },
        }
    }
}

fn from_message(card: spades::Card) -> Card {
    let number = card as u8 - 1;
    16 * (number / 13) + number % 13
}

pub fn to_message(card: Card) -> spades::Card {
    spades::Card::try_from(i32::from(13 * suit_of(card) + rank_of(card) + 1)).expect("it is one of the 52")
}
