import pytest

from arena.protocol.wire import MAX_MESSAGE_BYTES, MAX_TABLES, pb
from arena.sdk import LOW_CLUB, BatchBot, Bot, Card, run
from arena.sdk.answering import answerer
from tests.support.playouts import ONE_SUIT_EACH, game_with, read_turn, writer_for

ACE, KING = Card.parse("AS"), Card.parse("KS")


def _turns():
    game, turns = game_with(LOW_CLUB, ONE_SUIT_EACH, scores=(0, 101)), {}
    for move in True, [ACE, KING], [ACE, KING], 3, 3, 3, ACE:
        turns[game.hand.question] = writer_for(game).turn()
        game.make(move)
    return turns


TURNS = _turns()


def ask(answer, question, tables=(1,), finished=()):
    request, reply = pb.Request(finished_tables=finished), pb.Reply()
    for table in tables:
        request.turns.append(read_turn(TURNS[question]))
        request.turns[-1].table = table
    answer(request, LOW_CLUB, reply)
    assert [answer.table for answer in reply.answers] == list(tables)
    return list(reply.answers)


def answering_with(decide):
    class Scripted(Bot):
        def bid(self, view):
            return decide()

        play = blind_nil = pass_cards = return_cards = bid

    return answerer(Scripted)


class Three:
    """Like a NumPy integer."""

    def __index__(self):
        return 3


@pytest.mark.parametrize(
    ("question", "move", "written"),
    [
        ("bid", 0, {"bid": 0}),
        ("bid", Three(), {"bid": 3}),
        ("bid", 14, {"bid": 14}),
        ("play", ACE, {"card": "CARD_AS"}),
        ("blind_nil", False, {"blind_nil": False}),
        ("blind_nil", True, {"blind_nil": True}),
        ("pass_cards", [], {"cards": {}}),
        ("return_cards", (ACE, KING), {"cards": {"cards": ["CARD_AS", "CARD_KS"]}}),
    ],
)
def test_a_move_of_the_right_type_is_sent_for_the_referee_to_judge(question, move, written):
    assert ask(answering_with(lambda: move), question) == [pb.Answer(table=1, **written)]


@pytest.mark.parametrize(
    ("question", "move", "expected"),
    [
        ("bid", None, "a whole number"),
        ("bid", 2.5, "a whole number"),
        ("bid", ACE, "a whole number"),
        ("play", "AS", "one of the Cards in view.legal"),
        ("play", 0, "one of the Cards in view.legal"),
        ("blind_nil", None, "True or False"),
        ("pass_cards", None, "a list of two Cards, or an empty one"),
        ("return_cards", ["AS", "KS"], "a list of two Cards"),
        ("return_cards", ACE, "a list of two Cards"),
    ],
)
def test_a_move_of_the_wrong_type_is_an_error_that_says_what_to_return(question, move, expected):
    (answer,) = ask(answering_with(lambda: move), question)
    assert answer.error.text.endswith(f"{question}() returned {move!r}, but must return {expected}\n")


def test_a_bid_too_large_for_the_wire_is_an_error_for_that_turn():
    assert "out of range" in ask(answering_with(lambda: 2**40), "bid")[0].error.text


def test_an_exception_costs_only_its_own_turn_and_is_logged(capsys):
    divisors = iter([1, 0, 2])
    first, second, third = ask(answering_with(lambda: 4 // next(divisors)), "bid", tables=(1, 2, 3))
    assert (first.bid, third.bid) == (4, 2)
    assert "ZeroDivisionError" in second.error.text
    assert second.error.text == capsys.readouterr().err


def test_a_reply_of_nothing_but_long_errors_fits_in_a_message():
    def fail():
        raise ValueError("♠" * 5000 + "the end")

    (answer,) = ask(answering_with(fail), "bid")
    assert answer.error.text.endswith("the end\n")
    assert pb.BotMessage(reply=pb.Reply(answers=[answer] * MAX_TABLES)).ByteSize() <= MAX_MESSAGE_BYTES


def test_each_table_has_its_own_instance_until_its_game_ends():
    class Counter(Bot):
        asked = 0

        def bid(self, view):
            self.asked += 1
            return self.asked

        play = bid

    answer = answerer(Counter)
    ask(answer, "bid", tables=(1, 2))
    assert [reply.bid for reply in ask(answer, "bid", tables=(1, 2, 3), finished=(2, 9))] == [2, 1, 1]


def test_a_batch_bot_is_made_once_and_given_the_whole_request():
    made = []

    class Sizes(BatchBot):
        def __init__(self):
            made.append(self)

        def decide(self, views):
            return [len(views) + place for place in range(len(views))]

    answer = answerer(Sizes)
    assert [reply.bid for reply in ask(answer, "bid", tables=(5, 6, 7))] == [3, 4, 5]
    assert [reply.bid for reply in ask(answer, "bid", tables=(8,))] == [1]
    assert len(made) == 1


def test_when_a_batch_fails_only_the_guilty_turn_gets_an_error():
    class BidsOnly(BatchBot):
        def decide(self, views):
            return [{"bid": 3}[view.question] for view in views]

    reply = pb.Reply()
    answerer(BidsOnly)(pb.Request.FromString(TURNS["bid"] + TURNS["play"] + TURNS["bid"]), LOW_CLUB, reply)
    assert [answer.WhichOneof("move") for answer in reply.answers] == ["bid", "error", "bid"]


def test_a_batch_bot_must_give_one_move_for_each_view():
    class Silent(BatchBot):
        def decide(self, views):
            return []

    assert "one move for each view: got 0 for 1" in ask(answerer(Silent), "bid")[0].error.text


def test_an_instance_or_a_class_that_is_no_bot_is_refused_at_start_up():
    class Idle(BatchBot):
        def decide(self, views):
            return []

    with pytest.raises(TypeError, match=r"pass the class, not an instance: run\(Idle\)"):
        answerer(Idle())
    with pytest.raises(TypeError, match="dict must be a subclass of"):
        answerer(dict)


def test_a_bot_run_by_hand_is_told_how_to_start_a_match(monkeypatch):
    monkeypatch.delenv("ARENA_ADDRESS", raising=False)
    monkeypatch.setattr("sys.argv", ["bot.py"])
    with pytest.raises(SystemExit, match=r"arena match \./bot\.py greedy"):
        run(Bot)
