//! Cards, and sets of them as bits: sixteen to a suit, with the two lowest.

/// 16 × suit + rank, where ranks run from 0 (the two) to 12 (the ace).
pub type Card = u8;
/// 0 to 3: clubs, diamonds, hearts and spades.
pub type Suit = u8;

pub const CLUBS: Suit = 0;
pub const SPADES: Suit = 3;

const TWOS: u64 = 0x0001_0001_0001_0001;
const RANKS: u64 = 0x1fff;

pub fn suit_of(card: Card) -> Suit {
    card >> 4
}

pub fn rank_of(card: Card) -> u8 {
    card & 15
}

/// A set of cards. It iterates from the two of clubs up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cards(u64);

impl Cards {
    pub const NONE: Cards = Cards(0);
    pub const DECK: Cards = Cards(RANKS * TWOS);

    pub fn of(card: Card) -> Cards {
        Cards(1 << card)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }

    pub fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub fn len(self) -> i32 {
        self.0.count_ones() as i32
    }

    pub fn has(self, card: Card) -> bool {
        self.0 >> card & 1 == 1
    }

    pub fn suit(self, suit: Suit) -> Cards {
        Cards(self.0 & RANKS << (16 * suit))
    }

    pub fn side_cards(self) -> Cards {
        self - self.suit(SPADES)
    }

    /// The ranks held in a suit, one bit for each.
    pub fn ranks(self, suit: Suit) -> usize {
        (self.0 >> (16 * suit) & RANKS) as usize
    }

    /// The higher cards of that card's suit.
    pub fn above(self, card: Card) -> Cards {
        Cards(self.0 & !1 << card).suit(suit_of(card))
    }

    /// The lower cards of that card's suit.
    pub fn below(self, card: Card) -> Cards {
        Cards(self.0 & !(!0 << card)).suit(suit_of(card))
    }

    pub fn without(self, card: Card) -> Cards {
        self - Cards::of(card)
    }

    /// These cards, or `others` if there are none.
    pub fn or(self, others: Cards) -> Cards {
        if self.any() { self } else { others }
    }

    pub fn lowest(self) -> Card {
        self.0.trailing_zeros() as Card
    }

    pub fn highest(self) -> Card {
        self.0.ilog2() as Card
    }

    /// The lowest rank, counting every spade above the other suits.
    pub fn weakest(self) -> Card {
        match self.side_ranks() {
            0 => self.lowest(),
            ranks => Cards(self.0 & TWOS << ranks.trailing_zeros()).lowest(),
        }
    }

    /// The highest rank, counting every spade above the other suits.
    pub fn strongest(self) -> Card {
        if self.suit(SPADES).any() {
            return self.highest();
        }
        Cards(self.0 & TWOS << self.side_ranks().ilog2()).highest()
    }

    fn side_ranks(self) -> u64 {
        (self.0 | self.0 >> 16 | self.0 >> 32) & RANKS
    }

    /// The cards of each suit that is held.
    pub fn suits(self) -> impl Iterator<Item = Cards> {
        (CLUBS..=SPADES).map(move |suit| self.suit(suit)).filter(|held| held.any())
    }

    pub fn iter(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || {
            let card = self.any().then(|| self.lowest())?;
            self.0 &= self.0 - 1;
            Some(card)
        })
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Cards {
        cards.into_iter().fold(Cards::NONE, |set, card| set | Cards::of(card))
    }
}

impl std::ops::BitOr for Cards {
    type Output = Cards;
    fn bitor(self, other: Cards) -> Cards {
        Cards(self.0 | other.0)
    }
}

impl std::ops::BitAnd for Cards {
    type Output = Cards;
    fn bitand(self, other: Cards) -> Cards {
        Cards(self.0 & other.0)
    }
}

impl std::ops::Sub for Cards {
    type Output = Cards;
    fn sub(self, other: Cards) -> Cards {
        Cards(self.0 & !other.0)
    }
}
