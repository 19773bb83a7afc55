import copy
import pickle

import pytest

from arena.rules.cards import DECK, Card, Suit, only, parse_cards, spelled, without


@pytest.mark.parametrize(
    ("name", "number", "rank", "suit"),
    [
        ("2C", 1, 2, Suit.CLUBS),
        ("AD", 26, 14, Suit.DIAMONDS),
        ("TH", 35, 10, Suit.HEARTS),
        ("AS", 52, 14, Suit.SPADES),
    ],
)
def test_a_card_has_a_name_a_number_a_rank_and_a_suit(name, number, rank, suit):
    card = Card.parse(name)
    assert (card, card.rank, card.suit) == (number, rank, suit)
    assert card is Card(number) is Card.of(rank, suit)
    assert str(card) == repr(card) == f"{card}" == name


def test_every_card_is_read_back_from_its_own_name():
    assert [Card.parse(str(card)) for card in DECK] == list(range(1, 53))


def test_a_name_may_be_in_lower_case_padded_or_spell_out_the_ten():
    assert spelled(map(Card.parse, ["as", " Kd\n", "10h"])) == "AS KD TH"


@pytest.mark.parametrize("text", ["", "A", "SA", "1S", "11S", "AX", "AS KS", "A♠"])
def test_other_text_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="as in 2C, TH or AS"):
        Card.parse(text)


@pytest.mark.parametrize("number", [0, 53, -1])
def test_a_number_outside_the_deck_is_refused(number):
    with pytest.raises(ValueError, match="not a card's number"):
        Card(number)


@pytest.mark.parametrize("rank", [1, 15])
def test_a_rank_out_of_range_does_not_spill_into_the_next_suit(rank):
    with pytest.raises(ValueError, match="not a rank"):
        Card.of(rank, Suit.DIAMONDS)


def test_a_copied_or_pickled_card_is_the_same_card():
    card = Card.parse("QH")
    assert copy.deepcopy(card) is card
    assert pickle.loads(pickle.dumps(card)) is card


def test_cards_are_filtered_by_suit():
    cards = parse_cards("AC 2D AH 2S")
    assert spelled(only(cards, Suit.HEARTS)) == "AH"
    assert spelled(without(cards, Suit.SPADES)) == "AC 2D AH"
