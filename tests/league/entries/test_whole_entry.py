"""An entry is one thing: its files, options, variables and packages go where it goes, and key its deals."""

import errno
import json
import shutil

import pytest

from arena.bots.sources import snapshot
from arena.bots.sources.entry_files import entry_files
from arena.league.entries import submit as submitting
from arena.league.entries.submission import Submission
from arena.league.folder import Folder
from tests.execution.test_cluster import cluster
from tests.support.command import Arena
from tests.support.packed import publish_wheel, written
from tests.support.small_bots import stdio_bot

SETTINGS = "reference_bots = false\n[rules]\nmax_hands = 1\n[clock]\nreserve_ms = 60000\nstart_ms = 60000\n"
PLAY = ("run-league", "--seed", "whole", "--boards", 1, "--jobs", 1)


def new_league(path):
    return Arena(written(path, {"league.toml": SETTINGS}))


def bidder(folder, variable=1, data=0, at_start="more = 0"):
    """It bids the sum of an option, a variable, a data file and `more`."""
    bid = "int(os.environ['ARENA_OPTION_BID']) + int(os.environ['EXTRA']) + int(open('data/n').read()) + more"
    stdio_bot(folder, bid=bid, at_start=at_start)
    with (folder / "bot.toml").open("a") as manifest:
        manifest.write(f'env = {{ EXTRA = "{variable}" }}\n[options]\nbid = 0\n')
    return written(folder, {"data/n": str(data)})


def bids_of_ada(games):
    return {game["hands"][0]["bids"][game["players"].index("ada@1")] for game in games}


@pytest.mark.cluster
def test_an_entry_with_every_feature_plays_the_same_games_everywhere(one_engine, index, tmp_path):
    publish_wheel(index, "tally", "1.0", {"tally.py": "more = 4"})
    ada = written(
        bidder(tmp_path / "ada", data=2, at_start="from tally import more"), {"requirements.txt": "tally"}
    )
    exports = {}
    with cluster(tmp_path, workers=1) as (address, _):
        for kind, flags in ("trusted", ["--trusted"]), ("sandboxed", []):
            here = new_league(tmp_path / kind)
            here("submit", ada, "--option", "bid=5", *flags)
            here("submit", "greedy")
            here("backup", restored := tmp_path / f"{kind}-restored")
            shutil.copytree(here.folder, on_dask := tmp_path / f"{kind}-dask")
            Arena(final := tmp_path / f"{kind}-final")("init", "--from", here.folder)
            for path in here.folder, restored, final, on_dask:
                Arena(path)(*PLAY, *(["--cluster", address] if path == on_dask else []))
                exports[path.name] = Arena(path)("export").stdout
                shutil.rmtree(path)
    assert bids_of_ada(map(json.loads, exports["trusted"].splitlines())) == {5 + 1 + 2 + 4}
    assert exports == dict.fromkeys(exports, exports["trusted"])


def test_each_part_of_an_entry_changes_its_deals_and_its_path_does_not(tmp_path):
    def entry(name, *options, **parts):
        league = Folder(new_league(tmp_path / name).folder)
        source = bidder(tmp_path / name / "ada", **parts)
        return submitting.submit(league, Submission(str(source), trusted=True, options=options)).entry

    first, again = entry("first"), entry("again")
    changed = [entry("option", "bid=1"), entry("variable", variable=2), entry("data", data=1)]
    assert {each.label for each in (first, *changed)} == {"ada@1"}
    assert first.deal_digest == again.deal_digest
    assert len({each.deal_digest for each in (first, *changed)}) == 4

    folder = Folder(tmp_path / "first").bots_folder
    written(folder / first.location, {"a-later-release's.json": "", "built/bot": "", "built.done": ""})
    assert [path.name for path in entry_files(folder, first)] == ["a-later-release's.json", "source"]


@pytest.mark.slow
def test_a_changed_bot_in_a_restored_league_meets_new_deals_which_anyone_can_verify(tmp_path):
    before = new_league(tmp_path / "before")
    before("submit", "greedy")
    before("backup", tmp_path / "after")
    after = Arena(tmp_path / "after")
    for league, data in (before, 1), (after, 2):
        league("submit", bidder(tmp_path / "ada", data=data), "--trusted")
        league("run-league", "--boards", 1, "--jobs", 1)
    old, new = before.games(), after.games()
    assert old[0]["id"] == new[0]["id"]
    assert old[0]["hands"][0]["deal"] != new[0]["hands"][0]["deal"]

    secret, stranger = after.json("reveal")["secret"], Arena(tmp_path / "stranger")

    def problems(games, *flags, status=0):
        written(stranger.folder, {"games.jsonl": "".join(json.dumps(game) + "\n" for game in games)})
        return stranger.json("verify", "games.jsonl", "--secret", secret, *flags, status=status)["problems"]

    standings = "--standings", after.folder / "leaderboards" / "local" / "leaderboard.json"
    assert problems(new) == problems(new, *standings) == []
    assert "deal_digests are not those of the standings" in problems(old, *standings, status=1)[0]["message"]


def test_a_submission_that_fills_the_disk_leaves_nothing(tmp_path, monkeypatch):
    arena = new_league(tmp_path / "league")
    arena("submit", "greedy")
    league, copy = Folder(arena.folder), shutil.copyfile

    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_the_disk(*files):
        copy(*files)
        monkeypatch.setattr(submitting, "open_league", no_room)
        no_room()

    monkeypatch.setattr(snapshot.shutil, "copyfile", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        submitting.submit(league, Submission(str(bidder(tmp_path / "ada")), trusted=True))
    assert list(league.bots_folder.rglob("*")) == []
