"""Challenges: short matches that are never rated."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from arena.bots.sources.reference import reference_entry
from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.server import accounts
from arena.server.background import between_slices, playing_challenges
from arena.server.background.playing_challenges import PlayingChallenges
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.server.challenges import accept_challenge
from arena.server.refusals import RefusedError
from arena.store.entries import add_entry
from arena.store.server.challenges import CHALLENGE_QUEUE, add_challenge
from arena.user_messages.errors import InputError
from tests.support.filled_league import fill_league
from tests.support.server import served
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually


@pytest.mark.slow
def test_a_challenge_outlasts_a_restart_is_never_rated_and_tells_nothing_of_the_opponent(arena, tmp_path):
    def forfeits(name, bid):
        mistake = f"if os.path.exists({str(tmp_path / 'go')!r}) and 'bid' in turn: return {{'bid': {bid}}}"
        return stdio_bot(tmp_path / name, before_move=mistake)

    with served(arena, "--trusted", "--jobs", 1, boards=1, server__challenges_a_day=1) as server:
        boss = server.entrant("boss", organiser=True)
        ada, bob = server.entrant("ada"), server.entrant("bob", signed_in=False)
        assert "needs a bot in play" in ada.post("/api/v1/challenges", json={"opponent": "bob"}).text
        ada.submit(forfeits("ada", 77))
        bob.submit(forfeits("bob", 88))
        assert ada.submit(tmp_path / "ada", "again.zip")["bot"] == "ada@1"
        assert ada.get("/api/v1/me").json()["uploads_left"] == 19
        table = server.finished("ada@1", "bob@1")

        boss.fill("/organiser/pause", paused="yes")
        (tmp_path / "go").touch()
        accepted = ada.post("/api/v1/challenges", json={"opponent": "Bob"})
        assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
        assert "has paused play" in ada.get("/me").text
        server.kill()
        server.start()
        boss.fill("/organiser/pause", paused="no")
        result = eventually(lambda: ada.get(accepted.headers["location"]).json()["result"])

        # Whoever bids first forfeits, and that is each side once on a board.
        assert [result[key] for key in ("games", "wins", "faults", "opponent_faults")] == [20, 10, 10, 10]
        page = ada.get("/me").text
        assert "Won 10, drew 0, lost 10" in page
        assert ("bid 77" in page, "bid 88" in page + str(result)) == (True, False)
        assert bob.get(accepted.headers["location"]).status_code == 403
        assert ada.post("/api/v1/challenges", data={"opponent": "bob"}).status_code == 429
        assert ada.get("/api/v1/leaderboard").json() == table
        assert len(arena.games()) == 2


@contextmanager
def with_no_files(path):
    """Its bots were entered with no sandbox, and Bob has two versions. None of them has files."""
    fill_league(path, ["ada", "bob", "bob", "cy"], 1, {"rules.max_hands": 1}, published=False)
    with open_league(Folder(path)) as league:
        yield league, *(accounts.invite(league, name).account for name in ("ada", "bob", "cy"))


def player(league, trusted=True):
    return PlayingChallenges(StatusFile(league.folder, "playing"), Slots(1, 1000, False), trusted)


def test_only_a_bot_in_play_or_ones_own_is_challenged_and_a_sandboxed_server_runs_none_outside_it(tmp_path):
    with with_no_files(tmp_path) as (league, ada, bob, _):
        with pytest.raises(RefusedError, match="no bot named 'bob@1' is in play"):
            accept_challenge(league, ada, "bob@1", is_trusted=True)
        with pytest.raises(InputError, match="no sandbox"):
            accept_challenge(league, ada, "bob", is_trusted=False)
        challenge = accept_challenge(league, bob, "bob@1", is_trusted=True)
        with pytest.raises(RefusedError, match="when your last has its result"):
            accept_challenge(league, bob, "ada", is_trusted=True)

        assert player(league, trusted=False).play_next(league, lambda: False)
        with league.database.reading() as session:
            failed = CHALLENGE_QUEUE.with_id(session, challenge.id)
        assert failed.status == "failed"
        one_a_day = league.settings.server.model_copy(update={"challenges_a_day": 1})
        strict = replace(league, settings=league.settings.model_copy(update={"server": one_a_day}))
        assert accept_challenge(strict, bob, "ada", is_trusted=True).status == "queued"


def test_a_busy_league_gets_four_seconds_for_each_of_a_challenge_and_an_idle_one_none(tmp_path, monkeypatch):
    clock = [1000.0]

    def a_minute_long(self, league, challenge, watch):
        clock[0] += 60
        with league.database.writing() as session:
            CHALLENGE_QUEUE.store(session, replace(challenge, status="finished"))

    def plays_after(seconds, is_idle=False):
        clock[0] += seconds
        return playing.do_next(league, is_idle, lambda: False)

    monkeypatch.setattr(between_slices, "monotonic", lambda: clock[0])
    monkeypatch.setattr(PlayingChallenges, "_play", a_minute_long)
    with with_no_files(tmp_path) as (league, ada, bob, cy):
        for account, opponent in (ada, "bob"), (bob, "cy"), (cy, "ada"):
            accept_challenge(league, account, opponent, is_trusted=True)
        playing = between_slices.BetweenSlices(player(league).play_next)
        assert [plays_after(0, is_idle=True), plays_after(239), plays_after(1)] == [True, False, True]
        assert [plays_after(0), plays_after(0, is_idle=True)] == [False, True]
        with league.database.reading() as session:
            assert CHALLENGE_QUEUE.waiting(session) == []


@pytest.mark.slow
def test_a_challenge_waits_again_when_play_must_stop_and_ends_when_its_time_is_up(tmp_path, monkeypatch):
    def after_playing(must_stop):
        assert player(league).play_next(league, lambda: must_stop)
        with league.database.reading() as session:
            return CHALLENGE_QUEUE.with_id(session, challenge.id)

    init_league(Folder(tmp_path), {"reference_bots": False})
    with open_league(Folder(tmp_path)) as league:
        with league.database.writing() as session:
            bots = [reference_entry(name, name) for name in ("random", "greedy")]
            for bot in bots:
                add_entry(session, bot)
            challenge = add_challenge(session, "random", bots[0].label, bots[1].label, 0.0)
        assert after_playing(must_stop=True) == challenge
        monkeypatch.setattr(playing_challenges, "MOST_SECONDS", 0)
        ended = after_playing(must_stop=False)
    assert (ended.status, ended.result, "stopped after" in ended.reason) == ("finished", None, True)
