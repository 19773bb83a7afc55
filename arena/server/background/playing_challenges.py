"""Playing entrants' challenges, between the slices of the league's own play."""

import secrets
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from time import monotonic

from arena.bots.sources.entry_files import ready_program
from arena.documents.server import ChallengeScore
from arena.execution.units import Terms
from arena.league.opening import League
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.server.background.between_slices import StoppedError, do_oldest
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.server.challenges import BOARDS, require_playable
from arena.store.entries import all_entries
from arena.store.server.challenges import CHALLENGE_QUEUE, Challenge
from arena.user_messages.text import one_line

MOST_SECONDS = 120
"""A challenge ends after this long, with the boards that are finished by then."""

# With few tables open, slow bots still finish some boards in the time.
_TABLES = 2


class PlayingChallenges:
    def __init__(self, status: StatusFile, slots: Slots, trusted: bool) -> None:
        self._status, self._slots, self._trusted = status, slots, trusted

    def play_next(self, league: League, must_stop: Callable[[], bool]) -> bool:
        """Play the oldest challenge, and return whether there was one."""
        return do_oldest(league, CHALLENGE_QUEUE, self._play, must_stop)

    def _play(self, league: League, challenge: Challenge, watch: Callable[[object], None]) -> None:
        """One that is interrupted begins again later, with new deals."""
        score, reason, deadline = MatchScore(), None, monotonic() + MOST_SECONDS

        def watch_with_deadline(progress: object) -> None:
            if monotonic() > deadline:
                raise StoppedError
            watch(progress)

        self._status.say(f"Playing a challenge: {challenge.bot} against {challenge.opponent}")
        match = self._match(league, challenge)
        try:
            with closing(match.boards(BOARDS, self._slots.local_jobs, watch_with_deadline)) as boards:
                for board in boards:
                    score.add(board)
        except StoppedError:
            if monotonic() <= deadline:
                raise
            reason = f"it was stopped after {MOST_SECONDS} seconds, as the bots are slow"
        result = dict(_result(score)) if score.outcomes.games else None
        with league.database.writing() as session:
            CHALLENGE_QUEUE.store(
                session, replace(challenge, status="finished", reason=reason, result=result)
            )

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


def _result(score: MatchScore) -> ChallengeScore:
    own = [each.fault for each in score.forfeits if each.side == "a"]
    return ChallengeScore.of(
        score.outcomes,
        interval=score.interval,
        faults=len(own),
        opponent_faults=len(score.forfeits) - len(own),
        first_fault=f"it {one_line(own[0].reason)}" if own else None,
    )
