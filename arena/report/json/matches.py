"""The results of `match` and `compare`."""

from pathlib import Path

from arena.matches.compare import Comparison
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.report.json.document import outcomes_json
from arena.rules.ruleset import stated_rules


def match_json(match: OneOffMatch, score: MatchScore) -> dict[str, object]:
    return {
        "bots": list(match.bots),
        "partner": match.partner,
        "seed": match.seed,
        "rules": stated_rules(match.terms.rules),
        "boards": score.outcomes.boards,
        "hands_played": score.hands_played,
        **outcomes_json(score.outcomes),
        "forfeits": [
            {"game": each.game, "side": each.side, "bot": each.bot, "kind": each.fault.kind}
            for each in score.forfeits
        ],
    }


def comparison_json(match: OneOffMatch, comparison: Comparison, record: Path | None) -> dict[str, object]:
    test = comparison.test
    return match_json(match, comparison.score) | {
        "verdict": comparison.verdict,
        "rates": [test.low, test.high],
        "error_rate": test.error,
        "evidence": round(comparison.evidence, 6),
        "evidence_needed": round(test.bound, 6),
        "worst_boards": [
            {"board": each.number, "points": each.points, "game_ids": [game.id for game in each.games]}
            for each in comparison.worst_boards
        ],
        "record": record and str(record),
    }
