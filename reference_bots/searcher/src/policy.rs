//! How a sensible player plays, with no search: `tactician`'s tactics, in bit operations.
//!
//! It sees one hand and the table, never the sampled deal. So a simulation cannot count on a play that
//! only someone who saw every card would find.

use std::cmp::Reverse;

use crate::cards::{Card, Cards, SPADES, Suit, rank_of, suit_of};
use crate::hand_value::most_dangerous;
use crate::rules::{NIL, Seat, left_of, partner_of, right_of};
use crate::table::Table;

/// The card for the seat to play, which holds `hand`.
pub fn usual_card(table: &Table, hand: Cards) -> Card {
    let legal = table.legal(hand);
    if !legal.has_several() {
        return legal.lowest();
    }
    if table.lowest_club_trick {
        return if table.bids[table.seat] == NIL { legal.strongest() } else { legal.weakest() };
    }
    let winners = table.winners(legal);
    Position { table, hand, legal, winners, losers: legal - winners, out: table.unplayed - hand }.card()
}

pub fn usual_pass(hand: Cards) -> Cards {
    let first = most_dangerous(hand);
    Cards::of(first) | Cards::of(most_dangerous(hand.without(first)))
}

/// `kept` is the partner's own thirteen cards.
pub fn usual_return(kept: Cards) -> Cards {
    let first = kept.weakest();
    Cards::of(first) | Cards::of(kept.without(first).weakest())
}

/// Kinds of lead, worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    IntoARuff,
    FromShortSpades,
    AwayFromAnHonour,
    Quiet,
    ForcingOutTheTop,
    ForPartnerToRuff,
    TopSideCard,
    TopSpade,
}

struct Position<'a> {
    table: &'a Table,
    hand: Cards,
    legal: Cards,
    /// The legal cards that take the trick over, and the rest. They mean nothing on lead.
    winners: Cards,
    losers: Cards,
    /// The cards that the other three seats hold.
    out: Cards,
}

impl Position<'_> {
    fn card(&self) -> Card {
        if let Some(card) = self.for_a_nil() {
            return card;
        }
        match (self.leading(), self.wants_tricks()) {
            (true, true) => self.lead_to_win(),
            (true, false) => self.lead_to_lose(),
            (false, true) => self.follow_to_win(),
            (false, false) => self.follow_to_lose(),
        }
    }

    fn leading(&self) -> bool {
        self.table.in_trick == 0
    }

    fn last(&self) -> bool {
        self.table.in_trick == 3
    }

    fn partner(&self) -> Seat {
        partner_of(self.table.seat)
    }

    fn yet_to_play(&self, seat: Seat) -> bool {
        (seat + 4 - self.table.seat) % 4 + usize::from(self.table.in_trick) < 4
    }

    fn above(&self, card: Card) -> i32 {
        self.out.above(card).len()
    }

    fn is_top(&self, card: Card) -> bool {
        self.out.above(card).is_empty()
    }

    fn is_void(&self, seat: Seat, suit: Suit) -> bool {
        (self.out - self.table.voids[seat]).suit(suit).is_empty()
    }

    fn can_ruff(&self, seat: Seat, suit: Suit) -> bool {
        self.is_void(seat, suit) && !self.is_void(seat, SPADES)
    }

    fn wants_tricks(&self) -> bool {
        let (table, us) = (self.table, self.table.seat % 2);
        let (left, ours, theirs) = (table.tricks_left, table.needed[us], table.needed[1 - us]);
        if (1..=left).contains(&ours) || table.on_nil(self.partner()) {
            return true;
        }
        let Some(bags_to_penalty) = table.bags_to_penalty else { return true };
        // Setting the opponents is worth a few bags, but seldom the one that brings the penalty.
        let to_set_them = left - theirs + 1;
        let worthwhile = if to_set_them - ours < bags_to_penalty[us] { 4 } else { 2 };
        (1..=left).contains(&theirs) && (ours > left || to_set_them <= worthwhile)
    }

    fn lead_to_win(&self) -> Card {
        self.legal.suits().map(|held| self.best_lead(held)).max().expect("there is a card").1
    }

    fn best_lead(&self, held: Cards) -> (Lead, Card) {
        let (seat, low, high) = (self.table.seat, held.lowest(), held.highest());
        let suit = suit_of(low);
        if suit == SPADES {
            return match () {
                _ if self.is_top(high) => (Lead::TopSpade, high),
                _ if 2 * held.len() > self.out.suit(SPADES).len() => (Lead::Quiet, low),
                _ => (Lead::FromShortSpades, low),
            };
        }
        match () {
            _ if self.can_ruff(right_of(seat), suit) => (Lead::IntoARuff, low),
            _ if self.can_ruff(self.partner(), suit) => (Lead::ForPartnerToRuff, low),
            _ if self.can_ruff(left_of(seat), suit) => (Lead::IntoARuff, low),
            _ if self.is_top(high) => (Lead::TopSideCard, high),
            _ if self.out.above(high).has_several() || !held.has_several() => (Lead::Quiet, low),
            _ if self.out.above(held.without(high).highest()).has_several() => (Lead::AwayFromAnHonour, low),
            _ => (Lead::ForcingOutTheTop, high),
        }
    }

    fn follow_to_win(&self) -> Card {
        let table = self.table;
        let partner_is_winning = table.winner == self.partner();
        if self.winners.is_empty() || (partner_is_winning && self.trick_will_hold()) {
            return self.cheapest();
        }
        let (just_enough, best) = (self.winners.lowest(), self.winners.highest());
        if self.last() || suit_of(just_enough) != table.led {
            return just_enough;
        }
        if self.can_ruff(left_of(table.seat), table.led) {
            return if partner_is_winning { self.legal.lowest() } else { just_enough };
        }
        let passed_over = self.out.below(best);
        let as_good =
            if passed_over.any() { self.winners.above(passed_over.highest()) } else { self.winners };
        match () {
            _ if self.is_top(best) => as_good.lowest(),
            _ if self.yet_to_play(self.partner()) => just_enough,
            _ if partner_is_winning && self.above(table.best) <= self.above(best) + 1 => self.legal.lowest(),
            _ => as_good.lowest(),
        }
    }

    fn trick_will_hold(&self) -> bool {
        let (table, left) = (self.table, left_of(self.table.seat));
        match () {
            _ if self.last() || suit_of(table.best) != table.led => true,
            _ if self.is_void(left, table.led) => !self.can_ruff(left, table.led),
            _ => self.is_top(table.best),
        }
    }

    /// The card least likely to be missed, and one that loses if there is one.
    fn cheapest(&self) -> Card {
        let cards = self.losers.or(self.legal);
        if cards.suit(self.table.led).any() || cards.side_cards().is_empty() {
            return cards.lowest();
        }
        let worth = |held: &Cards| {
            let (above, length) = (self.above(held.highest()), held.len());
            let is_or_guards_a_winner = above <= 1 && length == above + 1;
            // Emptying a short suit makes way for a ruff.
            (is_or_guards_a_winner, length, rank_of(held.lowest()))
        };
        self.hand.side_cards().suits().min_by_key(worth).expect("there is a side card").lowest()
    }

    fn lead_to_lose(&self) -> Card {
        let danger = |&card: &Card| (self.is_top(card), self.out.below(card).len(), -self.above(card));
        self.legal.suits().map(Cards::lowest).min_by_key(danger).expect("there is a card")
    }

    fn follow_to_lose(&self) -> Card {
        match () {
            _ if self.losers.any() => self.losers.strongest(),
            _ if self.last() || self.is_top(self.winners.lowest()) => self.winners.highest(),
            _ => self.winners.lowest(),
        }
    }

    fn for_a_nil(&self) -> Option<Card> {
        let (table, seat) = (self.table, self.table.seat);
        if table.on_nil(seat) {
            return Some(self.play_nil());
        }
        if table.on_nil(self.partner()) {
            return if self.leading() { Some(self.lead_to_cover()) } else { self.cover() };
        }
        let bidders = [right_of(seat), left_of(seat)].into_iter().filter(|&opponent| table.on_nil(opponent));
        bidders.filter_map(|bidder| self.attack(bidder)).next()
    }

    fn play_nil(&self) -> Card {
        match () {
            _ if self.leading() => self.lead_to_lose(),
            _ if self.losers.is_empty() && self.last() => self.winners.highest(),
            _ if self.losers.is_empty() => self.winners.lowest(),
            _ if (self.losers.suit(self.table.led) | self.losers.suit(SPADES)).any() => self.losers.highest(),
            _ => most_dangerous(self.losers),
        }
    }

    /// Best is a suit in which the partner can discard; next, the card with fewest above it.
    fn lead_to_cover(&self) -> Card {
        let shelter = |held: Cards| {
            let (high, suit) = (held.highest(), suit_of(held.highest()));
            if self.is_void(self.partner(), suit) {
                return (1, Reverse(rank_of(held.lowest())), held.lowest());
            }
            let passed_over = self.out.below(high);
            let card = if passed_over.any() { held.above(passed_over.highest()) } else { held }.lowest();
            (-2 * self.above(high) - i32::from(suit == SPADES), Reverse(rank_of(card)), card)
        };
        self.legal.suits().map(shelter).max().expect("there is a card").2
    }

    /// A card that shelters the partner's nil, unless this trick is no threat to it.
    fn cover(&self) -> Option<Card> {
        let (table, partner) = (self.table, self.partner());
        match () {
            _ if self.winners.is_empty() => None,
            _ if table.winner == partner => Some(self.winners.lowest()),
            _ if !self.yet_to_play(partner) || self.is_void(partner, table.led) => None,
            _ if !self.out.above(table.best).has_several() => None,
            _ if self.winners.suit(table.led).any() => Some(self.winners.highest()),
            _ => Some(self.winners.lowest()),
        }
    }

    /// A card that may leave the nil bidder with the trick, unless it is safe in this one.
    fn attack(&self, bidder: Seat) -> Option<Card> {
        let table = self.table;
        if self.leading() {
            let lows = self.legal.suits().map(Cards::lowest);
            let threats = lows.filter(|&card| !self.is_void(bidder, suit_of(card)) && !self.is_top(card));
            return threats.min_by_key(|&card| {
                let share_below = 1000 * self.out.below(card).len() / self.out.suit(suit_of(card)).len();
                (share_below, suit_of(card) == SPADES, rank_of(card))
            });
        }
        match () {
            // Forced to overtake, spend the highest card, and keep the low ones for the next try.
            _ if table.winner == bidder => Some(self.losers.or(self.winners).strongest()),
            _ if !self.yet_to_play(bidder) || self.is_void(bidder, table.led) => None,
            _ if suit_of(table.best) != table.led || self.above(table.best) <= 2 => None,
            _ => Some(self.cheapest()),
        }
    }
}
