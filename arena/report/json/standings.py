"""The standings, and the proof that is published with them."""

from dataclasses import asdict
from typing import Any

from arena.league.standings import LeagueTable
from arena.league.verify.proof import Proof
from arena.league.verify.published import Row, crosstable_cells
from arena.league.verify.verification import Verification
from arena.ratings.standings import Standing
from arena.report.json.document import outcomes_json
from arena.report.json.entries import entries_json
from arena.rules.ruleset import stated_rules


def leaderboard_json(table: LeagueTable, crosstable: bool = False) -> dict[str, object]:
    document: dict[str, object] = {
        "league": table.settings.name,
        "title": table.settings.title,
        "round": table.round,
        "secret_hash": table.secret_hash,
        "rules": stated_rules(table.rules),
        "partnerships": table.settings.partnerships,
        "gauntlet": table.settings.gauntlet,
        "boards": table.boards,
        "games": table.games,
        "missing_games": table.missing_games,
        "uneven": table.is_uneven,
        "standings": [standing_json(table, each) for each in table.standings],
    }
    return document | {"crosstable": crosstable_json(table)} if crosstable else document


def crosstable_json(table: LeagueTable) -> list[dict[str, Any]]:
    """One item for each bot and each opponent that it has met."""
    return [
        {
            "bot": cell.bot,
            "opponent": cell.opponent,
            **cell.model_dump(include={"games", "wins", "draws", "losses"}),
            "win_rate": round(cell.win_rate, 6),
            "interval": [round(bound, 6) for bound in cell.interval],
            "too_close": cell.too_close,
        }
        for cell in crosstable_cells(table.standings)
    ]


def standing_json(table: LeagueTable, standing: Standing) -> dict[str, Any]:
    entry = table.entries[standing.bot]
    return {
        "rank": standing.rank,
        "bot": standing.bot,
        "name": entry.name,
        "version": entry.version,
        "digest": entry.digest,
        "rating": round(standing.skill.rating, 6),
        "mu": round(standing.skill.mu, 6),
        "sigma": round(standing.skill.sigma, 6),
        **outcomes_json(standing.outcomes, standing.interval),
        "too_close_to_next": standing.too_close_to_next,
        "faults": standing.faults,
        "voided": table.count_voided(standing.bot),
    }


def proof_json(proof: Proof) -> dict[str, object]:
    """The proof holds no times, so that equal leagues publish equal bytes."""
    return {
        "secret": proof.secret,
        "clock": proof.clock,
        "teams": proof.teams,
        "entries": entries_json(proof.entries),
        "history": [
            {"kind": event.kind, "subject": event.subject, "games_before": event.games_before}
            | ({"reason": event.reason, "games": list(map(asdict, event.games))} if event.games else {})
            for event in proof.history
        ],
        "games_to_replay": proof.games_to_replay,
        "matches": [
            {
                "id": line_up.id,
                "line_up": str(line_up),
                "board_runs": each.boards,
                "hash": each.hash,
                "locators": each.locators,
            }
            for line_up, each in proof.matches.items()
        ],
    }


def verification_json(verification: Verification) -> dict[str, object]:
    return {
        "verified": not verification.problems,
        "secret_hash": verification.secret_hash,
        "games": verification.games,
        "hands_played": verification.hands,
        "checked_against": verification.checked_against,
        "problems": [problem._asdict() for problem in verification.problems],
        "caveats": verification.caveats,
        "standings": [Row.of_standing(each).model_dump() for each in verification.standings],
    }
