"""A ladder of twelve through its life: a round, a new version, a void, a retirement and its proof."""

import csv
import json
import shutil
from copy import deepcopy
from dataclasses import replace

import pytest

from arena.analysis.bot_report import read_report
from arena.bots.cost import Cost
from arena.bots.sources.entry_files import SOURCE
from arena.league.course.grades import current_grades
from arena.league.course.retiring import retire
from arena.league.export import export_lines
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.rounds import table_of
from arena.league.run import RunOptions, play_plan, prepared
from arena.league.schedule.estimate import estimate
from arena.league.seasons import init_from, reveal
from arena.league.standings import current_table
from arena.league.standings_documents import leaderboard_json
from arena.league.verify.verification import verify_export, verify_league
from arena.league.voids import void
from arena.publishing.site import publish
from arena.report.csv_files import grades_csv
from arena.report.json.bot_report import report_json
from arena.report.site.rating_history import rating_history
from arena.report.text.league.run import dry_run_text
from arena.store.measurements import add_costs
from arena.user_messages.errors import InputError
from tests.support.command import Arena
from tests.support.filled_league import fill_league
from tests.support.random_league import no_progress
from tests.support.server import served
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually

NAMES = ["wild", "faulty", *(f"b{number}" for number in range(10))]
LADDER = {"pairing": "ladder", "boards_each": 22, "rules.max_hands": 2, "rules.bag_limit": 5}


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    """The league's folder, its table when the round closed, and the void."""
    path = tmp_path_factory.mktemp("ladder")
    fill_league(path, NAMES, None, LADDER, round_name="first", published=False)
    with open_league(Folder(path)) as league:
        first = current_table(league)
        fill_league(path, ["b0"], None, published=False)
        voided = void(league, "faulty", "the disk was full")
        retire(league, "b1")
        fill_league(path, [], None, round_name="second", published=False, mended=True)
        reveal(league)
        publish(league)
        with league.database.reading() as session:
            (path / "games.jsonl").write_text("".join(export_lines(session)))
    return path, first, voided


@pytest.fixture
def table(life):
    with open_league(Folder(life[0])) as league:
        return current_table(league)


def test_every_row_has_its_ranks_and_the_win_rate_against_the_field(life):
    document = leaderboard_json(life[1]).json_fields()
    rows = document["standings"]
    assert (document["pairing"], document["boards"], document["missing_games"]) == ("ladder", 22, 0)
    assert [row["rating"] for row in rows] == sorted((row["rating"] for row in rows), reverse=True)
    assert all(row["rank_interval"][0] <= row["rank"] <= row["rank_interval"][1] for row in rows)
    assert all(row["interval"][0] < row["win_rate"] < row["interval"][1] for row in rows)
    assert sum(row["win_rate"] for row in rows) == pytest.approx(6, abs=1e-4)
    assert {row["name"] for row in rows[-2:]} == {"wild", "faulty"}


def test_a_closed_round_stays_as_it_was_and_old_games_stay_as_evidence(life, table):
    path, first, _ = life
    with open_league(Folder(path)) as league:
        assert leaderboard_json(table_of(league, "first")).standings == leaderboard_json(first).standings
    assert all("b0@2" in line_up.bots for line_up in table.totals.keys() - first.totals.keys())
    assert all(table.totals[each].total() == boards.total() for each, boards in first.totals.items())
    assert {"b0@1", "b1@1"}.isdisjoint(each.bot for each in table.standings)
    assert [each.step for each in rating_history(table, [], ["b0@1"])] == [2]
    assert rating_history(table, [], ["b0@2"])[-1].rating in [each.skill.rating for each in table.standings]


def test_grades_and_reports_give_the_win_rate_against_the_field_and_say_so(life, table):
    with open_league(Folder(life[0])) as league:
        grades, report = current_grades(league), report_json(*read_report(league, "b0"))
    rates = {table.entries[each.bot].name: round(each.win_rate, 6) for each in table.standings}
    assert rates["wild"] != round(
        next(each for each in table.ranked if "wild" in each.bot).outcomes.win_rate, 6
    )
    rows = [row for row in csv.DictReader(grades_csv(grades).splitlines()) if row["rank"]]
    assert {row["bot"]: float(row["win_rate"]) for row in rows} == rates
    assert all(
        row["second_win_rate"] == row["win_rate"] and "field" in row["win_rate_against"] for row in rows
    )
    new, old = report.by_version
    assert (report.pairing, round(report.win_rate, 6), round(new.win_rate, 6)) == (
        "ladder",
        *[rates["b0"]] * 2,
    )
    assert (old.win_rate, old.interval) == table.field_win_rate("b0@1")


def test_voided_games_are_played_again_unless_the_opponent_has_retired(life, table):
    assert len(table.voided) == len(life[2].game_ids)
    assert any("b0@1" in each.line_up.bots for each in table.voided)
    assert all(each.replayed == ("b1@1" not in each.line_up.bots) for each in table.voided)
    assert table.missing_games == 0


def test_the_best_of_a_ladder_go_on_to_a_round_robin_with_its_house_rules(life, table, tmp_path, caplog):
    for entry in table.entries.values():  # These bots were played in this process, and have no files.
        (Folder(life[0]).bots_folder / entry.location / SOURCE).mkdir(parents=True, exist_ok=True)
    finalists = init_from(Folder(tmp_path), Folder(life[0]), {"pairing": "round-robin"}, top=3)
    assert {each.label for each in finalists} == {each.bot for each in table.standings[:3]}
    assert f"{table.standings[2].bot} goes on, but is too close to call" in caplog.text
    fill_league(tmp_path, [], 1, published=False)
    with open_league(Folder(tmp_path)) as league:
        final = current_table(league)
    assert (final.is_ladder, final.games, final.waves, final.rules.bag_limit) == (False, 6, (), 5)


def test_the_league_its_export_and_its_rounds_verify(life):
    folder = Folder(life[0])
    for verdict in (
        verify_league(folder, None, None, no_progress),
        verify_export(folder, folder.path / "games.jsonl", None, None, no_progress),
    ):
        assert (verdict.problems, verdict.caveats) == ([], [])
        assert "second" in verdict.checked_against[-1]


def test_verify_catches_a_wrong_figure_and_games_that_do_not_match_the_waves(life, tmp_path):
    honest = json.loads((life[0] / "leaderboards/local/leaderboard.json").read_text())
    games = (life[0] / "games.jsonl").read_text().splitlines()
    match = next(each for each in honest["matches"] if each["line_up"].startswith("b2@1+b2@1 vs b3@1"))
    wave, at = next(
        (number, at)
        for number, each in enumerate(honest["waves"])
        for at, meeting in enumerate(each["matches"])
        if meeting["line_up"] == match["line_up"]
    )
    without_match = [game for game in games if match["id"] not in game]
    for kind, change, export in [
        ("table", lambda claims: claims["standings"][0].update(rating=99.0), games),
        ("table", lambda claims: claims["standings"][0].update(rank_interval=[1, 1]), games),
        ("added", lambda claims: claims["waves"][wave]["matches"].pop(at), games),
        ("left-out", lambda claims: claims["matches"].remove(match), without_match),
    ]:
        change(claims := deepcopy(honest))
        (tmp_path / "leaderboard.json").write_text(json.dumps(claims))
        (tmp_path / "games.jsonl").write_text("\n".join(export))
        verdict = verify_export(Folder(tmp_path), tmp_path / "games.jsonl", None, None, no_progress)
        assert {problem.kind for problem in verdict.problems} == {kind}


def test_a_league_with_games_keeps_its_pairing_and_refuses_the_other_kinds_option(tmp_path):
    fill_league(tmp_path, ["a", "b"], 1, {"rules.max_hands": 1}, published=False)
    for options, said in [
        (RunOptions(1, 1, boards_each=5), "--boards-each is for a ladder"),
        (RunOptions(1, 1, changes={"pairing": "ladder"}), "--from DIR --pairing ladder"),
        (RunOptions(1, 1, 5, changes={"pairing": "ladder"}), "--boards-each N in place of --boards"),
        (RunOptions(1, 1, changes={"pairing": "ladder", "partnerships": "mixed"}), "played by twins"),
    ]:
        with pytest.raises(InputError, match=said), prepared(Folder(tmp_path), options):
            pass


@pytest.mark.slow
def test_a_dry_run_of_a_long_round_robin_gives_the_ladders_cost_and_agrees_with_that_ladder(
    tmp_path, monkeypatch
):
    def estimated(path, **changes):
        return estimate(Folder(path), RunOptions(1, 1024, changes=changes))

    fill_league(tmp_path, [f"b{number}" for number in range(40)], 0, published=False)
    with open_league(Folder(tmp_path)) as league, league.database.writing() as session:
        add_costs(session, {f"b{number}@1": Cost(20 + number, 0.3, number / 1000) for number in range(40)})
    round_robin, ladder = estimated(tmp_path), estimated(tmp_path, pairing="ladder")
    said = " ".join(dry_run_text(round_robin))
    assert all(words in said for words in ("156,000 games", "12,000 games", 'pairing = "ladder"'))
    assert (ladder.plan.missing_games, ladder.ladder) == (12_000, None)
    assert ladder.seconds == pytest.approx(round_robin.ladder.estimated_seconds, abs=1)
    assert ladder.seconds == pytest.approx(round_robin.seconds * 12 / 156, rel=0.1)

    monkeypatch.setattr("arena.execution.forecast._MOST_MATCHES", 1000)
    unsampled = estimated(tmp_path)
    assert round_robin.seconds == pytest.approx(unsampled.seconds, rel=0.05)
    assert round_robin.memory_mb == pytest.approx(unsampled.memory_mb, rel=0.05)


@pytest.mark.cluster
def test_a_backup_from_the_middle_of_a_wave_goes_on_on_dask_to_the_same_games(arena, tmp_path):
    from distributed import LocalCluster

    rules = "--rule", "max_hands=1", "--rule", "bidding=whiz"
    arena("init", "--pairing", "ladder", "--no-reference-bots", *rules)
    for name, pick in (("ada", 0), ("bob", -1), ("cy", -1)):
        arena("submit", stdio_bot(tmp_path / name, pick=pick, revision=2), "--trusted")
    options = RunOptions(1, 256, boards_each=24, changes={"clock.move_ms": 5000})
    with prepared(Folder(arena.folder), options) as (league, plan):
        list(play_plan(league, replace(plan, fixtures=plan.fixtures[:1]), options))
    arena("backup", tmp_path / "copy")
    arena("run-league", "--boards-each", 24, "--jobs", 1)
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        copy = Arena(tmp_path / "copy")
        copy("run-league", "--boards-each", 24, "--cluster", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert (len(copy.games()), copy("export").stdout) == (72, arena("export").stdout)
    assert copy.json("verify")["verified"]


@pytest.mark.slow
def test_real_bots_export_the_same_games_on_any_number_of_jobs(arena):
    for folder, jobs in (("one", 1), ("two", 2)):
        arena("-C", folder, "init", "--pairing", "ladder", "--rule", "max_hands=1")
        done = arena("-C", folder, "run-league", "--boards-each", 24, "--seed", 1, "--jobs", jobs)
        assert "against the whole field" in done.stdout
    exported = arena("-C", "one", "export").stdout
    assert (exported.count("\n"), arena("-C", "two", "export").stdout) == (96, exported)
    assert "Verified 96 games" in arena("-C", "two", "verify").stdout


@pytest.mark.slow
def test_a_server_plays_the_waves_that_run_league_would_and_ranks_an_upload(arena, tmp_path):
    arena("init", "--pairing", "ladder", "--no-reference-bots", "--rule", "max_hands=1")
    for name, bid in (("ada", 2), ("bob", 3)):
        arena("submit", stdio_bot(tmp_path / name, bid=bid), "--trusted")
    arena("run-league", "--boards-each", 1, "--move-ms", 5000)
    shutil.copytree(arena.folder, tmp_path / "copy")
    for folder in (Folder(arena.folder), Folder(tmp_path / "copy")):
        folder.settings_file.write_text(folder.read_settings({"boards_each": 24})[0])
    arena("-C", tmp_path / "copy", "run-league")
    with served(arena, "--trusted") as server:
        eventually(lambda: len(arena.games()) == 48)
        assert arena("export").stdout == arena("-C", tmp_path / "copy", "export").stdout
        server.entrant("cy", signed_in=False).submit(stdio_bot(tmp_path / "cy", bid=4))
        table = server.finished("ada@1", "bob@1", "cy@1")
    assert (table["games"], [len(row["rank_interval"]) for row in table["standings"]]) == (96, [2, 2, 2])
