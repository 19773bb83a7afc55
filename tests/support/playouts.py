"""Set positions and seeded random games, for the tests of every layer."""

import random

from hypothesis import strategies as st

from arena.protocol.turns import TurnWriter
from arena.protocol.wire import pb
from arena.records.line_up import LineUp
from arena.records.packing import pack_hands
from arena.records.record import Fault, GameRecord
from arena.rules.cards import DECK, Card, in_order, parse_cards, spelled
from arena.rules.deals import Board, match_key, secret_from_seed
from arena.rules.game import Game
from arena.rules.hand import Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB, Rules
from arena.sdk.view import read_view

NORTH, EAST, SOUTH, WEST = range(4)
TABLE_IDS = (11, 222, 33_333, 2**31 - 1)
LINE_UP = LineUp(("ada@1", "ada@1"), ("bob@2", "bob@2"))

ONE_SUIT_EACH = tuple(bytes(DECK[start : start + 13]) for start in (39, 26, 13, 0))
"""North holds every spade and so takes every trick. East has the hearts, and South the diamonds."""

seeds = st.integers(0, 2**32)
_short_rules_of_revision_1 = st.one_of(
    st.sampled_from([CLASSIC.adjusted(max_hands=4), LOW_CLUB.adjusted(max_hands=4)]),
    st.builds(
        Rules,
        target=st.integers(1, 300),
        max_hands=st.integers(1, 5),
        bidding_order=st.sampled_from(["clockwise", "partnerships"]),
        nil_bonus=st.sampled_from([0, 50, 100, 10_000]),
        nil_tricks_count=st.booleans(),
        blind_nil=st.booleans(),
        blind_nil_bonus=st.sampled_from([0, 100, 200, 10_000]),
        first_trick=st.sampled_from(["lead", "lowest-club"]),
        spades_broken_by=st.sampled_from(["ruff", "any-spade"]),
    ),
)
_bidding_rules = st.one_of(
    st.fixed_dictionaries({"bidding": st.sampled_from(["mirror", "whiz", "suicide"])}),
    st.fixed_dictionaries({"nil": st.booleans(), "minimum_contract": st.integers(0, 13)}),
)
_other_house_rules = st.fixed_dictionaries(
    {},
    optional={
        "bag_limit": st.sampled_from([0, 1, 3, 100]),
        "bag_penalty": st.sampled_from([0, 30, 1000]),
        "spades_broken_by": st.just("nothing"),
        "losing_score": st.integers(-400, -1),
        "blind_nil_deficit": st.sampled_from([0, 50, 120]),
        "ten_for_two_hundred": st.just(True),
    },
)
house_mixtures = st.builds(
    lambda rules, bidding, others: rules.adjusted(**bidding, **others),
    _short_rules_of_revision_1,
    _bidding_rules,
    _other_house_rules,
)
short_rules = st.booleans().flatmap(lambda house: house_mixtures if house else _short_rules_of_revision_1)


def deal_with(north="", east="", south="", west=""):
    """A deal in which each seat holds at least these cards. The rest go round in turn, from the 2C up."""
    hands = [list(parse_cards(text)) for text in (north, east, south, west)]
    rest = [card for card in DECK if not any(card in hand for hand in hands)]
    while rest:
        for hand in hands:
            if len(hand) < 13:
                hand.append(rest.pop(0))
    deal = tuple(map(in_order, hands))
    assert in_order(b"".join(deal)) == bytes(DECK), "a card was named twice"
    return deal


def game_with(rules=CLASSIC, deal=None, *, dealer=WEST, scores=(0, 0), bags=(0, 0), bids=None, plays=""):
    """A game whose every hand is `deal`. By default North bids and plays first. `bids` go by seat."""
    deal = deal or deal_with()
    game = Game(rules, lambda _: deal, dealer, scores, bags)
    if bids:
        make_bids(game, bids)
    play(game, plays)
    return game


def make_bids(game, bids):
    while game.hand.question in (Question.BLIND_NIL, Question.BID):
        game.make(bids[game.hand.seat] if game.hand.question is Question.BID else False)


def play(game, cards):
    for card in cards.split():
        game.make(Card.parse(card))


def finish_hand(game, bids=None):
    """Make any bids that are missing, then play each seat's first legal card to the end of the hand."""
    hand = game.hand
    make_bids(game, bids)
    while not hand.finished:
        game.make(hand.legal[0])
    return game


def legal(game):
    return spelled(game.hand.legal)


def board_for(seed, number=0):
    return Board(match_key(secret_from_seed(str(seed)), "match"), number)


def random_move(hand, rng):
    match hand.question:
        case Question.PLAY:
            return rng.choice(hand.legal)
        case Question.BID:
            bid = rng.choice((0, 1, 2, 2, 3, 3, 4, 4, 7, 13))
            return bid if bid in hand.legal_bids else rng.choice(hand.legal_bids)
        case Question.BLIND_NIL:
            return rng.random() < 0.5
        case Question.PASS_CARDS:
            return rng.sample(hand.held[hand.seat], rng.choice((0, 2, 2)))
        case Question.RETURN_CARDS:
            return rng.sample(hand.held[hand.seat], 2)


def seeded_game(rules, seed, scores=(0, 0)):
    board = board_for(seed)
    return Game(rules, board.deal, board.first_dealer, scores)


def random_moves(game, seed):
    """Yields each move before making it, so that the caller sees every position."""
    rng = random.Random(seed)
    while not game.ending:
        move = random_move(game.hand, rng)
        yield move
        game.make(move)


def random_record(rules, seed, forfeit_if=lambda hand: False):
    """A random game on board 0, forfeited at the first position that `forfeit_if` picks."""
    game, fault = seeded_game(rules, seed), None
    for _ in random_moves(game, seed):
        if forfeit_if(game.hand):
            fault = Fault(game.hand.seat, "timeout")
            game.forfeit()
            break
    return GameRecord(LINE_UP, 0, seed % 2, rules, pack_hands(game.history), game.ending, game.winner, fault)


def scripted_record(rules, choose, game=None):
    """A game in which `choose(game)` makes every move that is not forced. `None` forfeits."""
    game, fault = game or seeded_game(rules, 0), None
    while not game.ending:
        if (move := choose(game) if game.hand.forced is None else game.hand.forced) is None:
            fault = Fault(game.hand.seat, "timeout")
            game.forfeit()
        else:
            game.make(move)
    return GameRecord(LINE_UP, 0, 0, rules, pack_hands(game.history), game.ending, game.winner, fault)


def writer_for(game):
    return TurnWriter(game, board_for("turns").turn_seeds, TABLE_IDS)


def read_turn(turn):
    return pb.Request.FromString(turn).turns[0]


def view_of(game):
    return read_view(writer_for(game).turn(), game.rules)
