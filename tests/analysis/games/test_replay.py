import json
import re

import pytest

from arena.analysis.game_source import GameSource
from arena.analysis.steps import steps_of
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.resolver import program_from_code
from arena.cli.terminal import say_json, show
from arena.league.folder import Folder
from arena.matches.recorded_turn import RecordedTurn
from arena.records.decisions import numbered_moves
from arena.records.reading import read_games
from arena.referee.clock import Clock
from arena.report.json.games import replay_json
from arena.report.text.replay import replay_text
from arena.rules.cards import names
from arena.rules.deals import secret_from_seed
from arena.rules.hand import Question
from tests.support.command import Arena
from tests.support.small_bots import sdk_bot

FILE = ("--record", "games.jsonl")


@pytest.fixture
def games(recorded):
    return list(read_games(recorded.folder / "games.jsonl"))


def turns_of(record, bot):
    return [
        (turn, game.hand.question)
        for turn, game, _ in numbered_moves(record)
        if turn and record.players[game.hand.seat] == bot
    ]


def turns_sent(folder):
    return (folder / "turns.log").read_text().splitlines()


def cells(line):
    return [line[start : start + 14].strip() for start in range(13, 69, 14)]


def test_every_trick_shows_its_cards_its_leader_and_its_winner(games, capsys):
    for record in games:
        show(replay_text(record, steps_of(record), pausing=False))
        shown = capsys.readouterr().out.split("\nHand ")[1:]
        for text, hand in zip(shown, record.hands, strict=True):
            leader, won, played = (hand.dealer + 1) % 4, [0] * 4, []
            for row in (cells(line) for line in text.splitlines() if line.startswith("  Trick")):
                assert [cell.startswith(">") for cell in row] == [seat == leader for seat in range(4)]
                played += [row[(leader + step) % 4].lstrip(">")[:2] for step in range(4)]
                (leader,) = (seat for seat in range(4) if "*" in row[seat])
                won[leader] += 1
            assert (played, tuple(won)) == (names(hand.plays), hand.tricks_won)
            assert re.findall(r"to (-?\d+) with", text) == list(map(str, hand.scores))


def test_the_turns_shown_are_those_that_bots_were_asked(recorded, games, capsys):
    asked_of_dice = 0
    for record in games:
        say_json(replay_json(record, steps_of(record)))
        decisions = json.loads(capsys.readouterr().out)["decisions"]
        show(replay_text(record, steps_of(record), pausing=False))
        shown = sorted(map(int, re.findall(r"\((\d+)\)", capsys.readouterr().out)))
        assert shown == [each["turn"] for each in decisions] == list(range(1, len(decisions) + 1))
        asked_of_dice += sum(record.players[each["seat"]] == "./dice" for each in decisions)
    assert asked_of_dice == len(turns_sent(recorded.folder))


def test_stepping_stops_when_told_to(recorded, games):
    shown = recorded("replay", games[0].id, *FILE, "--step", "--hand", "1", stdin="\n\nq\n").stdout
    assert shown.splitlines()[-1].startswith("  Trick 2")


@pytest.mark.parametrize("question", Question)
def test_every_kind_of_turn_is_put_again_exactly_as_it_was_sent(recorded, games, question):
    record, number = [
        (each, turn) for each in games for turn, asked in turns_of(each, "./dice") if asked is question
    ][-1]
    board = GameSource(Folder(recorded.folder), None).board_of(record, "s", None)
    turn = RecordedTurn(record, number, board)
    answer = turn.ask(program_from_code(str(recorded.folder / "dice"), None, ()), Clock(), Sandbox())
    assert answer.output.strip() in turns_sent(recorded.folder)
    assert answer.move == turn.move is not None


@pytest.mark.parametrize(
    "source",
    [
        (),
        ("--record", "export.jsonl"),
        ("--record", "export.jsonl", "--secret", secret_from_seed("league").hex()),
    ],
    ids=["league", "export beside it", "export and secret"],
)
@pytest.mark.slow
def test_a_leagues_turn_is_put_again_with_its_own_seed(league, bots, source):
    record = next(each for each in read_games(league.folder / "export.jsonl") if not each.fault)
    number, _ = turns_of(record, "dice@1")[20]
    elsewhere = ("-C", bots) if "--secret" in source else ()
    bot = bots / "dice" if source else "dice"
    answer = league.json(*elsewhere, "replay", record.id, *source, "--ask", bot, "--turn", number)
    assert (answer["same_seed"], answer["same_move"], answer["fault"]) == (True, True, None)
    assert answer["output"] in turns_sent(league.folder)


def test_without_the_seed_it_says_so(recorded, games):
    done = recorded("replay", games[0].id, *FILE, "--ask", "./plain", "--turn", "1")
    assert "this turn's was 0" in done.stderr
    assert re.search(
        r"In the game, ./plain answered 2.\nNow ./plain answers 2 in .*: the same move.\n$", done.stdout
    )


def test_a_turn_alone_shows_only_what_its_seat_held(recorded, games):
    shown = recorded.json("replay", games[0].id, *FILE, "--turn", "1")
    assert re.findall(r"\b[2-9TJQKA][CDHS]\b", shown["position"]) == names(
        games[0].hands[0].deal[shown["seat"]]
    )


def test_a_bot_that_dies_has_its_last_words_shown_as_text(recorded, games):
    shown = recorded("replay", games[0].id, *FILE, "--ask", "./crasher", "--turn", "20", "--seed", "s").stdout
    assert "  | out of \\x1b[2J ideas\nNow ./crasher would forfeit (crash): it exited with status 1" in shown


@pytest.mark.slow
def test_an_sdk_bot_has_its_printing_and_its_traceback_shown_once(recorded, games, tmp_path):
    bot = sdk_bot(tmp_path / "bot.py", before_bid="print('thinking'); 1 / 0")
    shown = recorded("replay", games[0].id, *FILE, "--ask", bot, "--turn", "1", "--seed", "s").stdout
    assert (shown.count("  | thinking\n"), shown.count("Traceback")) == (1, 1)
    assert shown.endswith("ZeroDivisionError: division by zero.\n")


@pytest.mark.slow
def test_a_leagues_forfeit_ends_with_its_reason_and_position(league):
    record = next(each for each in read_games(league.folder / "export.jsonl") if each.fault)
    shown = league("replay", record.id).stdout
    turn = re.search(
        r"\(faulty@1\) forfeits at turn (\d+) \(protocol\): it answered `play` with `bid`", shown
    )[1]
    assert f"fault ({turn})" in shown
    assert f"--ask BOT --turn {turn}" in shown
    assert shown.endswith("win by forfeit.\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--turn", "9999"), "its turns run from 1 to"),
        (("--hand", "9"), "lower --hand"),
        (("--ask", "./dice"), "--ask needs --turn"),
        (("--ask", "./dice", "--turn", "1", "--seed", "t"), "that --seed does not give the deals"),
        (("--ask", "./dice", "--turn", "1", "--secret", "s"), "64 hexadecimal digits"),
    ],
)
def test_a_bad_request_is_refused_in_one_line(recorded, games, options, words):
    assert words in recorded.error("replay", games[0].id, *FILE, *options)


@pytest.mark.slow
def test_an_unknown_game_points_at_the_list(league, recorded):
    assert "`arena games`" in league.error("replay", "3f9c")
    assert "`arena games --record games.jsonl`" in recorded.error("replay", "3f9c", *FILE)


def test_an_altered_game_is_not_shown(recorded, tmp_path):
    game = json.loads((recorded.folder / "games.jsonl").read_text().splitlines()[0])
    game["hands"][-1]["scores"][0] += 10
    (tmp_path / "games.jsonl").write_text(json.dumps(game))
    assert "has been altered" in Arena(tmp_path).error("replay", game["id"], *FILE)
