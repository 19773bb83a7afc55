"""Making the reviews that are queued."""

import logging
from collections.abc import Callable
from dataclasses import replace

from arena.documents.document import JsonObject
from arena.league.opening import League
from arena.records.reading import game_from_line
from arena.report.json.review import bot_review_json, review_json, worst_games_json
from arena.report.site.boards import reviews_script
from arena.review.bots import review_bot
from arena.review.games import Progress, review_game
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.store.server.reviews import Review, review_text, store_review, waiting_reviews
from arena.user_messages.errors import ArenaError
from arena.user_messages.text import one_line

_log = logging.getLogger(__name__)

_MOST_TRIES = 3
_FAILED = (
    "the arena could not make it, so it does not count towards your quota; try again, or tell the organiser"
)


class _StoppedError(Exception):
    pass


class Reviewing:
    def __init__(self, status: StatusFile, slots: Slots) -> None:
        self._status, self._jobs = status, 1 if slots.cluster else slots.playing_jobs

    def review_next(self, league: League, must_stop: Callable[[], bool]) -> bool:
        """Make the oldest review, and return whether there was one. One that is stopped begins again."""
        with league.database.reading() as session:
            if not (review := next(iter(waiting_reviews(session)), None)):
                return False
            games = review_text(session, review, "games")
        failed = replace(review, status="failed", reason=_FAILED)
        if review.tries >= _MOST_TRIES:
            _store(league, failed)
            return True

        def watch(_: float) -> None:
            if must_stop():
                raise _StoppedError

        self._status.say("Reviewing a person's game" if review.is_persons else f"Reviewing {review.subject}")
        _store(league, replace(review, status="reviewing", tries=review.tries + 1))
        try:
            document, script = self._made(review, games, watch)
            _store(league, replace(review, status="finished"), document.json_text(indent=None), script)
        except _StoppedError:
            _store(league, replace(review, status="queued"))
        except (ArenaError, OSError) as error:
            _log.warning("warning: the review of %s: %s", review.subject, one_line(str(error)))
            _store(league, failed)
        return True

    def _made(self, review: Review, lines: str, watch: Progress) -> tuple[JsonObject, str]:
        """The review's document, and the viewer's script."""
        games = list(map(game_from_line, lines.splitlines()))
        if review.seats is None:
            of_bot = review_bot(review.subject, games, jobs=self._jobs, progress=watch)
            return bot_review_json(of_bot), reviews_script(worst_games_json(of_bot))
        of_game = review_json(review_game(games[0], review.seats, jobs=self._jobs, progress=watch))
        return of_game, reviews_script([of_game])


def _store(league: League, review: Review, document: str = "", script: str = "") -> None:
    with league.database.writing() as session:
        store_review(session, review, document, script)
