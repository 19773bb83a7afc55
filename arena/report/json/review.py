"""The review of a game, and of a bot."""

from collections import defaultdict

from arena.documents.review import BotReviewDocument, GameReviewDocument, ReviewedDecision, WorstDecision
from arena.records.decisions import written_move
from arena.records.json_lines import game_json
from arena.records.record import GameRecord
from arena.report.positions import describe_position
from arena.report.reasons import reason_for
from arena.review.bots import BotReview
from arena.review.games import GameReview, JudgedMove, seats_of
from arena.review.stakes import chances_between_hands
from arena.review.verdicts import JUDGE


def review_json(review: GameReview) -> GameReviewDocument:
    return GameReviewDocument.of(
        review,
        **game_json(review.game),
        judge=JUDGE,
        chances=chances_between_hands(review.game),
        decisions=list(map(decision_json, review.moves)),
    )


def bot_review_json(review: BotReview) -> BotReviewDocument:
    worst = [
        WorstDecision.of(decision_json(each), game=each.game.id, position=describe_position(each.turn.view))
        for each in review.worst
    ]
    return BotReviewDocument.of(review, review.total, judge=JUDGE, worst=worst)


def worst_games_json(review: BotReview) -> list[GameReviewDocument]:
    """The games of the worst mistakes, each with the verdicts on those alone."""
    by_game: defaultdict[GameRecord, list[JudgedMove]] = defaultdict(list)
    for mistake in review.worst:
        by_game[mistake.game].append(mistake)
    return [
        review_json(GameReview(game, seats_of(review.bot, game), review.seed, mistakes))
        for game, mistakes in by_game.items()
    ]


def decision_json(move: JudgedMove) -> ReviewedDecision:
    turn, view = move.turn, move.turn.view
    return ReviewedDecision.of(
        turn,
        move.verdict,
        turn=turn.number,
        seat=view.seat,
        question=view.question,
        move=None if turn.move is None else written_move(view.question, turn.move),
        kind=move.kind,
        best=written_move(view.question, move.best),
        mistake=move.verdict.is_mistake,
        reason=reason_for(move),
    )
