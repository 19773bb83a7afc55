"""What a run has to play: the schedule, less what is stored. Making a plan only reads."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from arena.bots.entry import Entry, deal_digests
from arena.execution.units import Fixture, bots_of
from arena.league.schedule.ladder_waves import boards_by_pair
from arena.league.schedule.pairing import Pairing, Schedule, league_pairing
from arena.league.schedule.run_setup import RunSetup
from arena.records.line_up import LEGS, LineUp
from arena.rules.deals import match_key
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.games import missing_boards
from arena.store.history import voided_games
from arena.store.matches import boards_by_match
from arena.store.waves import Wave


@dataclass(frozen=True, slots=True)
class Plan:
    setup: RunSetup
    fixtures: Sequence[Fixture]
    """The games to play. Voided ones come first, each without the other game of its board."""
    matches_by_bot: Mapping[str, int]
    """How many matches each bot has in the whole schedule. A ladder has no need of it."""
    later_games: int = 0
    """About how many games a ladder's later waves will add."""
    replaced: Mapping[str, Entry] = field(default_factory=dict)
    """Old versions that a ladder calls back for voided games, by label."""

    @property
    def missing_games(self) -> int:
        return sum(each.games for each in self.fixtures) + self.later_games

    @property
    def unfinished_matches(self) -> set[LineUp]:
        return {each.line_up for each in self.fixtures}

    @property
    def entries(self) -> dict[str, Entry]:
        """The entries that have something to play, by label."""
        entries = {**self.replaced, **self.setup.entries_by_label}
        return {bot: entries[bot] for bot in bots_of(self.fixtures)}

    @property
    def warnings(self) -> list[str]:
        playing = self.setup.entries_by_label
        warnings = list(self.setup.warnings)
        warnings += [
            f"{bot} is in no team, so it does not play"
            for bot in playing
            if bot not in self.matches_by_bot and not self.setup.settings.is_ladder
        ]
        has_strangers = any(entry.kind == "image" for entry in playing.values())
        if self.setup.secret_can_be_guessed and self.missing_games and has_strangers:
            warnings.append(
                "a bot that guesses --seed can work out every hand; "
                "with strangers' bots, leave the secret random"
            )
        return warnings


class MissingGames:
    """Reads what the store lacks of any part of the schedule. It lasts as long as its session."""

    def __init__(self, session: Reading, setup: RunSetup, waves: Sequence[Wave] = ()) -> None:
        self._session, self._secret, playing = session, setup.secret, setup.entries_by_label
        self.replaced = replaced_versions(session, playing.values()) if waves else {}
        self._entries = {**playing, **self.replaced}
        self._digests, self._groups = deal_digests(self._entries.values()), _last_groups(waves)

    def of(self, schedule: Schedule) -> list[Fixture]:
        return [self._fixture(*each) for each in missing_boards(self._session, schedule).items()]

    def voided(self, is_scheduled: Callable[[LineUp], bool]) -> list[Fixture]:
        """The voided games that have yet to be played again, by line-up and leg."""
        boards = defaultdict(list)
        for game in sorted(voided_games(self._session), key=lambda game: game.board):
            if not game.replayed and game.line_up.is_among(self._entries) and is_scheduled(game.line_up):
                boards[game.line_up, game.leg].append(game.board)
        return [self._fixture(line_up, numbers, (leg,)) for (line_up, leg), numbers in boards.items()]

    def _fixture(self, line_up: LineUp, boards: Sequence[int], legs: tuple[int, ...] = LEGS) -> Fixture:
        key = match_key(self._secret, line_up.deal_label(self._digests))
        return Fixture(line_up, key, boards, legs, group=self._groups.get((line_up.a[0], line_up.b[0])))


def make_plan(session: Reading, setup: RunSetup, pairing: Pairing | None = None) -> Plan:
    """`pairing` saves reading a ladder's waves again."""
    pairing, playing = pairing or league_pairing(session, setup.settings), setup.entries_by_label
    missing = MissingGames(session, setup, pairing.waves)
    if setup.settings.is_ladder:
        in_waves = missing.of(_unfinished(session, pairing.waves, playing))
        fixtures = missing.voided(lambda _: True) + sorted(in_waves, key=lambda each: each.group or 0)
        return Plan(setup, fixtures, {}, pairing.later_games(playing, setup.boards), missing.replaced)
    schedule = pairing.schedule(playing, setup.boards)
    fixtures = missing.voided(schedule.__contains__) + missing.of(schedule)
    return Plan(setup, fixtures, Counter(bot for line_up in schedule for bot in line_up.bots))


def _unfinished(session: Reading, waves: Sequence[Wave], playing: Collection[str]) -> Schedule:
    """The matches of these waves that lack boards, and whose bots are both in play."""
    stored = boards_by_match(session)
    return {
        line_up: boards
        for (first, second), boards in boards_by_pair(waves).items()
        if first in playing and second in playing
        if stored.get(str(line_up := LineUp.of_twins(first, second)), 0) < boards
    }


def replaced_versions(session: Reading, playing: Collection[Entry]) -> dict[str, Entry]:
    """The other versions of these entries that can still be run, by label."""
    labels_by_name = {entry.name: entry.label for entry in playing}
    return {
        entry.label: entry
        for entry in all_entries(session)
        if labels_by_name.get(entry.name, entry.label) != entry.label and not entry.pruned
    }


def _last_groups(waves: Sequence[Wave]) -> dict[tuple[str, str], int]:
    """For each two bots, a number for the last group in which they met."""
    groups = (group for wave in waves for group in wave.groups)
    return {(first, second): number for number, group in enumerate(groups) for first, second, _ in group}
