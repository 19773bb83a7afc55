"""Reviews for `arena play --web`, which has no league to queue them in. They are made one at a time."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field

from arena.execution.cores import all_cores
from arena.report.json.review import review_json
from arena.report.site.review_page import review_files
from arena.review.games import review_game
from arena.server.play.saved_games import SavedGame


@dataclass(slots=True)
class OwnReview:
    share_done: float = 0.0
    files: Future[dict[str, str]] = field(default_factory=Future)
    """The viewer's, by their paths."""

    def advance(self, share: float) -> None:
        self.share_done += share


class OwnReviews:
    def __init__(self) -> None:
        self._by_game: dict[str, OwnReview] = {}
        self._one_at_a_time = threading.Lock()

    def of(self, game: SavedGame) -> OwnReview:
        """The review of a finished game. It is begun when it is first asked for."""
        if (review := self._by_game.setdefault(game.id, new := OwnReview())) is new:
            threading.Thread(target=self._make, args=(game, review), daemon=True).start()
        return review

    def forget(self, game: SavedGame) -> None:
        self._by_game.pop(game.id, None)

    def _make(self, game: SavedGame, review: OwnReview) -> None:
        with self._one_at_a_time:
            try:
                made = review_game(
                    game.table().record(), [game.seat], jobs=all_cores(), progress=review.advance
                )
                review.files.set_result(review_files(review_json(made)))
            except Exception as error:
                review.files.set_exception(error)
