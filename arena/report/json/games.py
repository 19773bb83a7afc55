"""A list of games, one game's moves, and one of its turns."""

from collections.abc import Iterable

from arena.analysis.game_filter import GameFilter
from arena.analysis.steps import Step
from arena.documents.games import AnswerDocument, AnswerFault, ListedGame, ReplayDocument, TurnDocument
from arena.matches.recorded_turn import RecordedTurn, SecondAnswer
from arena.records.json_lines import game_json
from arena.records.record import GameRecord
from arena.report.positions import describe_position


def listed_game_json(game: GameRecord, wanted: GameFilter) -> ListedGame:
    return ListedGame.of(game, winning_partnership=game.winner, failed_nil_hands=wanted.failed_nils(game))


def replay_json(record: GameRecord, steps: Iterable[Step]) -> ReplayDocument:
    return ReplayDocument.of(**game_json(record), decisions=[each for each in steps if each.turn])


def turn_json(turn: RecordedTurn) -> TurnDocument:
    return TurnDocument.of(
        turn,
        turn.view,
        game=turn.record.id,
        turn=turn.number,
        position=describe_position(turn.view),
        recorded_bot=turn.bot,
        recorded_move=turn.move,
    )


def answer_json(turn: RecordedTurn, bot: str, answer: SecondAnswer) -> AnswerDocument:
    return AnswerDocument.of(
        turn_json(turn),
        bot=bot,
        same_seed=turn.has_its_seed,
        move=answer.move,
        same_move=answer.repeats(turn.move),
        fault=answer.failure and AnswerFault.of(answer.failure, seat=turn.view.seat),
        output=answer.whole_output,
    )
