"""A league with a faulty entry: what its author is sent, and what a bot can remember."""

import json
from collections import Counter

import pytest

from tests.support.command import Arena
from tests.support.small_bots import stdio_bot

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("logs")]

ADA = """
    if "bid" in turn:
        print(json.dumps([os.getpid(), view["hand"]]), file=open(os.environ["MEMORY"], "a"))
        if "CARD_AS" in view["hand"] and os.environ.get("FAULTY"):
            sys.exit("\\x1b[2J[bold]the ace scares me")
"""


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    root = tmp_path_factory.mktemp("logs")
    arena = Arena(root / "league", MEMORY=str(root / "checked"))
    arena("init", "--no-reference-bots")
    arena(
        "submit",
        stdio_bot(root / "ada", at_start="print('ada is up', file=sys.stderr)", before_move=ADA),
        "--trusted",
    )
    for name in ("bob", "cat"):
        arena("submit", stdio_bot(root / name), "--trusted")
    arena.env |= {"FAULTY": "yes", "MEMORY": str(root / "memory")}
    arena.run = arena("run-league", "--boards", 4, "--jobs", 1, "--max-hands", 1, "--seed", "logs")
    arena.played = arena.games()
    return arena


def test_logs_give_the_author_the_reason_the_position_and_the_output(league):
    assert "ada@1 forfeited 8 games. See why: arena logs ada@1" in league.run.stderr
    shown = league("logs", "ada").stdout
    assert shown.startswith("ada@1 has 8 faults: 8 crash.\n")
    assert shown.count("it exited with status 1 when it was due to answer") == 3
    assert shown.count(" AS\n") == 3
    assert "  | \\x1b[2J[bold]the ace scares me" in shown
    assert "5 more faults not shown" in shown
    assert "The end of its latest output:\n  | ada is up" in shown


def test_logs_name_each_forfeit_and_show_no_card_of_another_seat(league):
    logs = league.json("logs", "ada@1", "--limit", 100)
    forfeits = {game["id"]: game for game in league.played if game["fault"]}
    assert (logs["faults"], logs["faults_by_kind"]) == (8, {"crash": 8})
    assert {each["game"] for each in logs["forfeits"]} == set(forfeits)
    for each in logs["forfeits"]:
        deal = forfeits[each["game"]]["hands"][0]["deal"]
        shown = set(each["position"].split())
        assert [len(shown & set(hand)) for hand in deal] == [13 * (seat == each["seat"]) for seat in range(4)]


def test_a_bots_output_is_never_exported_or_published(league):
    published = [file.read_bytes() for file in (league.folder / "leaderboards").rglob("*") if file.is_file()]
    assert published
    assert not any(b"scares" in text for text in [*published, json.dumps(league.played).encode()])


def test_logs_of_a_clean_bot_and_of_an_unknown_one(league):
    assert league("logs", "bob").stdout == "bob@1 has no faults.\nIt has printed nothing.\n"
    assert "did you mean 'ada'?" in league.error("logs", "adda")


def test_a_bot_that_remembers_every_card_never_meets_that_deal_again(league):
    deal_of = {
        frozenset(hand): str(game["hands"][0]["deal"])
        for game in league.played
        for hand in game["hands"][0]["deal"]
    }
    assert len(set(deal_of.values())) == 3 * 4
    memories = map(json.loads, (league.folder.parent / "memory").read_text().splitlines())
    seen = {(pid, frozenset(card.removeprefix("CARD_") for card in hand)) for pid, hand in memories}
    meetings = Counter((pid, deal_of[hand]) for pid, hand in seen)
    assert len(meetings) >= 16
    assert set(meetings.values()) == {1}
