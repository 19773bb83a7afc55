"""Taking a request for a review into the queue."""

import hashlib
import secrets
import time
from collections.abc import Collection, Sequence
from http import HTTPStatus
from itertools import accumulate

from arena.analysis.league_games import board_with_game, sample_of_games
from arena.league.opening import League
from arena.records.json_lines import game_line
from arena.records.record import GameRecord, read_game_id
from arena.review.bots import DEFAULT_GAMES
from arena.review.verdicts import JUDGE
from arena.rules.seats import SEATS
from arena.server.quotas import DAY, quota_of
from arena.server.refusals import RefusedError
from arena.store.database import Reading
from arena.store.entrants import Entrant
from arena.store.entries import entries_of
from arena.store.server.accounts import Account
from arena.store.server.reviews import (
    REVIEW_QUEUE,
    Review,
    forget_persons_reviews,
    same_review,
)
from arena.user_messages.errors import InputError

MOST_HANDS_OF_A_GAME, MOST_HANDS_OF_A_BOT = 100, 300
MOST_WAITING_EACH = 3
MOST_WAITING_OF_PEOPLE = 10
"""People need no account, so they share this much of the queue."""
DAYS_A_PERSONS_IS_KEPT = 30


def accept_review(league: League, account: Account, typed: str) -> Review:
    """Queue a review of the account's own bot: in the game with this id, or as `ada` or `ada@2`."""
    if not (typed := typed.strip()):
        raise InputError("name what to review: the id of one of your games, or a version of your bot")
    if not account.is_approved:
        raise RefusedError(HTTPStatus.FORBIDDEN, "your account is waiting for the organiser's approval")
    with league.database.reading() as session:
        subject, seats, games = _own_work(session, account.entrant, typed)
    return _accept(league, account.entrant.names, False, subject, seats, games)


def accept_persons_review(league: League, asker: str, game: GameRecord, seat: int) -> Review:
    """Queue a review of a person's seat. `asker` is whoever's quota it uses: an account or an address."""
    # No bot's name has a space in it, and no address is stored.
    mark = f"person {hashlib.sha256(asker.encode(errors='replace')).hexdigest()[:16]}"
    return _accept(league, [mark], True, game.id, [seat], [game])


def _own_work(
    session: Reading, entrant: Entrant, typed: str
) -> tuple[str, list[int] | None, list[GameRecord]]:
    """The subject, the seats and the games of a review. A rival's play is never reviewed."""
    own = entries_of(session, entrant)
    for entry in reversed(own):
        if typed.lower() in (entry.name.lower(), entry.label.lower()):
            games = sample_of_games(session, entry.label, DEFAULT_GAMES)
            hands = accumulate(game.hands_played for game in games)
            return entry.label, None, games[: max(1, sum(total <= MOST_HANDS_OF_A_BOT for total in hands))]
    if not read_game_id(typed.lower()):
        reason = f"'{typed:.60}' is neither a version of your bot nor a game's id; only your own are reviewed"
        raise RefusedError(HTTPStatus.FORBIDDEN, reason)
    if not (found := board_with_game(session, typed.lower())):
        raise RefusedError(HTTPStatus.NOT_FOUND, f"this league has no game '{typed:.60}'")
    game, labels = found[0][found[1]], {entry.label for entry in own}
    if seats := [seat for seat in SEATS if game.players[seat] in labels]:
        return game.id, seats, [game]
    raise RefusedError(HTTPStatus.FORBIDDEN, "your bot did not play that game; only your own are reviewed")


def _accept(
    league: League,
    askers: Sequence[str],
    is_persons: bool,
    subject: str,
    seats: list[int] | None,
    games: Sequence[GameRecord],
) -> Review:
    """Queue the review under the last of these names. Asking again is free, and gives the first."""
    most = MOST_HANDS_OF_A_GAME if seats else MOST_HANDS_OF_A_BOT
    if (hands := games[0].hands_played) > most:
        raise InputError(f"game {games[0].id} has {hands:,} hands, and a server reviews at most {most}")
    lines, now = "".join(map(game_line, games)), time.time()
    digest = hashlib.sha256(f"{JUDGE} {subject} {seats} {lines}".encode()).hexdigest()
    with league.database.writing() as session:
        if earlier := same_review(session, askers, digest):
            return earlier
        if refusal := quota_of(session, league, REVIEW_QUEUE, askers, now).refusal:
            raise refusal
        _require_room(REVIEW_QUEUE.waiting(session), askers, is_persons)
        forget_persons_reviews(session, now - DAYS_A_PERSONS_IS_KEPT * DAY)
        review = Review(secrets.token_hex(12), askers[-1], is_persons, subject, seats, digest, now)
        REVIEW_QUEUE.store(session, review, games=lines)
    return review


def _require_room(queue: Sequence[Review], askers: Collection[str], is_persons: bool) -> None:
    if sum(each.asker in askers for each in queue) >= MOST_WAITING_EACH:
        reason = f"you have {MOST_WAITING_EACH} reviews waiting; ask again when one of them is finished"
        raise RefusedError(HTTPStatus.CONFLICT, reason)
    if is_persons and sum(each.is_persons for each in queue) >= MOST_WAITING_OF_PEOPLE:
        reason = (
            f"{MOST_WAITING_OF_PEOPLE} people's games are waiting for a review; ask again in a few minutes"
        )
        raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason, 120)
