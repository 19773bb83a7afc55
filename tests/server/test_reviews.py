"""A served league's reviews: whose they are, the quota, and the queue."""

from contextlib import contextmanager
from dataclasses import replace
from http import HTTPStatus

import pytest
from filelock import Timeout

from arena.analysis.game_filter import GameFilter
from arena.analysis.league_games import search_games
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.rules.ruleset import CLASSIC
from arena.server import accounts, reviews
from arena.server.background.between_slices import BetweenSlices, do_oldest
from arena.server.background.reviewing import Reviewing
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.server.refusals import RefusedError
from arena.server.reviews import accept_persons_review, accept_review
from arena.store.server.reviews import REVIEW_QUEUE
from arena.user_messages.errors import InputError
from tests.support.filled_league import fill_league
from tests.support.playouts import random_record
from tests.support.server import served
from tests.support.waiting import eventually

ONE_HAND = CLASSIC.adjusted(max_hands=1)


def short_game(seed):
    return random_record(ONE_HAND, seed, forfeit_if=lambda hand: hand.bids.count(None) == 1)


def fill(path, **changes):
    fill_league(
        path, ["ada", "bob", "cy"], 1, {"rules.max_hands": 1, "boards": 1, **changes}, published=False
    )


@contextmanager
def league_with(path, a_day):
    fill(path, **{"server.reviews_a_day": a_day})
    with open_league(Folder(path)) as league:
        yield league, accounts.invite(league, "ada").account


def games(league, bot, opponent):
    with league.database.reading() as session:
        return [game.id for game in search_games(session, GameFilter(bot, opponent))]


def refusal(accept, *arguments):
    with pytest.raises(RefusedError) as refused:
        accept(*arguments)
    return refused.value.status


def finish_all(league):
    with league.database.writing() as session:
        for review in REVIEW_QUEUE.waiting(session):
            REVIEW_QUEUE.store(session, replace(review, status="finished"))


def test_only_ones_own_play_is_reviewed_within_a_quota_and_asking_again_is_free(tmp_path):
    with league_with(tmp_path, a_day=4) as (league, ada):
        for not_hers in ("bob", games(league, "bob@1", "cy@1")[0]):
            assert refusal(accept_review, league, ada, not_hers) == HTTPStatus.FORBIDDEN
        assert refusal(accept_review, league, ada, "0-0-0") == HTTPStatus.NOT_FOUND

        hers = games(league, "ada@1", "bob@1") + games(league, "ada@1", "cy@1")
        first, second, whole = (accept_review(league, ada, each) for each in (*hers[:2], "Ada"))
        assert (first.seats, second.seats, whole.seats, whole.subject) == ([0, 2], [1, 3], None, "ada@1")
        assert refusal(accept_review, league, ada, hers[2]) == HTTPStatus.CONFLICT
        finish_all(league)
        accept_review(league, ada, hers[2])
        assert refusal(accept_review, league, ada, hers[3]) == HTTPStatus.TOO_MANY_REQUESTS
        assert accept_review(league, ada, hers[0]).id == first.id


def test_people_share_a_part_of_the_queue_and_their_old_reviews_are_forgotten(tmp_path, monkeypatch):
    with league_with(tmp_path, a_day=1) as (league, ada):
        first, *_ = (accept_persons_review(league, f"person {n}", short_game(n), 0) for n in range(10))
        assert (
            refusal(accept_persons_review, league, "another", short_game(0), 0)
            == HTTPStatus.TOO_MANY_REQUESTS
        )
        adas = accept_review(league, ada, "ada")
        with pytest.raises(InputError, match="101 hands, and a server reviews at most 100"):
            accept_persons_review(league, "slow", random_record(CLASSIC.adjusted(max_hands=101), 0), 0)

        finish_all(league)
        monkeypatch.setattr(reviews.time, "time", lambda: adas.received + 31 * 86_400)
        accept_persons_review(league, "person 0", short_game(1), 0)
        with league.database.reading() as session:
            assert (
                REVIEW_QUEUE.with_id(session, first.id),
                REVIEW_QUEUE.with_id(session, adas.id).subject,
            ) == (
                None,
                "ada@1",
            )


def test_reviews_and_challenges_take_turns():
    done = []
    between = BetweenSlices(
        *(lambda *_, name=name: done.append(name) is None for name in ("review", "challenge"))
    )
    assert [between.do_next(None, True, None) for _ in range(3)] == [True] * 3
    assert done == ["challenge", "review", "challenge"]


def test_a_review_waits_again_when_play_must_stop_and_fails_after_three_crashes(tmp_path):
    def after_reviewing():
        assert Reviewing(StatusFile(league.folder, "playing"), Slots(1, 1000, False)).review_next(
            league, lambda: True
        )
        with league.database.reading() as session:
            return REVIEW_QUEUE.with_id(session, review.id)

    with league_with(tmp_path, a_day=1) as (league, _):
        review = accept_persons_review(league, "me", short_game(0), 1)
        assert after_reviewing() == review
        with league.database.writing() as session:
            REVIEW_QUEUE.store(session, replace(review, status="reviewing", tries=3))
        assert after_reviewing().status == "failed"
        assert accept_persons_review(league, "me", short_game(0), 1).id != review.id


def test_no_upload_is_checked_beside_a_review_where_play_and_uploads_take_turns(tmp_path):
    def review(league, queued, watch):
        with pytest.raises(Timeout):
            league.playing_lock().acquire(blocking=False)
        reviewed.append(queued.id)

    reviewed = []
    with league_with(tmp_path, a_day=1) as (league, _):
        queued = accept_persons_review(league, "me", short_game(0), 1)
        do_oldest(league, REVIEW_QUEUE, review, lambda: False)
    assert reviewed == [queued.id]


@pytest.mark.slow
def test_a_review_that_was_queued_before_a_restart_is_made_and_shown_to_its_owner_alone(arena):
    with league_with(arena.folder, a_day=2) as (league, account):
        game = games(league, "ada@1", "bob@1")[0]
        queued, persons = (
            accept_review(league, account, game),
            accept_persons_review(league, "me", short_game(0), 1),
        )
    with served(arena, "--trusted", "--jobs", 1) as server:
        ada, bob, stranger = server.entrant("ada"), server.entrant("bob", signed_in=False), server.stranger()
        accepted = ada.post("/api/v1/reviews", json={"subject": game})
        assert (accepted.status_code, accepted.json()["id"]) == (202, queued.id)
        result = eventually(lambda: ada.get(accepted.headers["location"]).json()["result"])
        assert (result["id"], {each["seat"] for each in result["decisions"]}) == (game, {0, 2})
        assert f'"loss":{result["decisions"][0]["loss"]}' in ada.get(f"/reviews/{queued.id}/games.js").text
        assert bob.get(accepted.headers["location"]).status_code == 403
        eventually(lambda: stranger.get(f"/reviews/{persons.id}/games.js").status_code == 200)

        page = ada.fill("/me/reviews", subject="ada").headers["location"]
        assert "Review of ada@1" in ada.get(page).text
        assert page in ada.get("/me").text
        assert "You have 0 of 2 left" in ada.get("/me").text
        eventually(lambda: "Loss a hand" in ada.get(page).text)
