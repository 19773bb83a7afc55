"""What a run has to play: the schedule, less what is stored. Making a plan only reads."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.bots.entry import Entry, deal_digests
from arena.execution.units import Fixture, bots_of
from arena.league.schedule.pairing import Schedule, pairing_of
from arena.league.schedule.run_setup import RunSetup
from arena.records.line_up import LEGS, LineUp
from arena.rules.deals import match_key
from arena.store.database import Reading
from arena.store.games import missing_boards
from arena.store.history import voided_games


@dataclass(frozen=True, slots=True)
class Plan:
    setup: RunSetup
    fixtures: Sequence[Fixture]
    """The games to play. Voided ones come first, each without the other game of its board."""
    matches_by_bot: Mapping[str, int]
    """How many matches each bot has in the whole schedule."""

    @property
    def missing_games(self) -> int:
        return sum(each.games for each in self.fixtures)

    @property
    def unfinished_matches(self) -> set[LineUp]:
        return {each.line_up for each in self.fixtures}

    @property
    def entries(self) -> dict[str, Entry]:
        """The entries that have something to play, by label."""
        return {bot: self.setup.entries_by_label[bot] for bot in bots_of(self.fixtures)}

    @property
    def warnings(self) -> list[str]:
        playing = self.setup.entries_by_label
        warnings = list(self.setup.warnings)
        warnings += [
            f"{bot} is in no team, so it does not play" for bot in playing if bot not in self.matches_by_bot
        ]
        has_strangers = any(entry.kind == "image" for entry in playing.values())
        if self.setup.secret_can_be_guessed and self.fixtures and has_strangers:
            warnings.append(
                "a bot that guesses --seed can work out every hand; "
                "with strangers' bots, leave the secret random"
            )
        return warnings


def make_plan(session: Reading, setup: RunSetup) -> Plan:
    schedule = pairing_of(setup.settings).schedule(setup.entries_by_label, setup.boards)
    digests = deal_digests(setup.entries_by_label.values())

    def fixture(line_up: LineUp, boards: Sequence[int], legs: tuple[int, ...] = LEGS) -> Fixture:
        return Fixture(line_up, match_key(setup.secret, line_up.deal_label(digests)), boards, legs)

    voided = [fixture(each, boards, (leg,)) for (each, leg), boards in _to_replay(session, schedule).items()]
    missing = [fixture(each, boards) for each, boards in missing_boards(session, schedule).items()]
    return Plan(setup, voided + missing, Counter(bot for line_up in schedule for bot in line_up.bots))


def _to_replay(session: Reading, schedule: Schedule) -> dict[tuple[LineUp, int], list[int]]:
    """The voided boards of each line-up and leg."""
    boards = defaultdict(list)
    for game in sorted(voided_games(session), key=lambda game: game.board):
        if not game.replayed and game.line_up in schedule:
            boards[game.line_up, game.leg].append(game.board)
    return boards
