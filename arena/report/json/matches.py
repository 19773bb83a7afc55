"""The results of `match` and `compare`."""

from pathlib import Path

from arena.matches.by_hands.estimate import Example, HandsEstimate
from arena.matches.compare import Comparison
from arena.matches.estimates import Estimate, win_rate, win_rate_interval
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.ratings.differences import Differences
from arena.ratings.sequential import SequentialTest
from arena.report.json.document import outcomes_json
from arena.rules.ruleset import stated_rules


def match_json(match: OneOffMatch, score: MatchScore) -> dict[str, object]:
    return {
        "bots": list(match.bots),
        "partner": match.partner,
        "against": match.against,
        "by": "games",
        "seed": match.seed,
        "rules": stated_rules(match.terms.rules),
        "boards": score.outcomes.boards,
        "hands_played": score.hands_played,
        **outcomes_json(score.outcomes),
        **({} if score.has_win_rate else {"win_rate": None, "interval": None}),
        "games_not_played": score.games_not_played,
        "interrupted": score.is_interrupted,
        "forfeits": [
            {"game": each.game, "side": each.side, "bot": each.bot, "kind": each.fault.kind}
            for each in score.forfeits
        ],
    }


def comparison_json(match: OneOffMatch, comparison: Comparison, record: Path | None) -> dict[str, object]:
    return match_json(match, comparison.score) | {
        **_verdict_json(comparison.test, comparison.evidence, comparison.score),
        "worst_boards": [
            {"board": each.number, "points": each.points, "game_ids": [game.id for game in each.games]}
            for each in comparison.worst_boards
        ],
        "record": record and str(record),
    }


def estimate_json(estimate: Estimate, test: SequentialTest | None, record: Path | None) -> dict[str, object]:
    score = estimate.score
    fields = match_json(estimate.match, score) | {"record": record and str(record)}
    if score.has_win_rate:
        fields["win_rate"] = round(win_rate(estimate), 6)
        fields["interval"] = [round(bound, 6) for bound in win_rate_interval(estimate)]
    if estimate.match.against is not None:
        fields["difference"] = _difference_json(estimate.difference) if score.has_win_rate else None
    if isinstance(estimate, HandsEstimate):
        fields["by"] = "hands"
        fields["deals_compared"] = estimate.pairs
        fields["decisions"] = [
            {
                "decision": decision,
                "deals": share.hands,
                **_difference_json(share.gain),
                "worst": _example_json(share.worst),
                "best": _example_json(share.best),
            }
            for decision, share in estimate.shares.items()
            if share.hands and score.has_win_rate
        ]
    else:
        rates = [round(each.win_rate, 6) for each in (score.outcomes, estimate.other_outcomes)]
        fields["win_rates_against"] = rates if score.has_win_rate else None
        fields["worst_boards"] = [
            {"board": board[0].board, "game_ids": [game.id for game in board]}
            for board in estimate.worst_boards
        ]
    return fields | (_verdict_json(test, test.evidence_from(estimate.difference), score) if test else {})


def _verdict_json(test: SequentialTest, evidence: float, score: MatchScore) -> dict[str, object]:
    return {
        "verdict": test.verdict(evidence) if score.allows_verdict else "undecided",
        "rates": [test.low, test.high],
        "error_rate": test.error,
        "evidence": round(evidence, 6) if score.has_win_rate else 0.0,
        "evidence_needed": round(test.bound, 6),
    }


def _difference_json(difference: Differences) -> dict[str, object]:
    return {
        "gain": round(difference.mean, 6),
        "interval": [round(bound, 6) for bound in difference.interval()],
    }


def _example_json(example: Example | None) -> dict[str, object] | None:
    if example is None:
        return None
    return {
        "board": example.games[0].board,
        "hand": example.games[0].hands_played,
        "trick": example.difference.trick,
        "moves": list(example.moves),
        "swing": round(example.swing, 6),
        "game_ids": [game.id for game in example.games],
    }
