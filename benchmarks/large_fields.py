"""What large fields cost.  python benchmarks/large_fields.py DIR [sixty] [estimate] [growth] [thousand]

The entries are copies of one real bot, and the stored games are copies of real ones.
"""

import contextlib
import json
import math
import random
import shutil
import signal
import sqlite3
import statistics
import subprocess
import sys
import time
import tracemalloc
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import httpx
import psutil
from measuring import ARENA, timed
from stores import games_and_hands, writing

from arena.execution.units import Fixture
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.schedule.next_plan import next_plan
from arena.league.schedule.run_setup import RunSetup, begin_run
from arena.league.schedule.server_play_order import FairShares
from arena.league.standings import current_table
from arena.records.hashes import game_hash, match_hash
from arena.records.line_up import LEGS
from arena.records.reading import read_games
from arena.records.record import PlayedBoard
from arena.records.result import board_result
from arena.referee.room import usual_hands
from arena.rules.ruleset import CLASSIC
from arena.store.entries import add_entry, newest_entries
from arena.store.matches import count_games
from arena.store.measurements import add_costs, stored_costs

GRADED = Path(__file__).with_name("graded")
THINKER = """
import time
from arena.reference_bots.careful import Careful
from arena.sdk import run

class Thinker(Careful):
    def play(self, view):
        time.sleep(0.02)
        return super().play(view)

run(Thinker)
"""


def copies(folder: Path, bot: Path, count: int, *settings: object) -> Path:
    timed(ARENA, "-C", folder, "init", *settings)
    timed(ARENA, "-C", folder, "submit", bot, "--trusted", "--name", "e0")
    with writing(folder) as session:
        first = newest_entries(session)["e0"]
        cost = stored_costs(session)[first.label]
        for number in range(1, count):
            add_entry(session, replace(first, name=f"e{number}"))
        add_costs(session, {f"e{number}@1": cost for number in range(count)})
    return folder


def real_boards(scratch: Path) -> dict[int, list[PlayedBoard]]:
    """Boards of one hand, by the number of games that side `a` won."""
    record = scratch / "games.jsonl"
    if not record.exists():
        timed(ARENA, "match", "careful", "greedy", "--boards", 60, "--max-hands", 1, "--record", record)
    games = sorted(read_games(record), key=lambda game: (game.board, game.leg))
    boards: dict[int, list[PlayedBoard]] = {0: [], 1: [], 2: []}
    for first, second in zip(games[::2], games[1::2], strict=True):
        if None not in (first.winner, second.winner):
            boards[(first.winner == 0) + (second.winner == 1)].append((first, second))
    return boards


def store_made_up(league: League, fixtures: Sequence[Fixture], boards: dict[int, list[PlayedBoard]]) -> None:
    """Each entry has a skill of its own, which decides how likely it is to win.

    The rows are written in bulk, which is many times quicker. Each game keeps the hash of its original.
    """
    rng, skill = random.Random(len(fixtures)), cache(lambda bot: random.Random(bot).gauss())
    keys = [json.dumps(board_result(boards[won][0])) for won in range(3)]
    columns = [
        [
            (game.ending, game.winner, game_hash(game), zlib.compress(game.packed_hands))
            for game in boards[won][0]
        ]
        for won in range(3)
    ]
    with contextlib.closing(sqlite3.connect(league.folder.database)) as database, database:
        for fixture in fixtures:
            line_up, (a, b) = str(fixture.line_up), fixture.line_up.bots
            chance = math.erfc((skill(b) - skill(a)) / math.sqrt(2)) / 2
            won = {number: (rng.random() < chance) + (rng.random() < chance) for number in fixture.boards}
            match, stored = database.execute(
                "INSERT INTO match (line_up, public_id, boards, hands, totals) VALUES (?, ?, 0, 0, '{}') "
                "ON CONFLICT DO UPDATE SET boards = boards RETURNING id, totals",
                (line_up, fixture.line_up.id),
            ).fetchone()
            totals = Counter(json.loads(stored)) + Counter(keys[each] for each in won.values())
            database.executemany(
                "INSERT OR IGNORE INTO match_bot VALUES (?, ?)", [(a, line_up), (b, line_up)]
            )
            database.executemany(
                "INSERT INTO game (match_id, board, leg, ending, winner, hash, record) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(match, number, leg, *columns[each][leg]) for number, each in won.items() for leg in LEGS],
            )
            games = database.execute("SELECT 2 * board + leg, hash FROM game WHERE match_id = ?", (match,))
            hashes = json.dumps(match_hash(dict(games))._asdict())
            database.execute(
                "UPDATE match SET boards = ?1, hands = 2 * ?1, totals = ?2, hashes = ?3 WHERE id = ?4",
                (totals.total(), json.dumps(totals), hashes, match),
            )


def begin(league: League, boards: int | None = None) -> RunSetup:
    with league.database.writing() as session:
        return begin_run(session, league.settings, boards)


@contextlib.contextmanager
def cpu_time(what: str) -> Iterator[None]:
    started = time.process_time()
    yield
    print(f"  {time.process_time() - started:.2f} CPU-seconds: {what}", flush=True)


def thinkers(folder: Path, count: int, *settings: object) -> Path:
    (bot := folder.with_name("thinker.py")).write_text(THINKER)
    shutil.rmtree(folder, ignore_errors=True)
    return copies(folder, bot, count, *settings)


def dry_run(folder: Path, *options: object) -> tuple[int, float]:
    """The games, and the seconds that they are estimated to take."""
    said = timed(ARENA, "-C", folder, "run-league", "--dry-run", "--format", "json", *options).json
    return said["missing_games"], said["estimated_seconds"]


def sixty(scratch: Path) -> None:
    folder = thinkers(scratch / "sixty", 60)
    shutil.rmtree(ladder := scratch / "sixty-ladder", ignore_errors=True)
    timed(ARENA, "-C", ladder, "init", "--from", folder, "--pairing", "ladder")
    with writing(folder) as session:
        print(cost := stored_costs(session)["e0@1"])
    with open_league(Folder(ladder)) as league:
        setup, boards = begin(league), real_boards(scratch)
        with league.database.writing() as session:
            add_costs(session, {label: cost for label in setup.entries_by_label if label[1].isdigit()})
        estimates = {jobs: [dry_run(each, "--jobs", jobs) for each in (folder, ladder)] for jobs in (1, 2)}
        games = []
        for upload in range(11):
            before = games_and_hands(ladder)[0]
            while fixtures := next_plan(league.database, begin(league)).fixtures:
                store_made_up(league, fixtures, boards)
            games.append(games_and_hands(ladder)[0] - before)
            with league.database.writing() as session:
                add_entry(session, replace(newest_entries(session)[f"e{upload}"], version=2))
    uploads = games[1:]
    print(f"The ladder played {games[0]:,} games, and ten uploads {min(uploads):,} to {max(uploads):,} each.")
    for jobs, ((_, round_robin), (count, seconds)) in estimates.items():
        median, most = (each(uploads) * seconds / count / 3600 for each in (statistics.median, max))
        print(
            f"--jobs {jobs}: a round robin takes {round_robin / 3600:,.0f} hours, and the ladder "
            f"{seconds / 3600:.1f} (target 50). An upload takes {median:.1f}, "
            f"and at most {most:.1f} (target 3)."
        )


def estimate(scratch: Path) -> None:
    folder = thinkers(scratch / "estimate", 4, "--no-reference-bots", "--pairing", "ladder")
    options = "--boards-each", 3, "--jobs", 1
    games, seconds = dry_run(folder, *options)
    took, hands = timed(ARENA, "-C", folder, "run-league", *options).wall, games_and_hands(folder)[1]
    print(
        f"{games} games were estimated at {seconds:,.0f} s, for {usual_hands(CLASSIC)} hands each. "
        f"They took {took:,.0f} s, for {hands / games:.1f} hands each."
    )


def growth(scratch: Path) -> None:
    for count in (200, 600):
        folder = copies(
            scratch / f"growth-{count}", GRADED, count, "--no-reference-bots", "--rule", "max_hands=1"
        )
        with open_league(Folder(folder)) as league:
            store_made_up(league, next_plan(league.database, begin(league, 1)).fixtures, real_boards(scratch))
            print(f"A round robin of {count}, with one board stored for each match:")
            with cpu_time("beginning a slice, which holds the write lock"):
                setup = begin(league)
            with cpu_time("planning the slice"):
                assert FairShares().next_slice(league.database, setup, 1, 0)
            tracemalloc.start()
            FairShares().next_slice(league.database, setup, 1, 0)
            print(f"  {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB: the most that planning it holds")
            tracemalloc.stop()
        print(f"  {timed(ARENA, '-C', folder, 'run-league', '--dry-run').cpu:.1f} CPU-seconds: --dry-run")


def thousand(scratch: Path) -> None:
    if not (folder := scratch / "thousand").exists():
        copies(folder, GRADED, 1000, "--no-reference-bots", "--pairing", "ladder", "--rule", "max_hands=1")
        with open_league(Folder(folder)) as league:
            setup, boards = begin(league, 1000), real_boards(scratch)
            while True:
                with league.database.reading() as session:
                    games = count_games(session)
                with cpu_time(f"planning a wave after {games:,} games (target 2)"):
                    fixtures = next_plan(league.database, setup).fixtures
                if not fixtures:
                    break
                store_made_up(league, fixtures, boards)
    with open_league(Folder(folder)) as league, cpu_time("the ratings (target 5)"):
        table = current_table(league)
    print(f"{len(table.standings):,} entries, {table.games:,} games and {len(table.totals):,} matches.")
    shutil.rmtree(served := scratch / "thousand-served", ignore_errors=True)
    shutil.copytree(folder, served, ignore=shutil.ignore_patterns("serving"))
    newcomers(served, ["first", "second"])
    with open_league(Folder(served)) as league:
        with league.database.writing() as session:
            add_entry(session, replace(newest_entries(session)["e0"], name="third"))
        setup = begin(league)
        store_made_up(league, next_plan(league.database, setup).fixtures, real_boards(scratch))
        with cpu_time("planning a newcomer's next wave (target 2)"):
            fixtures = next_plan(league.database, setup).fixtures
        store_made_up(league, fixtures, real_boards(scratch))
        setup = begin(league, setup.boards + 100)
        with cpu_time("planning a further wave for the whole field (target 2)"):
            assert next_plan(league.database, setup).fixtures


def newcomers(folder: Path, names: Sequence[str]) -> None:
    """Serve the league, and enter two bots: one when the server is idle, and one while it writes the site."""
    command = [ARENA, "-C", folder, "serve", "--trusted", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        client = httpx.Client(base_url=server.stdout.readline().split()[-1], timeout=300, trust_env=False)
        site, peak_mb = folder / "leaderboards/local", 0.0

        def cpu_so_far() -> float:
            """It also notes the memory. Pages that the processes share are counted once."""
            nonlocal peak_mb
            seconds = megabytes = 0.0
            for process in [top := psutil.Process(server.pid), *top.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    seconds += sum(process.cpu_times()[:4])
                    megabytes += (
                        0 if "bot.py" in process.cmdline() else process.memory_full_info().pss / 2**20
                    )
            peak_mb = max(peak_mb, megabytes)
            return seconds

        def wait_until(is_done: Callable[[], bool]) -> None:
            while not is_done():
                cpu_so_far()
                time.sleep(0.3)

        def wait_until_written(file: str) -> None:
            since = time.time()
            wait_until(lambda: (site / file).exists() and (site / file).stat().st_mtime > since)

        def has_a_rank(bot: str) -> bool:
            rows = client.get("/api/v1/leaderboard").json().get("standings", [])
            return any(row["name"] == bot and row["rank"] for row in rows)

        def is_served(page: str) -> bool:
            with ThreadPoolExecutor() as pool:
                wait_until((reply := pool.submit(client.get, page)).done)
            return reply.result().is_success

        def enter(name: str, when: str) -> None:
            with writing(folder) as session:
                add_entry(session, replace(first := newest_entries(session)["e0"], name=name))
                add_costs(session, {f"{name}@1": stored_costs(session)[first.label]})
            started, cpu = time.monotonic(), cpu_so_far()
            wait_until(lambda: has_a_rank(name))
            seconds, cpu = time.monotonic() - started, cpu_so_far() - cpu
            print(
                f"{when}: a first rank after {seconds:.1f} s (target 10), and {cpu:.1f} CPU-seconds",
                flush=True,
            )

        try:
            for page in ("/", "/bots/e0.html"):
                wait_until(partial(is_served, page))
            wait_until_written("index.html")
            enter(names[0], "Idle")
            wait_until_written("bots/e0.html")
            enter(names[1], "While the site is written")
            wait_until(partial(is_served, "/leaderboard.json"))
            print(f"The server's peak was {peak_mb:.0f} MB (target 500).", flush=True)
        finally:
            server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    (scratch := Path(sys.argv[1]).resolve()).mkdir(exist_ok=True)
    measures = {each.__name__: each for each in (sixty, estimate, growth, thousand)}
    for measure in sys.argv[2:] or measures:
        measures[measure](scratch)
