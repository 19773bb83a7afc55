"""What a run of the league has to play."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from arena.bots.entry import Entry, deal_digests
from arena.execution.units import Fixture
from arena.league.entries.reference import enter_reference_bots
from arena.league.entries.versions import refuse_if_closed
from arena.league.locked_settings import lock_settings
from arena.league.rounds import entries_to_play, fix_versions
from arena.league.schedule.line_ups import describe, require_playable, schedule
from arena.league.settings import Settings
from arena.records.line_up import LEGS, LineUp
from arena.rules.deals import match_key
from arena.store.database import Reading, Writing
from arena.store.entries import all_entries, newest_entries
from arena.store.games import count_boards_from, stored_boards
from arena.store.league_state import league_state, note_change, set_boards
from arena.store.matches import stored_matches
from arena.store.voids import voided_games


@dataclass(frozen=True, slots=True)
class Plan:
    settings: Settings
    boards: int
    missing: Mapping[LineUp, int]
    """How many boards each unfinished match lacks."""
    replays: Sequence[Sequence[Fixture]]
    """The voided games, for each leg that has some. The other games of their boards are not played again."""
    entries: Mapping[str, Entry]
    """The entries that have something to play, by label."""
    matches: Mapping[str, int]
    """How many matches each bot has in the whole schedule."""
    warnings: list[str]
    secret: bytes = field(repr=False)

    @property
    def missing_games(self) -> int:
        return 2 * sum(self.missing.values()) + sum(each.games for leg in self.replays for each in leg)

    @property
    def unfinished_matches(self) -> set[LineUp]:
        return {*self.missing, *(each.line_up for leg in self.replays for each in leg)}

    def fixtures(self, session: Reading, boards: range) -> Iterator[Fixture]:
        """For each unfinished match, those of these boards that the store lacks."""
        matches, digests = stored_matches(session), deal_digests(self.entries.values())
        for line_up in self.missing:
            stored = set(stored_boards(session, matches[line_up], boards)) if line_up in matches else set()
            if lacking := [board for board in boards if board not in stored] if stored else boards:
                yield Fixture(line_up, match_key(self.secret, line_up.deal_label(digests)), lacking)


def make_plan(
    session: Writing, settings: Settings, boards: int | None, seed: str | None, round_name: str | None = None
) -> Plan:
    """Record the run's terms, and work out which boards the store lacks."""
    refuse_if_closed(session)
    lock_settings(session, settings, seed)
    warnings = [
        f"entered {entry.label}, which comes with this arena"
        for entry in enter_reference_bots(session, settings)
    ]
    if round_name is not None:
        fix_versions(session, round_name)
    playing, of_the_round = entries_to_play(session, round_name)
    warnings += of_the_round
    labels = {name: entry.label for name, entry in playing.items()}
    require_playable(settings, labels, newest_entries(session))

    league = league_state(session)
    if not boards and 0 < league.boards < settings.boards:
        warnings.append(
            f"league.toml asks for {settings.boards:,} boards a match, and the last run played to "
            f"{league.boards:,}, so every match is extended. To keep to {league.boards:,}, "
            f"press Ctrl-C and run `arena run-league --boards {league.boards}`"
        )
    # Once a league is extended, a newcomer plays as many boards as everyone else did.
    boards = boards or max(settings.boards, league.boards)
    set_boards(session, boards)
    note_change(session, "schedule", describe(settings))
    note_change(session, "boards", str(boards))

    line_ups, matches = schedule(settings, labels), stored_matches(session)
    beyond = count_boards_from(session, boards)
    played = {line_up: match.boards - beyond[match.id] for line_up, match in matches.items()}
    missing = {each: lacking for each in line_ups if (lacking := boards - played.get(each, 0))}

    scheduled = Counter(bot for line_up in line_ups for bot in set(line_up.bots))
    warnings += [
        f"{label} is in no team, so it does not play" for label in labels.values() if label not in scheduled
    ]
    replays = _replays(session, set(line_ups), league.secret)
    if league.seeded and missing and any(entry.kind == "image" for entry in playing.values()):
        warnings.append(
            "a bot that guesses --seed can work out every hand; with strangers' bots, leave the secret random"
        )
    busy = {bot for line_up in missing for bot in line_up.bots}
    busy.update(bot for leg in replays for each in leg for bot in each.bots)
    entries = {entry.label: entry for entry in playing.values() if entry.label in busy}
    return Plan(settings, boards, missing, replays, entries, scheduled, warnings, league.secret)


def _replays(session: Reading, line_ups: set[LineUp], secret: bytes) -> list[list[Fixture]]:
    by_leg: dict[int, defaultdict[LineUp, list[int]]] = {leg: defaultdict(list) for leg in LEGS}
    digests = deal_digests(all_entries(session))
    for game in voided_games(session):
        if not game.replayed and game.line_up in line_ups:
            by_leg[game.leg][game.line_up].append(game.board)
    return [
        [
            Fixture(each, match_key(secret, each.deal_label(digests)), sorted(boards), (leg,))
            for each, boards in matches.items()
        ]
        for leg, matches in by_leg.items()
        if matches
    ]
