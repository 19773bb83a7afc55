"""What the organiser of a class is told."""

from arena.league.course.retiring import Change
from arena.league.settings import Settings
from arena.report.text.blocks import Blocks, Note
from arena.text import counted


def retired_text(change: Change, settings: Settings, disqualified: bool) -> Blocks:
    for name, entry in change.entries.items():
        if disqualified:
            yield f"{name} is disqualified, and cannot submit. `arena reinstate {name}` undoes that."
        elif entry:
            yield f"{entry.label} is retired. Its games are kept; `arena reinstate {name}` brings it back."
        if name in settings.gauntlet:
            yield Note(f"warning: {name} is in the gauntlet; take it out of 'gauntlet' in league.toml too")
    yield from _rated_games_text(change, settings)


def reinstated_text(change: Change, settings: Settings) -> Blocks:
    for name, entry in change.entries.items():
        yield f"{entry.label} is in play." if entry else f"{name} may submit."
    yield from _rated_games_text(change, settings)


def _rated_games_text(change: Change, settings: Settings) -> Blocks:
    if change.rated_after == change.rated_before:
        return
    counts = f"{counted(change.rated_after, 'game')}, where they had {change.rated_before:,}"
    if settings.partnerships == "mixed" and change.rated_after < change.rated_before:
        yield Note(
            f"warning: the ratings now rest on {counts}, since the line-ups of a mixed league change "
            "with its bots. `arena run-league` plays the new ones."
        )
    else:
        yield Note(f"The ratings now rest on {counts}.")
