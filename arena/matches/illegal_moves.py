"""Finding what a bot prints on the turn of an illegal move.

A request holds many turns, so the output that is kept with the fault is mostly that of other games.
"""

from dataclasses import replace

from arena.matches.match import OneOffMatch
from arena.matches.recorded_turn import RecordedTurn
from arena.matches.score import Forfeit, MatchScore
from arena.records.decisions import count_turns
from arena.rules.deals import Board

_KEPT_CHARACTERS = 2000
_NOT_SHOWN = "(What it printed is mixed with other turns. To see it in order, add --tables 1 --log-dir DIR.)"


def with_their_turns_output(match: OneOffMatch, score: MatchScore) -> list[Forfeit]:
    """The match's forfeits. Each illegal move that has output is asked again alone, for that turn's."""
    return [
        replace(each, fault=replace(each.fault, output=_output_when_asked_alone(match, score, each)))
        if each.fault.kind == "illegal" and each.fault.output.strip()
        else each
        for each in score.forfeits
    ]


def _output_when_asked_alone(match: OneOffMatch, score: MatchScore, forfeit: Forfeit) -> str:
    if score.is_interrupted or match.is_attached:
        return _NOT_SHOWN
    game = next(each for each in score.first_forfeits[forfeit.bot, "illegal"] if each.id == forfeit.game)
    turn = RecordedTurn(game, count_turns(game), Board(match.key, game.board))
    answer = turn.ask(replace(match.programs[forfeit.bot], logs=None), match.terms.clock, match.terms.sandbox)
    is_repeated = answer.failure and answer.failure.reason == forfeit.fault.reason
    return answer.output[-_KEPT_CHARACTERS:] if is_repeated else _NOT_SHOWN
