"""What all of the JSON documents share."""

import json
from collections.abc import Mapping

from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.records.json_lines import FORMAT_VERSION


def json_document(fields: Mapping[str, object]) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, **fields}, indent=2) + "\n"


def outcomes_json(outcomes: Outcomes, bounds: tuple[float, float] | None = None) -> dict[str, object]:
    return {
        "games": outcomes.games,
        "wins": outcomes.wins,
        "draws": outcomes.draws,
        "losses": outcomes.losses,
        "win_rate": round(outcomes.win_rate, 6),
        "interval": [round(bound, 6) for bound in bounds or interval(outcomes)],
    }
