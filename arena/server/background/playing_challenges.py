"""Playing entrants' challenges, between the slices of the league's own play."""

import contextlib
import logging
import secrets
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from arena.bots.sources.entry_files import ready_program
from arena.execution.units import Terms
from arena.league.opening import League
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.server.challenges import BOARDS, require_playable
from arena.store.entries import all_entries
from arena.store.server.challenges import Challenge, ChallengeResult, store_challenge, waiting_challenges
from arena.user_messages.errors import ArenaError
from arena.user_messages.text import one_line

_log = logging.getLogger(__name__)

MOST_SECONDS = 120
"""A challenge ends after this long, with the boards that are finished by then."""

_MOST_TRIES = 3
# With few tables open, slow bots still finish some boards in the time.
_TABLES = 2
_FAILED = (
    "the arena could not play it, so it does not count towards your quota; try again, or tell the organiser"
)


class _StoppedError(Exception):
    pass


class PlayingChallenges:
    def __init__(self, status: StatusFile, slots: Slots, trusted: bool) -> None:
        self._status, self._slots, self._trusted = status, slots, trusted

    def play_next(self, league: League, must_stop: Callable[[], bool]) -> bool:
        """Play the oldest challenge, and return whether there was one."""
        with league.database.reading() as session:
            challenge = next(iter(waiting_challenges(session)), None)
        if not challenge:
            return False
        with league.playing_lock():
            self._status.say(f"Playing a challenge: {challenge.bot} against {challenge.opponent}")
            _store(league, self._played(league, challenge, must_stop))
        return True

    def _played(self, league: League, challenge: Challenge, must_stop: Callable[[], bool]) -> Challenge:
        """The challenge with its result. One that is interrupted begins again later, with new deals."""
        if challenge.tries >= _MOST_TRIES:
            return replace(challenge, status="failed", reason=_FAILED)
        _store(league, begun := replace(challenge, status="playing", tries=challenge.tries + 1))
        score, deadline = MatchScore(), monotonic() + MOST_SECONDS

        def watch(_: object) -> None:
            if monotonic() > deadline or must_stop():
                raise _StoppedError

        try:
            match = self._match(league, challenge)
            jobs = 1 if self._slots.cluster else self._slots.playing_jobs
            with contextlib.closing(match.boards(BOARDS, jobs, watch)) as boards:
                for board in boards:
                    score.add(board)
        except _StoppedError:
            if monotonic() <= deadline:
                return replace(challenge, status="queued")
            begun = replace(
                begun, reason=f"it was stopped after {MOST_SECONDS} seconds, as the bots are slow"
            )
        except (ArenaError, OSError) as error:
            # The error may quote the opponent's build or a path, so only the organiser's log has it.
            _log.warning("warning: challenge %d: %s", challenge.id, one_line(str(error)))
            return replace(begun, status="failed", reason=_FAILED)
        return replace(begun, status="finished", result=_result(score) if score.outcomes.games else None)

    def _match(self, league: League, challenge: Challenge) -> OneOffMatch:
        """The match. Its deals come from a seed that is never stored, and not from the league's secret."""
        with league.database.reading() as session:
            entries = {each.label: each for each in all_entries(session)}
        settings, labels = league.settings, (challenge.bot, challenge.opponent)
        for label in labels:
            require_playable(entries[label], self._trusted)
        return OneOffMatch(
            bots=labels,
            partner=None,
            programs={label: ready_program(league.folder.bots_folder, entries[label]) for label in labels},
            terms=Terms(settings.rules.resolved(), settings.clock.resolved(), settings.sandbox, _TABLES),
            seed=secrets.token_hex(16),
            memory_mb=self._slots.playing_memory_mb,
        )


def _result(score: MatchScore) -> ChallengeResult:
    outcomes, own = score.outcomes, [each.fault for each in score.forfeits if each.side == "a"]
    return ChallengeResult(
        games=outcomes.games,
        wins=outcomes.wins,
        draws=outcomes.draws,
        losses=outcomes.losses,
        win_rate=outcomes.win_rate,
        interval=score.interval,
        faults=len(own),
        opponent_faults=len(score.forfeits) - len(own),
        first_fault=f"it {one_line(own[0].reason)}" if own else None,
    )


def _store(league: League, challenge: Challenge) -> None:
    with league.database.writing() as session:
        store_challenge(session, challenge)
