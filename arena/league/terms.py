"""The terms that a league's games are played under, and keeping them the same for every game."""

from dataclasses import asdict

from arena.errors import InputError
from arena.league.settings import Settings
from arena.rules.deals import secret_from_seed
from arena.rules.ruleset import Rules, stated_rules
from arena.store.database import Writing
from arena.store.league_state import league_state, set_seeded_secret, set_terms
from arena.store.matches import count_games

_NEW_LEAGUE = "or start a new league with `arena -C NEW init --from DIR`"


def settle_terms(session: Writing, settings: Settings, seed: str | None) -> None:
    """Take these terms if the league has no games, and otherwise refuse any that differ."""
    league = league_state(session)
    rules, clock = settings.rules.resolved(), settings.clock.model_dump()
    secret = league.secret if seed is None else secret_from_seed(seed)
    if not count_games(session):
        set_terms(session, stated_rules(rules), clock)
        if seed is not None:
            set_seeded_secret(session, secret)
        return
    if secret != league.secret:
        raise InputError(f"this league has games, so its seed cannot change; leave out --seed, {_NEW_LEAGUE}")
    for table, stored, wanted in (
        ("rules", asdict(Rules(**league.rules)), asdict(rules)),
        ("clock", league.clock, clock),
    ):
        if changes := [
            f"{key} was {old}, not {wanted[key]}" for key, old in stored.items() if wanted[key] != old
        ]:
            more = f", and {len(changes) - 2} more" if len(changes) > 2 else ""
            raise InputError(
                f"this league has games, so its {table} cannot change ({'; '.join(changes[:2])}{more}); "
                f"put the setting back, {_NEW_LEAGUE}"
            )
