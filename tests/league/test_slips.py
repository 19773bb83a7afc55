"""An organiser's ordinary slips destroy nothing, and are pointed out."""

import os
import pty
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from arena.league.course.retiring import reinstate, retire
from arena.league.folder import Folder
from arena.publishing.site import publish
from arena.report.text.league.course import retired_text
from arena.report.text.league.leaderboard import leaderboard_markdown
from arena.user_messages.errors import InputError
from tests.promises.release import copy_of_league
from tests.support.command import COMMAND, Arena
from tests.support.filled_league import SEED, fill_league, plan_run
from tests.support.random_league import play
from tests.support.reading import export, opened, published, table, verified

pytestmark = pytest.mark.xdist_group("slips")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("slips")
    fill_league(path, ["ada", "bob"], 3, {"rules.max_hands": 1})
    return path


@pytest.fixture
def league(original, tmp_path):
    return shutil.copytree(original, tmp_path / "league")


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def front_page(path):
    return (path / "leaderboards/local/index.html").read_text("utf-8")


def test_a_league_copied_without_its_database_overwrites_no_standings_until_they_are_moved(league):
    before = files_in(league / "leaderboards/local")
    shutil.rmtree(league / ".arena")
    with opened(league) as fresh, pytest.raises(InputError, match="leaderboards/local elsewhere"):
        publish(fresh)
    assert files_in(league / "leaderboards/local") == before
    (league / "leaderboards/local").rename(league / "last year")
    with opened(league) as fresh:
        assert publish(fresh).games == 0


def test_a_restored_database_does_not_overwrite_the_later_standings(league, original):
    fill_league(league, [], 4)
    shutil.copy(Folder(original).database, Folder(league).database)
    with pytest.raises(InputError, match="not overwritten"):
        fill_league(league, [], 3)
    assert published(league)["games"] == 8


def drop_the_rows(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM league")


@pytest.mark.parametrize("empty", [lambda path: path.write_bytes(b""), drop_the_rows], ids=["bytes", "rows"])
def test_an_emptied_database_is_refused_until_it_is_deleted(league, empty):
    empty(Folder(league).database)
    before = files_in(league / "leaderboards"), Folder(league).database.read_bytes()
    with pytest.raises(InputError, match=r"league.db is empty.*restore it from a copy, or delete it"):
        fill_league(league, [], 3)
    assert (files_in(league / "leaderboards"), Folder(league).database.read_bytes()) == before
    Folder(league).database.unlink()
    assert table(league).games == 0


def test_a_run_that_extends_every_match_says_why_and_how_not_to(league):
    def plan(boards):
        return plan_run(session, each.settings, boards, SEED)

    with opened(league) as each, each.database.writing() as session:
        extended = plan(None)
        assert extended.missing_games == 194
        [warning] = extended.warnings
        assert "league.toml asks for 100 boards a match, and the last run played to 3" in warning
        assert warning.endswith("`arena run-league --boards 3`")
        assert (plan(3).missing_games, plan(3).warnings) == (0, [])
        session.rollback()


def test_a_table_of_longer_and_shorter_matches_is_marked_uneven_until_it_is_evened(league):
    fill_league(league, ["cy"], 1)
    assert (published(league)["missing_games"], published(league)["uneven"]) == (0, True)
    assert "Uneven: the matches have from 1 to 3 boards" in front_page(league)
    assert "`arena run-league --boards 3` evens them" in leaderboard_markdown(table(league))
    fill_league(league, [], 3)
    assert not published(league)["uneven"]
    assert "Uneven" not in front_page(league)


def test_retiring_from_a_mixed_league_says_what_is_lost_and_ranks_no_bot_without_games(tmp_path):
    fill_league(tmp_path, list("abcde"), 1, {"rules.max_hands": 1, "partnerships": "mixed"}, published=False)
    with opened(tmp_path) as league:
        change = retire(league, "c")
        after = publish(league)
        said = list(retired_text(change, league.settings, disqualified=False))
        assert f"now rest on {after.games} games, where they had 10, since the line-ups" in said[-1].text
        assert after.games < 6
        assert [each.rank is None for each in after.standings] == [
            not each.outcomes.games for each in after.standings
        ]
        assert reinstate(league, "c").rated_after == 10


def test_a_league_with_no_games_ranks_nobody(league):
    with opened(league) as each:
        retire(each, "bob")
        publish(each)
    assert [row["rank"] for row in published(league)["standings"]] == [None]
    assert 'class="first"' not in front_page(league)
    assert "| - | ada@1 |" in leaderboard_markdown(table(league))
    assert verified(league).problems == []


def test_one_wrong_name_retires_nobody(league):
    with opened(league) as each, pytest.raises(InputError, match="did you mean 'bob'"):
        retire(each, "ada", "bobb")
    assert len(table(league).standings) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "typed", "is_asked", "is_closed"),
    [([], "\n", True, False), ([], "y\n", True, True), (["--yes"], "", False, True)],
)
def test_at_a_terminal_reveal_asks_before_it_closes_an_unfinished_league(
    league, options, typed, is_asked, is_closed
):
    play(league, boards=4, only=range(1))
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "r+b", buffering=0) as person, os.fdopen(terminal, "r+b", buffering=0):
        person.write(typed.encode())
        done = Arena(league).start("reveal", *options, stdin=terminal, stderr=terminal)
        secret = done.communicate(timeout=120)[0].strip()
        os.set_blocking(keyboard, False)
        shown = person.read(10_000).decode()
    assert ("with 2 games not played. Close it for good?" in shown) == is_asked
    assert (done.returncode, published(league)["secret"]) == ((0, secret) if is_closed else (1, None))


@pytest.mark.slow
def test_in_a_script_reveal_closes_an_unfinished_league_and_warns(league):
    play(league, boards=4, only=range(1))
    assert "ends 2 games short" in Arena(league)("reveal").stderr


def without_the_right_to_write(folder, *arguments):
    """Root may write to any file, unless it gives that capability up."""
    as_anyone = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    command = [*as_anyone, *COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["released", "current", "copied in mid-run"])
def test_a_read_only_league_can_be_read(tmp_path, kind):
    path, twin = (copy_of_league(tmp_path / name).folder for name in ("a league?", "twin"))
    if kind == "current":
        table(path)
    elif kind == "copied in mid-run":
        with opened(twin) as running:
            retire(running, "clumsy")
            shutil.copytree(twin / ".arena", path / ".arena", dirs_exist_ok=True)
    for each in (path, *path.rglob("*")):
        each.chmod(each.stat().st_mode & ~0o222)
    before = files_in(path)

    assert without_the_right_to_write(path, "export").stdout == export(twin)
    assert without_the_right_to_write(
        path, "leaderboard", "--format", "markdown"
    ).stdout == leaderboard_markdown(table(twin))
    assert "Verified" in without_the_right_to_write(path, "verify").stdout
    assert without_the_right_to_write(tmp_path, "-C", "final", "init", "--from", path).returncode == 0
    assert all(each.stat().st_mode & 0o200 for each in (tmp_path / "final").rglob("*"))
    refused = without_the_right_to_write(path, "retire", "ada")
    assert (refused.returncode, "it is read-only" in refused.stderr) == (3, True)
    assert files_in(path) == before
