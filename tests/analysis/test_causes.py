"""Telling a bot's faults apart by their causes."""

from sqlmodel import select

from arena.analysis.logs import logs_of
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.store.tables import FaultRow
from tests.support.filled_league import fill_league


def test_a_rare_cause_is_shown_before_a_common_one_is_shown_twice(tmp_path):
    fill_league(tmp_path, ["faulty", "bob"], 5, {"rules.max_hands": 2}, published=False, fault_kind="crash")
    reasons = ["KeyError: 7S", "KeyError: 12", "KeyError: AH", "ZeroDivisionError"]
    with open_league(Folder(tmp_path)) as league, league.database.writing() as session:
        for row, reason in zip(session.exec(select(FaultRow).order_by("board", "leg")), reasons, strict=True):
            row.reason = reason
        session.flush()
        logs = logs_of(session, league.folder, "faulty@1", limit=2)
    assert [len(each) for each in logs.causes] == [3, 1]
    assert [each.fault.reason for each in logs.forfeits] == ["KeyError: 7S", "ZeroDivisionError"]
