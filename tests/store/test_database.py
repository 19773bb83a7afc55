import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event
from sqlmodel import SQLModel, select

from arena.records.line_up import LineUp
from arena.rules.ruleset import CLASSIC
from arena.store.database import SCHEMA, Database
from arena.store.games import add_boards, games_of
from arena.store.matches import count_games, match_hashes, store_hashes, stored_matches
from arena.store.tables import FaultRow, LeagueRow, MatchRow
from arena.user_messages.errors import InputError, MachineError
from tests.support.playouts import random_record
from tests.support.stored_games import all_games

RULES = CLASSIC.adjusted(max_hands=1)
LINE_UP = LineUp.parse("a@1+a@1 vs b@1+b@1")
LEGS = random_record(RULES, 0), random_record(RULES, 1, forfeit_if=lambda hand: len(hand.plays) == 5)


def board(number, line_up=LINE_UP):
    return tuple(replace(game, line_up=line_up, board=number) for game in LEGS)


def add(database, *boards):
    with database.writing() as session:
        add_boards(session, boards)


def stored(database):
    with database.reading() as session:
        return list(all_games(session))


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "league.db")) as database:
        with database.writing() as session:
            session.add(LeagueRow(secret="00", rules=asdict(RULES)))
        yield database


def test_the_migrations_give_the_models_schema_and_end_at_the_known_revision(database):
    with database.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, SQLModel.metadata) == []
        assert context.get_current_revision() == SCHEMA


def test_games_come_back_as_they_went_in_and_in_order(database):
    add(database, board(2), board(0))
    assert stored(database) == [*board(0), *board(2)]
    with database.reading() as session:
        assert list(games_of(session, stored_matches(session)[LINE_UP], limit=2)) == [*board(0)]


def test_a_result_delivered_twice_counts_once(database):
    add(database, board(0), board(0))
    add(database, board(0), board(1))
    add(database, board(1))
    with database.reading() as session:
        match = stored_matches(session)[LINE_UP]
        assert (match.boards, match.hands, match.totals.total()) == (2, 4, 2)
        assert len(session.exec(select(FaultRow)).all()) == 2
    assert len(stored(database)) == 4


def test_an_interrupted_write_leaves_nothing(database):
    def interrupted():
        with database.writing() as session:
            add_boards(session, [board(0)])
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    with database.reading() as session:
        assert stored_matches(session) == {}


def test_a_reading_transaction_cannot_write(database):
    with pytest.raises(MachineError, match="readonly"), database.reading() as session:
        add_boards(session, [board(0)])
    add(database, board(1))
    assert stored(database) == [*board(1)]


def test_a_matchs_hash_is_kept_until_that_match_gains_a_game(database):
    other = LineUp.parse("a@1+a@1 vs c@1+c@1")
    add(database, board(0), board(0, other))
    with database.writing() as session:
        store_hashes(session)
    add(database, board(1), board(0, other))
    with database.reading() as session:
        kept = {row.line_up: row.hashes for row in session.exec(select(MatchRow))}
        assert (kept[str(LINE_UP)], kept[str(other)] is None) == (None, False)
        assert match_hashes(session)[LINE_UP].boards == [(0, 1)]


def test_eight_writers_and_a_reader_meet_no_lock_error_and_lose_nothing(database):
    done = threading.Event()

    def write(first):
        with closing(Database(database.path)) as own:
            for number in range(first, 80, 8):
                add(own, board(number))

    def read():
        with closing(Database(database.path)) as own:
            while True:
                was_done = done.wait(0.02)
                with own.reading() as session:
                    count = count_games(session)
                    assert count == len(list(all_games(session)))
                if was_done:
                    return count

    with ThreadPoolExecutor(9) as threads:
        reader = threads.submit(read)
        try:
            list(threads.map(write, range(8)))
        finally:
            done.set()
        assert reader.result() == 160


def test_no_write_begins_until_the_last_writers_commit_and_its_checkpoint_have_returned(
    database, monkeypatch
):
    """SQLite frees its own lock before it checkpoints, so the other writer is tried as COMMIT ends."""
    monkeypatch.setattr("arena.store.database._LOCK_WAIT_SECONDS", 0.05)
    with closing(Database(database.path)) as other, ThreadPoolExecutor(1) as thread:
        tries = []
        with database.writing() as session:
            add_boards(session, [board(0)])
            event.listen(
                session,
                "after_commit",
                lambda _: tries.append(thread.submit(add, other, board(1)).exception()),
            )
        assert [type(each) for each in tries] == [MachineError]
        add(other, board(1))
    assert len(stored(database)) == 4


def test_closing_checkpoints_only_when_no_other_connection_could_write(database):
    before = database.path.read_bytes()
    with closing(Database(database.path)) as other:
        add(other, board(0))
    assert database.path.read_bytes() == before
    database.close()
    assert database.path.read_bytes() != before


def test_commands_that_start_together_make_one_database(tmp_path):
    for attempt in range(3):
        together = threading.Barrier(8)

        def create(path, together=together):
            together.wait()
            with closing(Database(path)) as own, own.reading() as session:
                return count_games(session)

        with ThreadPoolExecutor(8) as threads:
            assert list(threads.map(create, [tmp_path / f"{attempt}.db"] * 8)) == [0] * 8


def test_a_database_from_a_newer_arena_is_refused_and_left_alone(database):
    database.close()
    execute(database.path, "UPDATE alembic_version SET version_num = '9999'")
    before = database.path.read_bytes()
    with pytest.raises(InputError, match=r"newer arena .* upgrade spades-arena"):
        Database(database.path)
    assert database.path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"not a database" * 100,
        lambda data: data[:5000],
        lambda data: data[:8192].ljust(len(data), b"\xff"),
    ],
    ids=["another file", "cut short", "overwritten"],
)
def test_a_damaged_file_is_named_and_left_alone(database, damage):
    add(database, board(0))
    database.close()
    database.path.write_bytes(damaged := damage(database.path.read_bytes()))
    with pytest.raises(MachineError, match=r"league\.db: .*restore it from a copy"):
        stored(Database(database.path))
    assert database.path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("UPDATE game SET record = x'00' WHERE leg = 1", f"game {LINE_UP.id}-0-1 is damaged"),
        ("UPDATE match SET totals = '{'", "a stored value is damaged"),
    ],
)
def test_a_damaged_value_is_an_error_with_a_fix(database, statement, words):
    add(database, board(0))
    execute(database.path, statement)
    with pytest.raises(MachineError, match=f"{words}; restore"):
        stored(database)
