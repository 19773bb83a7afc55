from arena.matches.score import MatchScore
from arena.records.line_up import LineUp
from arena.records.packing import pack_hands
from arena.records.record import Fault, GameRecord
from arena.rules.ruleset import CLASSIC


def forfeited(number, kind):
    line_up = LineUp(("a", "a"), ("b", "b"))
    return tuple(
        GameRecord(
            line_up, number, leg, CLASSIC, pack_hands([]), "forfeit", 1 - leg, Fault(leg, kind, "why", "log")
        )
        for leg in (0, 1)
    )


def test_only_a_bots_first_forfeit_of_each_kind_keeps_its_output():
    score = MatchScore()
    for number, kind in enumerate(["crash", "crash", "timeout"]):
        score.add(forfeited(number, kind))
    assert [each.fault.output for each in score.forfeits] == ["log", "", "", "", "log", ""]
    assert {(each.side, each.bot) for each in score.forfeits} == {("a", "a")}
    assert [board[0].board for board in score.first_forfeits.values()] == [0, 2]
