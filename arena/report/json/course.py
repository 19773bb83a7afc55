"""A class's roster and grades."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from arena.league.course.grades import Grade, Grades
from arena.league.course.roster import Entrant


def roster_json(roster: Sequence[Entrant]) -> dict[str, object]:
    return {"entrants": list(map(asdict, roster))}


def grades_json(grades: Grades) -> dict[str, object]:
    return {
        "league": grades.table.settings.name,
        "missing_games": grades.table.missing_games,
        "rounds": grades.rounds,
        "grades": list(map(grade_json, grades.rows)),
    }


def grade_json(grade: Grade) -> dict[str, Any]:
    entrant, standing = grade.entrant, grade.standing
    return {
        "id": entrant.id,
        "name": entrant.name,
        "bot": entrant.bot,
        "status": grade.status,
        "submitted_at": grade.counted and grade.counted.at,
        "late": bool(grade.counted and grade.counted.late),
        "rank": standing and standing.rank,
        "win_rate": standing and _win_rate(standing.outcomes.games, standing.outcomes.win_rate),
        "email": entrant.email,
        "version": grade.entry and grade.entry.version,
        "reason": grade.turned_away and grade.turned_away.reason,
        "rounds": {
            name: {
                "bot": place and place.bot,
                "rank": place and place.rank,
                "win_rate": place and _win_rate(place.games, place.win_rate),
            }
            for name, place in grade.rounds.items()
        },
    }


def _win_rate(games: int, win_rate: float) -> float | None:
    return round(win_rate, 6) if games else None
