"""Tuning a bot: short matches between nudged copies of it, and then one that confirms the result."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

from arena.bots.options import Options, written
from arena.bots.program import options_of, with_options
from arena.errors import InputError, RejectedError
from arena.matches.by_hands.estimate import HandsEstimate
from arena.matches.match import OneOffMatch
from arena.matches.score import Forfeit, MatchScore
from arena.matches.tuning.ranges import OptionRange
from arena.matches.tuning.saved import Played, Saved, folder_name
from arena.matches.tuning.spsa import Spsa
from arena.referee.room import usual_hands
from arena.rules.ruleset import stated_rules
from arena.text import one_line

_FEWEST_STEPS, _STEPS_AN_OPTION = 40, 8
_SHARE_TO_CONFIRM = 0.15
_FEWEST_BOARDS = 6
_HANDS_PLAYED_A_HAND_OF_A_GAME = 2.6


class Tuning:
    """`match` has the bot on both sides, with the values that it starts from."""

    def __init__(
        self, match: OneOffMatch, ranges: Sequence[OptionRange], max_hands: int, home: Path, restart: bool
    ) -> None:
        self.match, self.max_hands = match, max_hands
        self.forfeits: list[Forfeit] = []
        """Those of the first match that had any."""
        self.folder = home / folder_name(match.bots[0], _settings(match, ranges))
        self._hands_a_board = _HANDS_PLAYED_A_HAND_OF_A_GAME * usual_hands(match.terms.rules)
        fewest = round(_FEWEST_BOARDS * self._hands_a_board)
        if max_hands < 2 * fewest:
            raise InputError(f"--max-hands-played must be at least {2 * fewest:,} under these rules")
        steps = max(_FEWEST_STEPS, _STEPS_AN_OPTION * len(ranges))
        hands_a_step = max(fewest, int((1 - _SHARE_TO_CONFIRM) * max_hands / steps))
        self.saved = (not restart and Saved.read(self.folder)) or Saved(
            seed=match.seed, hands_a_step=hands_a_step
        )
        self.spsa = Spsa(ranges, self.saved.seed)
        for step in self.saved.steps:
            self.spsa.step(step.gain)

    @property
    def start(self) -> Options:
        return {each.name: each.start for each in self.spsa.ranges}

    @property
    def hands_played(self) -> int:
        return sum(each.hands for each in (*self.saved.steps, self.saved.confirmation) if each)

    @property
    def steps_wanted(self) -> int:
        return max(
            1, len(self.saved.steps), int((1 - _SHARE_TO_CONFIRM) * self.max_hands / self.saved.hands_a_step)
        )

    def run(self, jobs: int | None, watch: Callable[[HandsEstimate], None]) -> Iterator[None]:
        """Play what is left, and yield each time that more is saved. `watch` is called after each board."""
        saved, spsa = self.saved, self.spsa
        while spsa.steps < self.steps_wanted:
            played = self._play(spsa.next_pair(), f"step {spsa.steps}", saved.hands_a_step, jobs, watch)
            spsa.step(played.gain)
            saved.steps.append(played)
            saved.confirmation = None
            saved.write(self.folder)
            yield
        if saved.confirmation is None:
            hands = max(1, self.max_hands - self.hands_played)
            saved.confirmation = self._play(
                (spsa.best(), self.start), f"after {spsa.steps}", hands, jobs, watch
            )
            saved.write(self.folder)
            yield

    def _play(
        self,
        values: tuple[Options, Options],
        deals: str,
        hands: int,
        jobs: int | None,
        watch: Callable[[HandsEstimate], None],
    ) -> Played:
        """Play the two sets of values against each other, for one board at least and these hands at most."""
        bot = self.match.bots[0]
        one, other = (with_options(bot, self.match.programs[bot], _as_flags(each)) for each in values)
        others = {
            label: self.match.programs[label] for label in (self.match.partner, self.match.against) if label
        }
        programs = others | dict((one, other))
        estimate = HandsEstimate(
            replace(self.match, bots=(one[0], other[0]), programs=programs, seed=f"{self.saved.seed} {deals}")
        )
        if steps := self.saved.steps:
            self._hands_a_board = sum(each.hands for each in steps) / sum(each.boards for each in steps)
        boards, score = range(max(1, int(hands / self._hands_a_board))), estimate.score
        with closing(estimate.match.compared_games(boards, estimate.effort, jobs)) as games:
            for game in games:
                if score.hands_played and score.hands_played + game.hands_at_both_tables > hands:
                    break
                estimate.add(game)
                _require_played(score)
                watch(estimate)
        estimate.fit()
        self.forfeits = self.forfeits or score.forfeits
        if len(score.forfeits) >= 2 * estimate.pairs:
            first = score.forfeits[0]
            raise RejectedError(
                f"every hand was forfeited, so there is nothing to learn: {first.bot} "
                f"{one_line(first.fault.reason)}; mend that, or narrow the ranges",
                first.fault.output,
            )
        difference = estimate.difference
        return Played(
            gain=difference.mean,
            interval=difference.interval(),
            boards=difference.boards,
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
        "options": dict(options_of(match.programs[match.bots[0]])),
        "partner": match.partner,
        "against": match.against,
        "rules": stated_rules(match.terms.rules),
        "seed": None if match.seed_is_random else match.seed,
    }
