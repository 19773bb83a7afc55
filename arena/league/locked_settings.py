"""The settings that a league's games depend on: its rules, clock, seed, pairing and the bots it names."""

from dataclasses import asdict

from arena.league.entries.reference import due_reference_bots
from arena.league.schedule.pairing import Ladder
from arena.league.settings import Settings
from arena.rules.deals import secret_from_seed
from arena.rules.ruleset import Rules, stated_rules
from arena.store.database import Reading, Writing
from arena.store.entries import newest_entries
from arena.store.history import last_subject
from arena.store.league_state import league_state, set_rules_and_clock, set_seeded_secret
from arena.store.matches import count_games
from arena.store.waves import drop_waves
from arena.user_messages.errors import InputError, suggestion

_NEW_LEAGUE = "or start a new league with `arena -C NEW init --from DIR`"


def lock_settings(session: Writing, settings: Settings, seed: str | None) -> None:
    """Store the rules, clock and seed if the league has no games, and otherwise refuse any that differ."""
    check_locked_settings(session, settings, seed)
    if not count_games(session):
        set_rules_and_clock(session, stated_rules(settings.rules.resolved()), settings.clock.model_dump())
        if seed is not None:
            drop_waves(session)  # They were drawn from the old secret.
            set_seeded_secret(session, secret_from_seed(seed))


def check_locked_settings(session: Reading, settings: Settings, seed: str | None = None) -> None:
    """Refuse rules, a clock or a seed that differ from those of the league's stored games."""
    if not count_games(session):
        return
    league = league_state(session)
    if seed is not None and secret_from_seed(seed) != league.secret:
        raise InputError(f"this league has games, so its seed cannot change; leave out --seed, {_NEW_LEAGUE}")
    if settings.is_ladder != ran_as_ladder(session):
        before = "round-robin" if settings.is_ladder else "ladder"
        raise InputError(
            f'this league has games, so its pairing cannot change; put back pairing = "{before}", '
            f"or start a new league with `arena -C NEW init --from DIR --pairing {settings.pairing}`"
        )
    for table, stored, wanted in (
        ("rules", asdict(Rules(**league.rules)), asdict(settings.rules.resolved())),
        ("clock", league.clock, settings.clock.model_dump()),
    ):
        if changes := [
            f"{key} was {old}, not {wanted[key]}" for key, old in stored.items() if wanted[key] != old
        ]:
            more = f", and {len(changes) - 2} more" if len(changes) > 2 else ""
            raise InputError(
                f"this league has games, so its {table} cannot change ({'; '.join(changes[:2])}{more}); "
                f"put the setting back, {_NEW_LEAGUE}"
            )


def ran_as_ladder(session: Reading) -> bool:
    return last_subject(session, "schedule") == Ladder.description


def boards_of_last_run(session: Reading, settings: Settings) -> int:
    """The boards that the last run asked for, or 0 if there has been none with this kind of pairing."""
    return league_state(session).boards if settings.is_ladder == ran_as_ladder(session) else 0


def check_settings_fit_games(session: Reading, settings: Settings) -> None:
    """Refuse an edit of `league.toml` under which an open league's games would be misread."""
    if count_games(session) and not league_state(session).revealed:
        check_locked_settings(session, settings)
        require_named_bots(session, settings)


def require_named_bots(session: Reading, settings: Settings) -> None:
    """Refuse a name in `teams` or `gauntlet` that has no bot, since its games would drop out of the table."""
    newest = newest_entries(session) | {each.name: each for each in due_reference_bots(session, settings)}
    for name in (name for team in settings.teams for name in team if name not in newest):
        raise InputError(
            f"'teams' in league.toml names '{name}', which is not entered; {suggestion(name, newest)}"
        )
    for name in (name for name in settings.gauntlet if name not in newest or newest[name].retired):
        fix = f"bring it back with `arena reinstate {name}`" if name in newest else suggestion(name, newest)
        raise InputError(f"'gauntlet' in league.toml names '{name}', which is not in play; {fix}")
