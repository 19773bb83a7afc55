//! Deals that agree with the view, each drawn about as often as the evidence makes it likely.
//!
//! Dealing afresh and weighing would waste nearly every deal late in a hand. So this is a Metropolis
//! walk: hidden cards change seats, and a change is kept by how well it explains the bids and the play.

use crate::cards::{Card, Cards};
use crate::evidence::Evidence;
use crate::random::Random;
use crate::rules::{left_of, partner_of, right_of};
use crate::view::View;

/// The cards that each seat still holds.
pub type Deal = [Cards; 4];

const STEPS_TO_SETTLE: usize = 150;
const STEPS_A_DEAL: usize = 10;

struct HiddenHand {
    evidence: Evidence,
    /// The same cards twice: as a list to draw from, and as a set.
    list: Vec<Card>,
    held: Cards,
    likelihood: f64,
}

pub struct Deals {
    deal: Deal,
    hidden: [HiddenHand; 3],
    random: Random,
}

impl Deals {
    pub fn new(view: &View, mut random: Random) -> Deals {
        let evidence = [left_of, partner_of, right_of].map(|seat| Evidence::about(seat(view.seat), view));
        let mut hands = any_deal(&evidence, &mut random).into_iter();
        let hidden = evidence.map(|evidence| {
            let held = hands.next().expect("there are three hands");
            HiddenHand { likelihood: evidence.likelihood(held), list: held.iter().collect(), held, evidence }
        });
        let mut deals = Deals { deal: [view.hand; 4], hidden, random };
        deals.walk(STEPS_TO_SETTLE);
        deals
    }

    pub fn draw(&mut self) -> Deal {
        self.walk(STEPS_A_DEAL);
        for hand in &self.hidden {
            self.deal[hand.evidence.seat] = hand.held;
        }
        self.deal
    }

    fn walk(&mut self, steps: usize) {
        for _ in 0..steps {
            let first = self.random.below(3);
            let second = (first + 1 + self.random.below(2)) % 3;
            // Voids can forbid every swap between two seats, yet allow three to pass a card round.
            if self.random.below(8) == 0 {
                self.pass_round([first, second, 3 - first - second]);
            } else {
                self.pass_round([first, second]);
            }
        }
    }

    /// Each of these hands gives up a card, and takes the next one's.
    fn pass_round<const N: usize>(&mut self, ring: [usize; N]) {
        if ring.iter().any(|&hand| self.hidden[hand].list.is_empty()) {
            return;
        }
        let places = ring.map(|hand| self.random.below(self.hidden[hand].list.len()));
        let given: [Card; N] = std::array::from_fn(|i| self.hidden[ring[i]].list[places[i]]);
        let taken = |i: usize| given[(i + 1) % N];
        if (0..N).any(|i| !self.hidden[ring[i]].evidence.possible.has(taken(i))) {
            return;
        }
        let mut odds = 1.0;
        let after: [(Cards, f64); N] = std::array::from_fn(|i| {
            let hand = &self.hidden[ring[i]];
            let held = hand.held.without(given[i]) | Cards::of(taken(i));
            let likelihood = hand.evidence.likelihood(held);
            odds *= likelihood / hand.likelihood;
            (held, likelihood)
        });
        if self.random.fraction() < odds {
            for i in 0..N {
                let hand = &mut self.hidden[ring[i]];
                (hand.held, hand.likelihood) = after[i];
                hand.list[places[i]] = taken(i);
            }
        }
    }
}

/// Gives out the hidden cards one by one, never to a seat that would leave the rest with no home.
fn any_deal(evidence: &[Evidence; 3], random: &mut Random) -> [Cards; 3] {
    let mut hands = [Cards::NONE; 3];
    let mut room = evidence.each_ref().map(|seat| seat.count);
    let mut undealt = evidence.iter().fold(Cards::NONE, |all, seat| all | seat.possible);
    for card in undealt.iter() {
        undealt = undealt.without(card);
        let first = random.below(3);
        let fits = |&taker: &usize| {
            let mut room = room;
            room[taker] > 0 && evidence[taker].possible.has(card) && {
                room[taker] -= 1;
                can_fill(evidence, room, undealt)
            }
        };
        let taker = (first..first + 3).map(|hand| hand % 3).find(fits).expect("the real deal is one way");
        hands[taker] = hands[taker] | Cards::of(card);
        room[taker] -= 1;
    }
    hands
}

/// Hall's condition: every group of seats has as many cards open to it as it needs.
fn can_fill(evidence: &[Evidence; 3], room: [usize; 3], undealt: Cards) -> bool {
    (1..8).all(|group| {
        let members = || (0..3).filter(move |member| group >> member & 1 == 1);
        let open = members().fold(Cards::NONE, |open, member| open | evidence[member].possible);
        (open & undealt).len() as usize >= members().map(|member| room[member]).sum()
    })
}

/// A deal with nothing known, for the seat that is offered a blind nil.
pub fn shuffled(random: &mut Random) -> Deal {
    let mut deck: Vec<Card> = Cards::DECK.iter().collect();
    std::array::from_fn(|_| (0..13).map(|_| deck.swap_remove(random.below(deck.len()))).collect())
}
