//! The rule set, the seats, and what a hand is worth.

pub type Seat = usize;
pub const NIL: i32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bidding {
    Free,
    Mirror,
    Whiz,
    Suicide,
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub target: i64,
    pub max_hands: i64,
    pub partnerships_bid_in_turn: bool,
    pub nil_bonus: i64,
    pub nil_tricks_count: bool,
    pub blind_nil_bonus: i64,
    pub lowest_club_trick: bool,
    pub any_spade_breaks: bool,
    pub spades_start_broken: bool,
    /// With 0, bags are not counted.
    pub bag_limit: i32,
    pub bag_penalty: i32,
    pub losing_score: Option<i64>,
    pub nil: bool,
    pub minimum_contract: i32,
    pub ten_for_two_hundred: bool,
    pub bidding: Bidding,
}

impl Rules {
    pub fn bags_are_free(&self) -> bool {
        self.bag_limit == 0 || self.bag_penalty == 0
    }
}

pub fn left_of(seat: Seat) -> Seat {
    (seat + 1) % 4
}

pub fn partner_of(seat: Seat) -> Seat {
    (seat + 2) % 4
}

pub fn right_of(seat: Seat) -> Seat {
    (seat + 3) % 4
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub points: i64,
    pub bags: i32,
}

impl Tally {
    /// After taking that many tricks toward a contract, and `stray_bags` that do not count toward it.
    pub fn after(self, rules: &Rules, contract: i32, tricks: i32, stray_bags: i32) -> Tally {
        let extra = tricks - contract;
        let worth = if rules.ten_for_two_hundred && contract >= 10 { 200 } else { 10 * contract };
        let points = if extra >= 0 { worth + extra } else { -worth };
        let bags = self.bags + stray_bags + extra.max(0);
        let penalties = bags.checked_div(rules.bag_limit).unwrap_or(0);
        Tally {
            points: self.points + i64::from(points - penalties * rules.bag_penalty),
            bags: bags.checked_rem(rules.bag_limit).unwrap_or(0),
        }
    }
}

/// The game as a hand began, and the bids made in that hand so far.
#[derive(Clone, Copy, Debug)]
pub struct Scoresheet {
    pub rules: Rules,
    pub tallies: [Tally; 2],
    pub hands_played: i64,
    pub dealer: Seat,
    pub bids: [Option<i32>; 4],
    pub blind_nil_seat: Option<Seat>,
}

impl Scoresheet {
    pub fn bidding_order(&self) -> [Seat; 4] {
        let (dealer, first) = (self.dealer, left_of(self.dealer));
        if self.rules.partnerships_bid_in_turn {
            [first, partner_of(first), partner_of(dealer), dealer]
        } else {
            [first, partner_of(dealer), partner_of(first), dealer]
        }
    }

    pub fn with_bid(mut self, seat: Seat, bid: i32) -> Scoresheet {
        self.bids[seat] = Some(bid);
        self
    }

    /// The sheet as that seat saw it when it was asked to bid.
    pub fn before_bid_of(mut self, bidder: Seat) -> Scoresheet {
        for seat in self.bidding_order().into_iter().skip_while(|&seat| seat != bidder) {
            if self.blind_nil_seat != Some(seat) {
                self.bids[seat] = None;
            }
        }
        self
    }

    /// The lowest bid other than nil that the minimum contract leaves to that seat.
    pub fn lowest_bid(&self, seat: Seat) -> i32 {
        self.bids[partner_of(seat)].map_or(1, |bid| (self.rules.minimum_contract - bid).max(1))
    }

    pub fn may_bid_nil(&self, seat: Seat) -> bool {
        self.rules.nil && self.bids[partner_of(seat)].is_none_or(|bid| bid >= self.rules.minimum_contract)
    }

    /// In suicide, a seat whose partner has bid tricks.
    pub fn must_bid_nil(&self, seat: Seat) -> bool {
        self.rules.bidding == Bidding::Suicide && self.bids[partner_of(seat)].is_some_and(|bid| bid != NIL)
    }

    pub fn nil_bonus(&self, seat: Seat) -> i64 {
        if self.blind_nil_seat == Some(seat) { self.rules.blind_nil_bonus } else { self.rules.nil_bonus }
    }

    /// The tally of that seat's partnership, once the four seats have taken these tricks.
    pub fn score(&self, seat: Seat, tricks: [i32; 4]) -> Tally {
        let mut tally = self.tallies[seat % 2];
        let (mut contract, mut toward_contract, mut stray_bags) = (0, 0, 0);
        for member in [seat, partner_of(seat)] {
            let bid = self.bids[member].expect("every seat has bid");
            contract += bid;
            if bid == NIL {
                tally.points += self.nil_bonus(member) * if tricks[member] == 0 { 1 } else { -1 };
            }
            if bid != NIL || self.rules.nil_tricks_count {
                toward_contract += tricks[member];
            } else {
                stray_bags += tricks[member];
            }
        }
        tally.after(&self.rules, contract, toward_contract, stray_bags)
    }
}
