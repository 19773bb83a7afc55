"""Playing whatever the league lacks, a slice at a time, for as long as the server runs."""

from contextlib import closing
from time import monotonic

from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.sandbox.engine import engine_if_any
from arena.execution.limits import DEFAULT_TABLES
from arena.league.opening import League
from arena.league.rounds import close_round, unfinished_round
from arena.league.run import RunOptions, play_plan
from arena.league.schedule.run_setup import begin_run
from arena.league.schedule.server_play_order import SLICE_SECONDS, FairShares, TimeSlice
from arena.server.background.between_slices import BetweenSlices
from arena.server.background.playing_challenges import PlayingChallenges
from arena.server.background.reviewing import Reviewing
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.server.live_league import LiveLeague
from arena.store.league_state import league_state
from arena.store.server.state import last_event, read_stamp, switches
from arena.store.server.uploads import UPLOAD_QUEUE
from arena.user_messages.errors import ArenaError, InputError
from arena.user_messages.text import counted

_CLOSED = "The league is closed"
_SECONDS_BEFORE_GIVING_WAY = 15
_SECONDS_BEFORE_GIVING_WAY_ON_A_LADDER = 2
_SECONDS_BEFORE_LOOKING_AGAIN = 30
_LONGEST_SLICE = 2 * SLICE_SECONDS
"""A bot may be slower in play than it was measured to be."""


class Playing:
    def __init__(self, live: LiveLeague, status: StatusFile, slots: Slots, trusted: bool) -> None:
        self._live, self._status, self._slots = live, status, slots
        self._options = RunOptions(
            slots.playing_jobs, DEFAULT_TABLES, cluster=slots.cluster, memory_mb=slots.playing_memory_mb
        )
        self._shares = FairShares()
        self._reviews = Reviewing(status, slots)
        self._requests = BetweenSlices(
            self._reviews.review_next, PlayingChallenges(status, slots, trusted).play_next
        )
        self._has_cleaned_up = False
        self._problem: str | None = None
        self._idle: tuple[object, float] = None, 0.0
        """The state of the league in which there was nothing to play, and when to look again anyway."""

    def step(self) -> bool:
        """Do one slice, challenge or review, and return whether there may be more to do at once."""
        league = self._live.now()
        if reason := self._reason_to_stop(league) or self._reason_to_give_way(league):
            # A closed league's games are still worth studying.
            if reason == _CLOSED and self._reviews.review_next(league, league.is_wanted_by_a_command):
                return True
            self._status.say(reason, self._live.problem)
            self._shares.forget_failures()
            self._idle = None, 0.0
            return False
        with league.database.reading() as session:
            state = read_stamp(session), league.settings
        is_idle = state == self._idle[0] and monotonic() < self._idle[1]
        if self._requests.do_next(league, is_idle, lambda: bool(self._reason_to_stop(league))):
            self._idle = None, 0.0
            return True
        if is_idle:
            return False
        with league.playing_lock():
            if league.is_wanted_by_a_command() or self._play_next(league):
                return True
        self._idle = state, monotonic() + (_SECONDS_BEFORE_LOOKING_AGAIN if self._problem else float("inf"))
        return False

    def _play_next(self, league: League) -> bool:
        if not self._has_cleaned_up:
            remove_leftovers(Owner.of_league(league.folder.path), engine_if_any())
            self._has_cleaned_up = True
        try:
            with league.database.writing() as session:
                round_name = unfinished.name if (unfinished := unfinished_round(session)) else None
                setup = begin_run(session, league.settings, round_name=round_name)
                event = last_event(session)
            time_slice = self._shares.next_slice(league.database, setup, self._jobs(), monotonic())
            if round_name and not time_slice and not self._shares.failed_matches:
                self._status.say(f"Closing round {round_name}")
                close_round(league, round_name)
                return True
        except InputError as error:
            self._problem = str(error)
            self._status.say("Waiting", self._problem)
            return False
        if time_slice:
            of_round = f" in round {round_name}" if round_name else ""
            self._status.say(f"Playing {', '.join(time_slice.plan.entries)}{of_round}", self._problem)
            self._play(league, time_slice, event)
        elif failed := self._shares.failed_matches:
            self._problem = self._problem or "some matches failed"
            self._status.say(f"Waiting to try {counted(failed, 'match', 'matches')} again", self._problem)
        else:
            self._problem = None
            self._status.say("Every game is played")
        return time_slice is not None

    def _play(self, league: League, time_slice: TimeSlice, event: int) -> None:
        started, stored = monotonic(), 0
        patience = (
            _SECONDS_BEFORE_GIVING_WAY_ON_A_LADDER
            if league.settings.is_ladder
            else _SECONDS_BEFORE_GIVING_WAY
        )
        try:
            with closing(play_plan(league, time_slice.plan, self._options)) as arriving:
                for results in arriving:
                    stored += len(results.played)
                    # However slow its bots are, a slice gets something done before it gives way.
                    seconds = monotonic() - started if stored else 0.0
                    may_give_way = seconds > patience and not time_slice.is_first
                    if (
                        self._reason_to_stop(league)
                        or seconds > _LONGEST_SLICE
                        or (may_give_way and self._is_overtaken(league, event))
                    ):
                        return
            self._shares.succeeded(time_slice)
            self._problem = self._problem if self._shares.failed_matches else None
        except ArenaError as error:
            self._shares.failed(time_slice, monotonic())
            self._problem = f"cannot play {', '.join(time_slice.plan.entries)}: {error}"
            self._status.say("Waiting", self._problem)
        finally:
            self._shares.charge(time_slice, monotonic() - started)

    def _reason_to_stop(self, league: League) -> str | None:
        with league.database.reading() as session:
            if league_state(session).revealed:
                return _CLOSED
            if switches(session).is_paused:
                return "Paused"
        if league.is_wanted_by_a_command():
            return "Waiting for a command, such as run-league, to end"
        return "Waiting" if self._live.problem else None

    def _reason_to_give_way(self, league: League) -> str | None:
        if not self._slots.take_turns:
            return None
        with league.database.reading() as session:
            return "Waiting for uploads to be checked" if UPLOAD_QUEUE.waiting(session) else None

    def _is_overtaken(self, league: League, event: int) -> bool:
        """Whether the entries have changed since the slice was planned, or an upload needs its slot."""
        with league.database.reading() as session:
            return last_event(session) != event or bool(self._reason_to_give_way(league))

    def _jobs(self) -> int:
        if not self._slots.cluster:
            return self._slots.playing_jobs
        from arena.execution import cluster

        with cluster.connected(self._slots.cluster) as client:
            return cluster.threads(client)
