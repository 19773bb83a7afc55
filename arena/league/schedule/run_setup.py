"""What a run settles before it plays: its versions, its number of boards and its secret."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.bots.entry import Entry
from arena.execution.units import Terms
from arena.league.entries.reference import due_reference_bots, enter_reference_bots
from arena.league.entries.versions import refuse_if_closed
from arena.league.locked_settings import (
    boards_of_last_run,
    check_locked_settings,
    lock_settings,
    require_named_bots,
)
from arena.league.rounds import entries_to_play, is_new_round, require_no_unfinished_round
from arena.league.schedule.pairing import pairing_of
from arena.league.settings import Settings
from arena.rules.deals import secret_from_seed
from arena.store.database import Reading, Writing
from arena.store.entries import playing_entries
from arena.store.history import note_change
from arena.store.league_state import league_state, set_boards
from arena.store.rounds import add_round
from arena.user_messages.errors import InputError


@dataclass(frozen=True, slots=True)
class RunSetup:
    settings: Settings
    boards: int
    """The boards of each match or, on a ladder, of an average entry."""
    entries_by_label: Mapping[str, Entry]
    warnings: Sequence[str]
    secret: bytes = field(repr=False)
    secret_can_be_guessed: bool = False

    @property
    def terms(self) -> Terms:
        return Terms(self.settings.rules.resolved(), self.settings.clock.resolved(), self.settings.sandbox)


def read_setup(
    session: Reading,
    settings: Settings,
    boards: int | None = None,
    seed: str | None = None,
    round_name: str | None = None,
) -> RunSetup:
    """What a run would play under. It raises `InputError` if the run would be refused."""
    refuse_if_closed(session)
    check_locked_settings(session, settings, seed)
    due = {entry.name: entry for entry in due_reference_bots(session, settings)}
    require_named_bots(session, settings)
    if settings.teams and settings.partnerships != "teams":
        raise InputError("league.toml lists 'teams', so set partnerships = \"teams\", or remove the list")
    if settings.is_ladder and round_name is None:
        require_no_unfinished_round(session)  # A wave for other versions would change the round's waves.
    playing, of_the_round = entries_to_play(session, round_name)
    if round_name is None or is_new_round(session, round_name):
        playing |= due
    pairing_of(settings).require_enough(playing)

    league = league_state(session)
    warnings = [
        f"entered {entry.label}, which comes with this arena" for entry in due.values()
    ] + of_the_round
    asked, last = settings.boards_asked, boards_of_last_run(session, settings)
    if boards is None and 0 < last < asked:
        each, whole, option = (
            ("each", "the ladder", "--boards-each")
            if settings.is_ladder
            else ("a match", "every match", "--boards")
        )
        warnings.append(
            f"league.toml asks for {asked:,} boards {each}, and the last run played to "
            f"{last:,}, so {whole} is extended. To keep to {last:,}, "
            f"press Ctrl-C and run `arena run-league {option} {last}`"
        )
    return RunSetup(
        settings,
        # Once a league is extended, a newcomer plays as many boards as everyone else did.
        max(asked, last) if boards is None else boards,
        {entry.label: entry for entry in playing.values()},
        warnings,
        league.secret if seed is None else secret_from_seed(seed),
        league.seeded or seed is not None,
    )


def begin_run(
    session: Writing,
    settings: Settings,
    boards: int | None = None,
    seed: str | None = None,
    round_name: str | None = None,
) -> RunSetup:
    """Store the setup of a run, which begins the round if one is named. No match is read."""
    setup = read_setup(session, settings, boards, seed, round_name)
    lock_settings(session, settings, seed)
    enter_reference_bots(session, settings)
    if round_name is not None and is_new_round(session, round_name):
        add_round(session, round_name, [entry.label for entry in playing_entries(session).values()])
    set_boards(session, setup.boards)
    note_change(session, "schedule", pairing_of(settings).description)
    note_change(session, "boards", str(setup.boards))
    return setup
