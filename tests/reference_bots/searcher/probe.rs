//! Lets the tests put positions to the search's parts. It is compiled into a copy of the library.
//!
//! A line in is a question and then lists of numbers, with `|` between. A line out is JSON. Cards are
//! numbered as in the protocol.

use crate::cards::{Card, Cards, rank_of, suit_of};
use crate::deals::Deals;
use crate::forecast::plan;
use crate::hand_value::hand_value;
use crate::policy::usual_card;
use crate::random::Random;
use crate::rules::{Bidding, Rules, Scoresheet, Tally};
use crate::search::Search;
use crate::view::View;

fn number(card: Card) -> u8 {
    13 * suit_of(card) + rank_of(card) + 1
}

fn numbers(cards: Cards) -> Vec<u8> {
    cards.iter().map(number).collect()
}

fn read_view(lists: &[Vec<i64>]) -> View {
    let [rules, scores, bags, bids, facts, hand, played, passed, returned, _] = lists else { panic!("bad line") };
    let card = |&number: &i64| (16 * ((number - 1) / 13) + (number - 1) % 13) as Card;
    let rules = Rules {
        target: rules[0],
        max_hands: rules[1],
        partnerships_bid_in_turn: rules[2] == 1,
        nil_bonus: rules[3],
        nil_tricks_count: rules[4] == 1,
        blind_nil_bonus: rules[5],
        lowest_club_trick: rules[6] == 1,
        any_spade_breaks: rules[7] == 1,
        spades_start_broken: rules[8] == 1,
        bag_limit: rules[9] as i32,
        bag_penalty: rules[10] as i32,
        losing_score: Some(rules[11]).filter(|&score| score < 0),
        nil: rules[12] == 1,
        minimum_contract: rules[13] as i32,
        ten_for_two_hundred: rules[14] == 1,
        bidding: [Bidding::Free, Bidding::Mirror, Bidding::Whiz, Bidding::Suicide][rules[15] as usize],
    };
    View {
        sheet: Scoresheet {
            rules,
            tallies: [0, 1].map(|side| Tally { points: scores[side], bags: bags[side] as i32 }),
            hands_played: facts[0],
            dealer: facts[1] as usize,
            bids: [0, 1, 2, 3].map(|seat| Some(bids[seat] as i32).filter(|&bid| bid >= 0)),
            blind_nil_seat: facts[2].try_into().ok(),
        },
        seat: facts[3] as usize,
        exchanged: facts[4] == 1,
        hand: hand.iter().map(card).collect(),
        played: played.iter().map(card).collect(),
        passed: passed.iter().map(card).collect(),
        returned: returned.iter().map(card).collect(),
    }
}

fn answer(question: &str, view: View, legal_bids: &[i32]) -> String {
    let search = |view| Search { view, random: Random::seeded(1), simulations: 1000 };
    match question {
        "order" => format!("{:?}", view.sheet.bidding_order()),
        "table" => {
            let table = view.table();
            let legal = numbers(table.legal(view.hand));
            format!("[{}, {legal:?}, {:?}, {}]", table.seat, table.tricks, table.spades_broken)
        }
        "score" => {
            let tallies = [0, 1].map(|seat| view.sheet.score(seat, view.table().tricks));
            format!("[{:?}, {:?}]", tallies.map(|tally| tally.points), tallies.map(|tally| tally.bags))
        }
        "deal" | "deals" => {
            let mut deals = Deals::new(&view, Random::seeded(1));
            let count = if question == "deal" { 1 } else { 2000 };
            format!("{:?}", (0..count).map(|_| deals.draw().map(numbers)).collect::<Vec<_>>())
        }
        "usual_bid" => {
            let (View { sheet, seat, hand, .. }, value) = (&view, hand_value(view.hand));
            plan(sheet, *seat, value.tricks).bid_with(sheet.rules.bidding, *hand, value).to_string()
        }
        "usual" => number(usual_card(&view.table(), view.hand)).to_string(),
        "bid" => search(view).bid(legal_bids).to_string(),
        "blind_nil" => search(view).blind_nil().to_string(),
        "pass_cards" => format!("{:?}", numbers(search(view).cards_to_pass())),
        _ => panic!("no such question: {question}"),
    }
}

pub fn main() {
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let (question, rest) = line.split_once('|').unwrap();
        let list = |text: &str| text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let lists: Vec<Vec<i64>> = rest.split('|').map(list).collect();
        let legal_bids: Vec<i32> = lists[9].iter().map(|&bid| bid as i32).collect();
        println!("{}", answer(question, read_view(&lists), &legal_bids));
    }
}
