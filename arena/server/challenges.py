"""Taking an entrant's challenge into the queue."""

import time
from dataclasses import replace
from http import HTTPStatus

from arena.bots.entry import Entry
from arena.league.course.entrant_states import MEANINGS, read_states
from arena.league.opening import League
from arena.server.quotas import quota_of
from arena.server.refusals import RefusedError
from arena.store.database import Reading
from arena.store.entrants import Entrant
from arena.store.entries import entries_of, playing_entries
from arena.store.league_state import league_state
from arena.store.server.accounts import Account
from arena.store.server.challenges import CHALLENGE_QUEUE, Challenge, add_challenge
from arena.user_messages.errors import InputError

BOARDS = 10


def accept_challenge(league: League, account: Account, typed: str, is_trusted: bool) -> Challenge:
    """Queue a match between the account's version in play and `typed`, which is `bob` or `bob@2`."""
    if not typed.strip():
        raise InputError("name the bot to challenge, in the field `opponent`")
    entrant, now = account.entrant, time.time()
    with league.database.writing() as session:
        if refusal := refusal_of_challenges(session, league, account, now):
            raise refusal
        bot = read_states(session, entrant).entry_of(entrant)
        assert bot
        opponent = _opponent(session, entrant, typed.strip())
        if opponent == bot:
            raise InputError(f"{bot.label} is your version in play; name another bot, or an earlier version")
        for entry in (bot, opponent):
            require_playable(entry, is_trusted)
        return add_challenge(session, bot.name, bot.label, opponent.label, now)


def refusal_of_challenges(
    session: Reading, league: League, account: Account, now: float
) -> RefusedError | None:
    """Why this account may make no challenge now, or `None` if it may."""
    entrant = account.entrant
    quota = quota_of(session, league, CHALLENGE_QUEUE, entrant.names, now)
    if not quota.a_day or league_state(session).revealed:
        return RefusedError(HTTPStatus.FORBIDDEN, "this league takes no challenges")
    if (state := read_states(session, entrant).state_of(entrant, account)) != "playing":
        return RefusedError(HTTPStatus.FORBIDDEN, f"a challenge needs a bot in play. {MEANINGS[state]}")
    if quota.refusal:
        return quota.refusal
    if any(each.is_waiting for each in CHALLENGE_QUEUE.latest(session, entrant.names, 1)):
        return RefusedError(
            HTTPStatus.CONFLICT, "you can make another challenge when your last has its result"
        )
    return None


def require_playable(entry: Entry, is_trusted: bool) -> None:
    """Refuse a bot whose files are gone, or that would run outside the sandbox of a server that has one."""
    entry.require_files()
    if entry.kind == "trusted" and not is_trusted:
        raise InputError(f"{entry.label} was entered with no sandbox, so it cannot play a challenge")


def as_it_stands(session: Reading, challenge: Challenge) -> Challenge:
    """The challenge as its owner should see it. A closed league plays nothing more."""
    if challenge.is_waiting and league_state(session).revealed:
        return replace(challenge, status="failed", reason="the league closed before it was played")
    return challenge


def _opponent(session: Reading, entrant: Entrant, typed: str) -> Entry:
    """A bot in play, or one of the entrant's own versions. A rival's earlier work is not to be played."""
    for entry in (*playing_entries(session).values(), *entries_of(session, entrant)):
        if typed.lower() in (entry.name.lower(), entry.label.lower()):
            return entry
    raise RefusedError(
        HTTPStatus.NOT_FOUND,
        f"no bot named '{typed:.60}' is in play; name one from the standings, or an earlier version of yours",
    )
