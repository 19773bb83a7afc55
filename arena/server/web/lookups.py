"""What the pages and the API both look up, with one refusal for each thing that is not there."""

import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import Depends, Path
from pydantic import BaseModel, Field

from arena.analysis.game_filter import GameFilter, first_games
from arena.analysis.league_games import board_with_game, search_games
from arena.analysis.logs import BotLogs, logs_of
from arena.bots.entry import Entry
from arena.league.course.entrant_states import State, account_state
from arena.league.course.lateness import deadline_for
from arena.league.rounds import unfinished_round
from arena.records.label import Label
from arena.records.record import GameRecord, PlayedBoard
from arena.server.challenges import as_it_stands, refusal_of_challenges
from arena.server.own_versions import refusal_of_withdrawal
from arena.server.page_cache import ServedRow
from arena.server.quotas import Quota, quota_of
from arena.server.refusals import RefusedError
from arena.server.uploads import refusal_of_uploads
from arena.server.web.access import require_owner
from arena.server.web.service import Served, Service
from arena.store.database import Reading
from arena.store.entries import all_entries, spelling_of
from arena.store.server.accounts import Account
from arena.store.server.challenges import CHALLENGE_QUEUE, Challenge
from arena.store.server.reviews import REVIEW_QUEUE, Review
from arena.store.server.state import switches
from arena.store.server.uploads import UPLOAD_QUEUE

MOST_GAMES_A_PAGE = 200

ItemId = Annotated[int, Path(ge=1, le=2**31 - 1)]
"""The number of an upload or a challenge."""


class GameQuery(BaseModel):
    """The filters of a search of games. A form sends an unused filter as a blank, so blanks are ignored."""

    bot: str = Field("", description="Games that this bot played: ada, or ada@2.")
    opponent: str = Field("", description="Against this bot.")
    result: Literal["", "win", "draw", "loss"] = Field("", description="For `bot`, or else for either side.")
    fault: bool = Field(False, description="Only games that it forfeited.")
    after: str = Field("", description="The last game of the page before.")
    limit: int = Field(25, ge=1, le=MOST_GAMES_A_PAGE)


@dataclass(frozen=True, slots=True)
class FoundGames:
    games: Sequence[GameRecord]
    wanted: GameFilter
    next_query: str | None


@dataclass(frozen=True, slots=True)
class AccountState:
    """An account's state, its versions, its rank, and what it may do."""

    state: State
    versions: Sequence[Entry]
    row: ServedRow | None
    """The rank and results of the account's version in play, once the standings have them."""
    uploads: Quota
    challenges: Quota
    reviews: Quota
    cannot_upload: str | None
    deadline: datetime | None
    may_withdraw: bool
    cannot_challenge: str | None
    is_paused: bool
    waits_for_round: str | None
    """The unfinished round that began before the version in play came, and so holds up its games."""

    @property
    def in_play(self) -> Entry | None:
        return next((each for each in self.versions[-1:] if not each.retired), None)


async def _few_at_once(service: Served) -> AsyncIterator[None]:
    """Let only a few requests read games at once. More are no quicker, and slow the other pages down."""
    async with service.reading_games:
        yield


FEW_AT_ONCE = Depends(_few_at_once, scope="function")


def find_games(service: Service, query: GameQuery) -> FoundGames:
    bot, opponent = (
        find_entry(service, each).label if each else None for each in (query.bot, query.opponent)
    )
    wanted, after = GameFilter(bot, opponent, None, query.result or None, query.fault), None
    if query.after:
        board, leg = find_board(service, query.after)
        after = board[leg]
    with service.league.database.reading() as session:
        games, more = first_games(search_games(session, wanted, after), query.limit, lambda game: game)
    if not more:
        return FoundGames(games, wanted, None)
    # It names versions, so that an upload does not change the list between two pages.
    same = query.model_copy(update={"bot": bot or "", "opponent": opponent or "", "after": games[-1].id})
    return FoundGames(games, wanted, urlencode(same.model_dump(exclude_defaults=True)))


def find_board(service: Service, game_id: str) -> tuple[PlayedBoard, int]:
    with service.league.database.reading() as session:
        if found := board_with_game(session, game_id):
            return found
    raise RefusedError(HTTPStatus.NOT_FOUND, f"this league has no game '{game_id:.60}'")


def find_entry(service: Service, typed: str) -> Entry:
    """As `_entry`, but `ada` finds `Ada` if there is no `ada`. It is for what anyone may see."""
    name, version = Label.parse(typed.strip())
    with service.league.database.reading() as session:
        return _entry(session, str(Label(spelling_of(session, name), version)))


def find_logs(service: Service, account: Account, typed: str) -> BotLogs:
    require_owner(account, typed)
    with service.league.database.reading() as session:
        return logs_of(session, service.league.folder, _entry(session, typed).label)


def find_challenge(service: Service, account: Account, challenge_id: int) -> Challenge:
    with service.league.database.reading() as session:
        if not (challenge := CHALLENGE_QUEUE.with_id(session, challenge_id)):
            raise RefusedError(HTTPStatus.NOT_FOUND, f"there is no challenge {challenge_id}")
        require_owner(account, challenge.name)
        return as_it_stands(session, challenge)


def find_review(service: Service, review_id: str) -> Review:
    with service.league.database.reading() as session:
        if review := REVIEW_QUEUE.with_id(session, review_id):
            return review
    raise RefusedError(HTTPStatus.NOT_FOUND, "there is no such review")


def find_account_state(session: Reading, service: Service, account: Account) -> AccountState:
    league, now = service.league, time.time()
    # A sign-up that is waiting owns nothing yet.
    names = account.entrant.names if account.is_approved else ()
    by_name = filter(None, (all_entries(session, name) for name in names))
    versions = [each for group in sorted(by_name, key=lambda group: not group[-1].retired) for each in group]
    row = service.standings().by_name.get(versions[-1].name) if versions else None
    is_current = row and versions and row.bot == versions[-1].label and not versions[-1].retired
    refusal = refusal_of_uploads(session, league, account, now)
    no_challenge, begun = refusal_of_challenges(session, league, account, now), unfinished_round(session)
    return AccountState(
        state=account_state(session, account),
        versions=versions,
        row=row if is_current else None,
        uploads=quota_of(session, league, UPLOAD_QUEUE, account.entrant.names, now),
        challenges=quota_of(session, league, CHALLENGE_QUEUE, account.entrant.names, now),
        reviews=quota_of(session, league, REVIEW_QUEUE, account.entrant.names, now),
        cannot_upload=str(refusal) if refusal else None,
        deadline=deadline_for(league.settings, account.entrant.extension),
        may_withdraw=not refusal_of_withdrawal(session, league, account, now),
        cannot_challenge=str(no_challenge) if no_challenge else None,
        is_paused=switches(session).is_paused,
        waits_for_round=begun.name if begun and versions and versions[-1].label not in begun.bots else None,
    )


def _entry(session: Reading, typed: str) -> Entry:
    """The entry that `ada` or `ada@2` names."""
    for entry in reversed(all_entries(session, Label.parse(typed.strip()).name)):
        if typed.strip() in (entry.name, entry.label):
            return entry
    raise RefusedError(HTTPStatus.NOT_FOUND, f"there is no bot named '{typed:.60}'")
