"""The results of `match`, `compare` and `tune`."""

from pathlib import Path

from arena.documents.matches import (
    CompareDocument,
    DecisionGain,
    EstimateDocument,
    ExampleDeal,
    Gain,
    ListedForfeit,
    MatchDocument,
    SequentialVerdict,
    TuneConfirmation,
    TuneDocument,
    WorstBoard,
)
from arena.matches.by_hands.estimate import Example, HandsEstimate
from arena.matches.compare import Comparison
from arena.matches.estimates import Estimate, as_win_rate, evidence, verdict, win_rate, win_rate_interval
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.matches.tuning.saved import PLOT
from arena.matches.tuning.tuning import Tuning
from arena.ratings.differences import Differences
from arena.ratings.sequential import SequentialTest


def match_json(match: OneOffMatch, score: MatchScore) -> MatchDocument:
    return MatchDocument.of(
        score.outcomes,
        score,
        match,
        by="games",
        rules=match.terms.rules,
        win_rate=score.outcomes.win_rate if score.has_win_rate else None,
        interval=score.interval if score.has_win_rate else None,
        interrupted=score.is_interrupted,
        forfeits=[ListedForfeit.of(each, each.fault) for each in score.forfeits],
    )


def comparison_json(
    comparison: Estimate | Comparison, test: SequentialTest | None, record: Path | None
) -> MatchDocument:
    if not isinstance(comparison, Comparison):
        return _estimate_json(comparison, test, record)
    return CompareDocument.of(
        match_json(comparison.match, comparison.score),
        test and _verdict(comparison, test),
        worst_boards=[
            WorstBoard(board=each.number, points=each.points, game_ids=[game.id for game in each.games])
            for each in comparison.worst_boards
        ],
        record=record and str(record),
    )


def _estimate_json(estimate: Estimate, test: SequentialTest | None, record: Path | None) -> EstimateDocument:
    score = estimate.score
    fields: dict[str, object] = {"record": record and str(record)}
    if score.has_win_rate:
        fields |= {"win_rate": win_rate(estimate), "interval": win_rate_interval(estimate)}
    if estimate.match.against is not None:
        fields["difference"] = _gain(estimate.difference, score) if score.has_win_rate else None
    if isinstance(estimate, HandsEstimate):
        fields |= {"by": "hands", "deals_compared": estimate.pairs}
        fields["decisions"] = [
            DecisionGain.of(
                _gain(share.gain, score),
                decision=decision,
                deals=share.hands,
                worst=share.worst and _example(share.worst),
                best=share.best and _example(share.best),
            )
            for decision, share in estimate.shares.items()
            if share.hands and score.has_win_rate
        ]
    else:
        rates = score.outcomes.win_rate, estimate.other_outcomes.win_rate
        fields["win_rates_against"] = rates if score.has_win_rate else None
        fields["worst_boards"] = [
            WorstBoard(board=board[0].board, game_ids=[game.id for game in board])
            for board in estimate.boards_to_replay
        ]
    return EstimateDocument.of(match_json(estimate.match, score), test and _verdict(estimate, test), **fields)


def _verdict(estimate: Estimate | Comparison, test: SequentialTest) -> SequentialVerdict:
    return SequentialVerdict(
        verdict=verdict(estimate, test),
        rates=(test.low, test.high),
        error_rate=test.error,
        evidence=evidence(estimate, test) if estimate.score.has_win_rate else 0.0,
        evidence_needed=test.bound,
    )


def _gain(difference: Differences, score: MatchScore) -> Gain:
    return Gain(gain=difference.mean, interval=difference.interval(score.z))


def _example(example: Example) -> ExampleDeal:
    return ExampleDeal.of(
        example,
        board=example.games[0].board,
        hand=example.games[0].hands_played,
        trick=example.difference.trick,
        game_ids=[game.id for game in example.games],
    )


def tuning_json(tuning: Tuning) -> TuneDocument:
    spsa, match, saved, confirmation = tuning.spsa, tuning.match, tuning.saved, tuning.confirmation
    assert confirmation
    return TuneDocument.of(
        tuning,
        match,
        bot=match.bots[0],
        seed=saved.seed,
        rules=match.terms.rules,
        options=spsa.best(),
        ranges={each.name: [each.low, each.high] for each in spsa.ranges},
        paths={
            each.name: [each.value(places[column]) for places in spsa.path]
            for column, each in enumerate(spsa.ranges)
        },
        steps=spsa.steps,
        forfeits=sum(each.forfeits for each in (*saved.steps, confirmation)),
        confirmation=TuneConfirmation.of(
            win_rate=as_win_rate(confirmation.gain),
            interval=list(map(as_win_rate, confirmation.interval)),
            hands_played=confirmation.hands,
            is_better=confirmation.interval[0] > 0,
        ),
        plot=str(tuning.folder / PLOT),
    )
