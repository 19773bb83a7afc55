"""Making the reviews that are queued."""

from collections.abc import Callable
from dataclasses import replace

from arena.documents.document import JsonObject
from arena.league.opening import League
from arena.records.reading import game_from_line
from arena.report.json.review import bot_review_json, review_json, worst_games_json
from arena.report.site.boards import reviews_script
from arena.review.bots import review_bot
from arena.review.games import Progress, review_game
from arena.server.background.between_slices import do_oldest
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.store.server.reviews import REVIEW_QUEUE, Review, review_text


class Reviewing:
    def __init__(self, status: StatusFile, slots: Slots) -> None:
        self._status, self._jobs = status, slots.local_jobs

    def review_next(self, league: League, must_stop: Callable[[], bool]) -> bool:
        """Make the oldest review, and return whether there was one."""
        return do_oldest(league, REVIEW_QUEUE, self._make, must_stop)

    def _make(self, league: League, review: Review, watch: Progress) -> None:
        self._status.say("Reviewing a person's game" if review.is_persons else f"Reviewing {review.subject}")
        with league.database.reading() as session:
            games = list(map(game_from_line, review_text(session, review, "games").splitlines()))
        document: JsonObject
        if review.seats is None:
            of_bot = review_bot(review.subject, games, jobs=self._jobs, progress=watch)
            document, shown = bot_review_json(of_bot), worst_games_json(of_bot)
        else:
            document = review_json(review_game(games[0], review.seats, jobs=self._jobs, progress=watch))
            shown = [document]
        texts = {"document": document.json_text(indent=None), "script": reviews_script(shown)}
        with league.database.writing() as session:
            REVIEW_QUEUE.store(session, replace(review, status="finished"), **texts)
