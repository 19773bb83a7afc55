"""A list of games, one game's moves, and one of its turns."""

from collections.abc import Iterable, Sequence

from arena.analysis.game_filter import GameFilter
from arena.analysis.steps import Step
from arena.matches.recorded_turn import RecordedTurn, SecondAnswer
from arena.records.json_lines import game_json
from arena.records.record import GameRecord
from arena.report.positions import describe_position


def listed_game_json(game: GameRecord, wanted: GameFilter) -> dict[str, object]:
    return {
        "id": game.id,
        "board": game.board,
        "leg": game.leg,
        "players": game.players,
        "hands_played": game.hands_played,
        "scores": game.scores,
        "ending": game.ending,
        "winning_partnership": game.winner,
        "fault": game.fault and {"seat": game.fault.seat, "kind": game.fault.kind},
        "failed_nil_hands": wanted.failed_nils(game),
    }


def game_list_json(games: Sequence[dict[str, object]], more: bool) -> dict[str, object]:
    return {"games": len(games), "more": more, "found": games}


def replay_json(record: GameRecord, steps: Iterable[Step]) -> dict[str, object]:
    return game_json(record) | {"decisions": [each._asdict() for each in steps if each.turn]}


def turn_json(turn: RecordedTurn) -> dict[str, object]:
    return {
        "game": turn.record.id,
        "turn": turn.number,
        "hand_number": turn.hand_number,
        "seat": turn.view.seat,
        "question": turn.view.question,
        "position": describe_position(turn.view),
        "recorded_bot": turn.bot,
        "recorded_move": turn.move,
    }


def answer_json(turn: RecordedTurn, bot: str, answer: SecondAnswer) -> dict[str, object]:
    failure = answer.failure
    return turn_json(turn) | {
        "bot": bot,
        "same_seed": turn.has_its_seed,
        "move": answer.move,
        "same_move": answer.repeats(turn.move),
        "fault": failure and {"seat": turn.view.seat, "kind": failure.kind, "reason": failure.reason},
        "output": answer.whole_output,
    }
