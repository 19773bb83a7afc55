"""Which matches a league is made of: a pure function of its settings and current entries."""

from collections.abc import Iterable, Mapping
from itertools import combinations, product

from arena.errors import InputError, suggestion
from arena.league.schedule.whist_movement import whist_movement
from arena.league.settings import Settings
from arena.records.label import Label
from arena.records.line_up import LineUp, Side


def schedule(settings: Settings, labels: Mapping[str, str]) -> list[LineUp]:
    """The league's matches, in the order of rating. `labels` holds each playing name's `name@version`."""
    bots = [labels[name] for name in sorted(labels)]
    sides: Iterable[tuple[Side, Side]]
    if settings.gauntlet:
        gauntlet = gauntlet_labels(settings, bots)
        sides = product([(bot, bot) for bot in bots if bot not in gauntlet], [(bot, bot) for bot in gauntlet])
    elif settings.partnerships == "mixed":
        movement = whist_movement(len(bots)) if len(bots) >= 4 else []
        sides = (((bots[a], bots[b]), (bots[c], bots[d])) for (a, b), (c, d) in movement)
    elif settings.partnerships == "teams":
        sides = combinations(
            [(labels[a], labels[b]) for a, b in settings.teams if a in labels and b in labels], 2
        )
    else:
        sides = combinations([(bot, bot) for bot in bots], 2)
    return sorted((LineUp(*sorted((min(side), max(side)) for side in both)) for both in sides), key=str)


def gauntlet_labels(settings: Settings, labels: Iterable[str]) -> list[str]:
    """Those of these versions that are the gauntlet's own bots."""
    return [label for label in labels if Label.parse(label).name in settings.gauntlet]


def describe(settings: Settings) -> str:
    """The schedule in a few words, for the league's history."""
    if settings.gauntlet:
        return "gauntlet " + ", ".join(sorted(settings.gauntlet))
    if settings.partnerships != "teams":
        return settings.partnerships
    return "teams " + ", ".join(sorted("+".join(sorted(team)) for team in settings.teams))


def require_playable(settings: Settings, playing: Mapping[str, str], all_names: Iterable[str]) -> None:
    """Refuse a schedule with no match, or one that names a bot which cannot play."""
    known = list(all_names)
    if settings.teams and settings.partnerships != "teams":
        raise InputError("league.toml lists 'teams', so set partnerships = \"teams\", or remove the list")
    for name in (name for team in settings.teams for name in team if name not in known):
        raise InputError(
            f"'teams' in league.toml names '{name}', which is not entered; {suggestion(name, known)}"
        )
    for name in (name for name in settings.gauntlet if name not in playing):
        fix = f"bring it back with `arena reinstate {name}`" if name in known else suggestion(name, known)
        raise InputError(f"'gauntlet' in league.toml names '{name}', which is not in play; {fix}")
    if schedule(settings, playing):
        return
    if settings.gauntlet:
        raise InputError("there is no entry to play the gauntlet; add one with `arena submit`")
    if settings.partnerships == "teams":
        raise InputError(
            "a teams league needs two teams in play; "
            'list them in league.toml, as teams = [["a", "b"], ["c", "d"]]'
        )
    needed = "four" if settings.partnerships == "mixed" else "two"
    raise InputError(
        f"a {settings.partnerships} league needs {needed} bots, and this has {len(playing)}; "
        "add more with `arena submit`"
    )
