import copy
import random

from hypothesis import given, settings

from arena.protocol import compact
from arena.protocol.rules_message import rules_from_message, rules_to_message
from arena.protocol.turns import request_message
from arena.protocol.wire import MAX_MESSAGE_BYTES, MAX_TABLES, pb
from arena.rules.cards import DECK, in_order
from arena.rules.hand import Question
from arena.rules.ruleset import LOW_CLUB
from tests.support.playouts import (
    TABLE_IDS,
    board_for,
    finish_hand,
    game_with,
    random_moves,
    read_turn,
    seeded_game,
    seeds,
    short_rules,
    writer_for,
)


def plain_turn(game):
    hand, seat, earlier = game.hand, game.hand.seat, game.history[-200:]
    in_the_exchange = hand.blind_nil_seat in (seat, (seat + 2) % 4)
    view = pb.View(
        seat=seat,
        dealer=hand.dealer,
        hand=[] if hand.question == "blind_nil" else list(hand.held[seat]),
        bids=[-1 if bid is None else bid for bid in hand.bids],
        played=list(hand.plays),
        played_by=list(hand.played_by),
        current_trick=list(hand.trick),
        tricks_won=list(hand.tricks_won),
        spades_broken=hand.spades_broken,
        scores=game.scores,
        bags=game.bags,
        blind_nil_seat=hand.blind_nil_seat,
        exchanged=bool(hand.passed),
        passed=list(hand.passed) if in_the_exchange else [],
        returned=list(hand.returned) if in_the_exchange else [],
        hands_played=len(game.history),
        earlier_bids=[bid for played in earlier for bid in played.bids],
        earlier_tricks_won=[tricks for played in earlier for tricks in played.tricks_won],
    )
    slot = {"play": len(hand.plays) // 4, "bid": 13, "blind_nil": 14}.get(hand.question, 15)
    seed = board_for("turns").turn_seeds(len(game.history))[16 * seat + slot]
    question = {"play": {"legal": list(hand.legal)}, "bid": {"legal_bids": list(hand.legal_bids)}}.get(
        hand.question, {}
    )
    return pb.Turn(table=TABLE_IDS[seat], seed=seed, view=view, **{hand.question.value: question})


def turn_with_hidden_cards_shuffled(game, rng):
    """The turn in a world that differs in everything that the seat to move cannot know."""
    other = copy.copy(game)
    hand = other.hand = copy.deepcopy(game.hand)
    hidden = [seat for seat in range(4) if seat != hand.seat or hand.question is Question.BLIND_NIL]
    cards = [card for seat in hidden for card in hand.held[seat]]
    rng.shuffle(cards)
    for seat in hidden:
        hand.held[seat] = in_order(cards.pop() for _ in hand.held[seat])
    hand.deal = board_for("elsewhere").deal(0)
    if hand.passed and hand.blind_nil_seat % 2 != hand.seat % 2:
        hand.passed, hand.returned = in_order(rng.sample(DECK, 2)), in_order(rng.sample(DECK, 2))
    return writer_for(other).turn()


@given(short_rules, seeds)
def test_the_written_bytes_are_the_turn_built_field_by_field(rules, seed):
    game = seeded_game(rules, seed, scores=(0, -120))
    writer = writer_for(game)
    for _ in random_moves(game, seed):
        assert read_turn(writer.turn()) == plain_turn(game)


@given(short_rules, seeds)
def test_the_sdks_compact_messages_hold_the_same_numbers(rules, seed):
    game = seeded_game(rules.adjusted(max_hands=2), seed, scores=(0, -120))
    writer = writer_for(game)
    for _ in random_moves(game, seed):
        (turn,), plain = compact.Request.FromString(writer.turn()).turns, plain_turn(game)
        assert list(turn.play.legal) == plain.play.legal
        for field in pb.View.DESCRIPTOR.fields:
            read = getattr(turn.view, field.name)
            assert (list(read) if field.is_repeated else read) == getattr(plain.view, field.name)


def test_past_two_hundred_hands_a_turn_holds_the_latest_two_hundred():
    game = seeded_game(LOW_CLUB.adjusted(target=100_000, max_hands=204), 1)
    writer = writer_for(game)
    for _ in random_moves(game, 1):
        if not game.hand.plays or len(game.history) >= 199:
            turn = read_turn(writer.turn())
        if len(game.history) >= 199:
            assert turn == plain_turn(game)
    assert (turn.view.hands_played, len(turn.view.earlier_bids)) == (203, 800)


def test_max_tables_of_the_largest_turns_fit_in_one_message():
    game = finish_hand(game_with(LOW_CLUB, scores=(-2_000_000_000, -1_000_000_000)), bids=(7, 7, 7, 7))
    # From here up to the limit on hands, their count takes three bytes.
    game.history *= 2**14
    for move in True, game.hand.held[game.hand.seat][:2]:
        game.make(move)
    game.make(game.hand.passed)
    writer = writer_for(game)
    largest = max((writer.turn() for _ in random_moves(game, 1)), key=len)
    header = pb.Request(id=2**32 - 1, time_left_ms=2**32 - 1, finished_tables=[2**31 - 1] * MAX_TABLES)
    message = request_message(header, [largest] * MAX_TABLES)
    assert 1700 * MAX_TABLES < len(message) <= MAX_MESSAGE_BYTES
    assert len(pb.RefereeMessage.FromString(message).request.turns) == MAX_TABLES


def test_a_request_is_its_header_with_the_turns_in_order():
    games = [game_with(), game_with(bids=(1, 2, 3, 0))]
    message = request_message(
        pb.Request(id=7, finished_tables=[5]), [writer_for(game).turn() for game in games]
    )
    expected = pb.Request(id=7, finished_tables=[5], turns=map(plain_turn, games))
    assert pb.RefereeMessage.FromString(message) == pb.RefereeMessage(request=expected)


@settings(max_examples=12)
@given(short_rules, seeds)
def test_changing_hidden_cards_never_changes_a_turn(rules, seed):
    game, rng = seeded_game(rules.adjusted(max_hands=2), seed, scores=(0, -120)), random.Random(seed)
    writer = writer_for(game)
    for _ in random_moves(game, seed):
        assert turn_with_hidden_cards_shuffled(game, rng) == writer.turn()


def test_hidden_cards_stay_hidden_through_the_blind_nil_offer_and_the_exchange():
    asked = set()
    for seed in range(8):
        game, rng = seeded_game(LOW_CLUB.adjusted(max_hands=1), seed, scores=(0, -120)), random.Random(seed)
        writer = writer_for(game)
        for _ in random_moves(game, seed):
            assert turn_with_hidden_cards_shuffled(game, rng) == writer.turn()
            asked.add(game.hand.question)
    assert asked == set(Question)


@given(short_rules)
def test_rules_are_read_back_from_their_message(rules):
    assert rules_from_message(pb.Rules.FromString(rules_to_message(rules).SerializeToString())) == rules


def test_the_protocols_cards_have_the_rules_numbers():
    assert [pb.Card.Name(card) for card in DECK] == [f"CARD_{card}" for card in DECK]
