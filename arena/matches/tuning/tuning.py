"""Tuning a bot: short matches between nudged copies of it, and then one that confirms the result."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

from arena.bots.options import Options, written
from arena.bots.program import with_options
from arena.matches.by_hands.estimate import HandsEstimate
from arena.matches.compare import AgainstEstimate, Comparison
from arena.matches.estimates import Estimate
from arena.matches.illegal_moves import with_their_turns_output
from arena.matches.match import OneOffMatch
from arena.matches.score import Forfeit, MatchScore
from arena.matches.tuning.ranges import OptionRange
from arena.matches.tuning.saved import MatchResult, SavedTuning, folder_name
from arena.matches.tuning.spsa import Spsa
from arena.referee.room import usual_hands
from arena.rules.ruleset import stated_rules
from arena.user_messages.errors import InputError, RejectedError
from arena.user_messages.text import one_line

_FEWEST_STEPS, _STEPS_AN_OPTION = 40, 8
_SHARE_TO_CONFIRM = 0.15
_FEWEST_BOARDS = 6
_HANDS_PLAYED_A_HAND_OF_A_GAME = 2.6
_NO_CHANGE = MatchResult.model_construct(gain=0.0, interval=(0.0, 0.0), boards=0, hands=0, forfeits=0)


class Tuning:
    """A tuning in progress. Its `match` has the bot on both sides, with the values that it starts from."""

    def __init__(
        self, match: OneOffMatch, ranges: Sequence[OptionRange], max_hands: int, home: Path, restart: bool
    ) -> None:
        self.match, self.max_hands = match, max_hands
        self.forfeits: list[Forfeit] = []
        """The forfeits of the first match that had any."""
        self.folder = home / folder_name(match.bots[0], _settings(match, ranges))
        fewest = round(_FEWEST_BOARDS * _HANDS_PLAYED_A_HAND_OF_A_GAME * usual_hands(match.terms.rules))
        if max_hands < 2 * fewest:
            raise InputError(f"--max-hands-played must be at least {2 * fewest:,} under these rules")
        steps = max(_FEWEST_STEPS, _STEPS_AN_OPTION * len(ranges))
        hands_a_step = max(fewest, int((1 - _SHARE_TO_CONFIRM) * max_hands / steps))
        self.saved = (not restart and SavedTuning.read(self.folder)) or SavedTuning(
            seed=match.seed, hands_a_step=hands_a_step
        )
        digests = [program.digest for program in match.programs.values()]
        if self.saved.digests not in (None, digests):
            raise InputError(
                f"the files of {' or '.join(match.programs)} have changed since this tuning began; "
                "add --restart to start again, or undo the change to resume"
            )
        self.saved.digests = digests
        self.spsa = Spsa(ranges, self.saved.seed)
        for step in self.saved.steps:
            self.spsa.step(step.gain)

    @property
    def start(self) -> Options:
        return {each.name: each.start for each in self.spsa.ranges}

    @property
    def confirmation(self) -> MatchResult | None:
        return _NO_CHANGE if self.is_unchanged else self.saved.confirmation_by_games

    @property
    def is_unchanged(self) -> bool:
        """Whether the steps are over and have ended at the first values, which leaves nothing to confirm."""
        return self.spsa.steps == self.steps_wanted and self.spsa.best() == self.start

    @property
    def hands_played(self) -> int:
        return sum(each.hands for each in (*self.saved.steps, self.confirmation) if each)

    @property
    def steps_wanted(self) -> int:
        return max(
            1, len(self.saved.steps), int((1 - _SHARE_TO_CONFIRM) * self.max_hands / self.saved.hands_a_step)
        )

    def run(self, jobs: int | None, watch: Callable[[MatchScore], None]) -> Iterator[None]:
        """Play what is left, and yield each time that more is saved. `watch` is called after each board."""
        saved, spsa = self.saved, self.spsa
        while spsa.steps < self.steps_wanted:
            saved.steps.append(step := self._play_step(jobs, watch))
            spsa.step(step.gain)
            saved.confirmation_by_games = None
            saved.write(self.folder)
            yield
        if self.confirmation is None:
            saved.confirmation_by_games = self._confirm(jobs, watch)
            saved.write(self.folder)
            yield

    def _play_step(self, jobs: int | None, watch: Callable[[MatchScore], None]) -> MatchResult:
        """Play two nudged sets of values against each other by hands, for one board at least."""
        estimate = HandsEstimate(self._match_between(self.spsa.next_pair(), f"step {self.spsa.steps}"))
        hands, score = self.saved.hands_a_step, estimate.score
        boards = range(max(1, int(hands / self._hands_a_board())))
        with closing(estimate.match.compared_games(boards, estimate.effort, jobs)) as games:
            for game in games:
                if score.hands_played and score.hands_played + game.hands_at_both_tables > hands:
                    break
                estimate.add(game)
                _require_played(score)
                watch(score)
        if len(score.forfeits) >= 2 * estimate.pairs:
            first = score.forfeits[0]
            raise RejectedError(
                f"every hand was forfeited, so there is nothing to learn: {first.bot} "
                f"{one_line(first.fault.reason)}; mend that, or narrow the ranges",
                first.fault.output,
            )
        estimate.fit()
        return self._result(estimate, estimate.difference.mean, estimate.difference.interval())

    def _confirm(self, jobs: int | None, watch: Callable[[MatchScore], None]) -> MatchResult:
        """Play whole games of the best values against the first, so that the figure rests on no model."""
        match = self._match_between((self.spsa.best(), self.start), f"after {self.spsa.steps}")
        hands = self.max_hands - self.hands_played
        count = max(1, int(hands / self._hands_a_board() * _HANDS_PLAYED_A_HAND_OF_A_GAME / 2))
        games = AgainstEstimate(match) if match.against else Comparison(match)
        score = games.score
        with closing(match.boards(count, jobs)) as boards:
            for board in boards:
                if score.hands_played and score.hands_played + sum(g.hands_played for g in board) > hands:
                    break
                games.add(board)
                _require_played(score)
                watch(score)
        if isinstance(games, AgainstEstimate):
            return self._result(games, games.difference.mean, games.difference.interval())
        low, high = score.interval
        return self._result(games, score.outcomes.win_rate - 0.5, (low - 0.5, high - 0.5))

    def _match_between(self, values: tuple[Options, Options], deals: str) -> OneOffMatch:
        match, bot = self.match, self.match.bots[0]
        one, other = (with_options(bot, match.programs[bot], _as_flags(each)) for each in values)
        others = {label: match.programs[label] for label in (match.partner, match.against) if label}
        programs = others | dict((one, other))
        return replace(match, bots=(one[0], other[0]), programs=programs, seed=f"{self.saved.seed} {deals}")

    def _hands_a_board(self) -> float:
        """About how many hands a board by hands takes, at both tables."""
        if steps := self.saved.steps:
            return sum(each.hands for each in steps) / sum(each.boards for each in steps)
        return _HANDS_PLAYED_A_HAND_OF_A_GAME * usual_hands(self.match.terms.rules)

    def _result(
        self, played: Estimate | Comparison, gain: float, interval: tuple[float, float]
    ) -> MatchResult:
        score = played.score
        self.forfeits = self.forfeits or with_their_turns_output(played.match, score)
        return MatchResult(
            gain=gain,
            interval=interval,
            boards=score.outcomes.boards,
            hands=score.hands_played,
            forfeits=len(score.forfeits),
        )


def _require_played(score: MatchScore) -> None:
    if first := next(iter(score.cut_off.values()), None):
        raise RejectedError(
            f"games were not played, so nothing is learned from this step: {first.bot} "
            f"{one_line(first.fault.reason)}; mend that and give the same command, or narrow the ranges",
            first.fault.output,
        )


def _as_flags(values: Options) -> list[str]:
    return [f"{name}={written(value)}" for name, value in values.items()]


def _settings(match: OneOffMatch, ranges: Sequence[OptionRange]) -> Mapping[str, object]:
    return {
        "ranges": [asdict(each) for each in ranges],
        "options": dict(match.programs[match.bots[0]].options),
        "partner": match.partner,
        "against": match.against,
        "rules": stated_rules(match.terms.rules),
        "seed": None if match.seed_is_random else match.seed,
    }
