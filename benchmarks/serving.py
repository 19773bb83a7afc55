"""How soon a served league answers: one upload, sixty at once, and a crowd reading a large league.

It needs a container engine and the extra `server`.  python benchmarks/serving.py [one] [sixty] [crowd]
"""

import contextlib
import http.client
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

import httpx
from measuring import ARENA, timed
from stores import games_and_hands, writing

from arena.bots.sources.kits import kit_files
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.schedule.plan import make_plan
from arena.league.schedule.run_setup import read_setup
from arena.records.line_up import LineUp
from arena.records.reading import read_games
from arena.server.accounts import invite
from arena.store.entries import add_entry, newest_entries
from arena.store.games import add_boards
from arena.store.matches import find_matches, stored_matches
from arena.store.measurements import add_costs, stored_costs

ENTRANTS, BOARDS_STORED, READERS = 100, 94, 50
KIT = kit_files("python", "mybot")["bot.py"]
# It keeps a core busy for 30 ms of the 100 that a bid may take, so it would feel a crowded machine.
THINKER = """
import time
from arena.sdk import Bot, run

class Thinker(Bot):
    def bid(self, view):
        until = time.thread_time() + 0.03
        while time.thread_time() < until:
            pass
        return max(1, sum(card.rank >= 13 for card in view.hand))

    def play(self, view):
        return view.legal[0]

run(Thinker)
"""


@contextlib.contextmanager
def served(folder: Path) -> Iterator[str]:
    command = [ARENA, "-C", folder, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.send_signal(signal.SIGINT)


def entrant(folder: Path, url: str, name: str) -> httpx.Client:
    with open_league(Folder(folder)) as league:
        headers = {"Authorization": f"Bearer {invite(league, name).token}"}
    return httpx.Client(
        base_url=f"{url}/api/v1/", headers=headers, timeout=120, verify=False, trust_env=False
    )


def wait_for(look: Callable[[], object], every: float = 0.5) -> None:
    while not look():
        time.sleep(every)


def upload(client: httpx.Client, source: str, every: float = 0.5) -> tuple[float, str]:
    """The seconds until its verdict, and the verdict."""
    started = time.monotonic()
    accepted = client.post("submissions", files={"file": ("bot.py", source.encode())}).raise_for_status()
    address = f"submissions/{accepted.json()['id']}"
    wait_for(lambda: client.get(address).json()["status"] in ("entered", "refused"), every)
    return time.monotonic() - started, client.get(address).json()["status"]


def upload_to_a_rank(client: httpx.Client, source: str) -> str:
    started = time.monotonic()
    seconds, status = upload(client, source)
    assert status == "entered"
    wait_for(lambda: client.get("me").json()["rank"])
    ranked = time.monotonic() - started
    return f"verdict in {seconds:.1f} s (target 30), a rank in {ranked:.1f} s (target 120)"


def one(folder: Path) -> None:
    """The ladder is busy throughout: first with the reference bots, and then with the earlier uploads."""
    with served(folder) as url:
        for number in range(3):
            result = upload_to_a_rank(entrant(folder, url, f"e{number}"), f"{KIT}# {number}\n")
            print(f"Upload {number + 1} of the Python kit to a new league: {result}")


def sixty(folder: Path) -> None:
    with served(folder) as url:
        clients = [entrant(folder, url, f"e{number}") for number in range(60)]
        started = time.monotonic()

        def at_its_second(number: int) -> tuple[float, str]:
            time.sleep(number)
            return upload(clients[number], f"{KIT}# {number}\n", every=2)

        with ThreadPoolExecutor(len(clients)) as threads:
            waits, verdicts = zip(*threads.map(at_its_second, range(len(clients))), strict=True)
        print(
            f"Sixty uploads in a minute: {dict(Counter(verdicts))} after {time.monotonic() - started:.0f} s. "
            f"The wait was {median(waits):.0f} s in the middle, and {max(waits):.0f} s at most."
        )


def fill(folder: Path) -> None:
    """A hundred entries of one real bot, and a million copies of real games. Six boards a match are left."""
    folder.mkdir()
    (bot := folder / "thinker.py").write_text(THINKER)
    timed(ARENA, "-C", folder, "submit", bot, "--name", "e0")
    timed(ARENA, "match", "careful", "greedy", "--boards", 200, "--record", folder / "games.jsonl")
    games = sorted(read_games(folder / "games.jsonl"), key=lambda game: (game.board, game.leg))
    boards, rng = list(zip(games[::2], games[1::2], strict=True)), random.Random(1)
    with writing(folder) as session:
        first = newest_entries(session)["e0"]
        for number in range(1, ENTRANTS):
            add_entry(session, replace(first, name=f"e{number}"))
            add_costs(session, {f"e{number}@1": stored_costs(session)[first.label]})
        line_ups = [
            each.line_up
            for each in make_plan(session, read_setup(session, Folder(folder).read_settings()[1])).fixtures
        ]
    for start in range(0, len(line_ups), 100):
        copies = (
            tuple(replace(game, line_up=line_up, board=number) for game in board)
            for line_up in line_ups[start : start + 100]
            for number, board in enumerate(rng.sample(boards, BOARDS_STORED))
        )
        with writing(folder) as session:
            add_boards(session, copies)


def read(
    url: str, reader: int, line_ups: list[LineUp], pause: float, until: float
) -> list[tuple[str, float]]:
    """One reader's pages, each asked for whole, and how long each took."""
    rng, connection, times = (
        random.Random(reader),
        http.client.HTTPConnection(url.removeprefix("http://")),
        [],
    )
    while time.monotonic() < until:
        time.sleep(rng.uniform(0, 2 * pause))
        bot, game = (
            f"e{rng.randrange(ENTRANTS)}",
            f"{rng.choice(line_ups).id}-{rng.randrange(BOARDS_STORED)}-0",
        )
        pages = {
            "standings": ["/"],
            "a bot": [f"/bots/{bot}.html"],
            "a version": [f"/bots/{bot}@1"],
            "search": [f"/search?q={bot}"],
            "games": [f"/games?bot={bot}&result={rng.choice(['', 'loss'])}"],
            "a game": [f"/games/{game}", f"/games/{game}/board.js"],
            "API standings": ["/api/v1/leaderboard"],
            "API games": [f"/api/v1/games?bot={bot}"],
        }
        kind, started = rng.choice(list(pages)), time.monotonic()
        for path in pages[kind]:
            connection.request("GET", path, headers={"X-Forwarded-For": f"192.0.2.{reader}"})
            answer = connection.getresponse()
            answer.read()
            assert answer.status == 200, (path, answer.status)
        times.append((kind, time.monotonic() - started))
    return times


def crowd(folder: Path) -> None:
    fill(folder)
    read_in_a_crowd(folder)


def read_in_a_crowd(folder: Path) -> None:
    with writing(folder) as session:
        line_ups = [each for each, match in stored_matches(session).items() if match.boards >= BOARDS_STORED]
    started = time.monotonic()
    with served(folder) as url:
        wait_for(lambda: httpx.get(url, timeout=60, trust_env=False).is_success, every=2)
        stored = games_and_hands(folder)[0]
        print(f"{stored:,} games. The first pages took {time.monotonic() - started:.0f} s.")
        for pause, seconds in ((1, 120), (0, 30)):
            until = time.monotonic() + seconds
            with ThreadPoolExecutor(READERS) as threads:
                readers = [threads.submit(read, url, each, line_ups, pause, until) for each in range(READERS)]
            by_kind = defaultdict(list)
            for kind, taken in (each for reader in readers for each in reader.result()):
                by_kind[kind].append(taken)
                by_kind["all (target 200)"].append(taken)
            pages = len(by_kind["all (target 200)"]) / seconds
            print(f"{READERS} readers who pause {pause} s get {pages:.0f} pages a second. 95% within, in ms:")
            print(
                "  "
                + ", ".join(f"{k} {1000 * quantiles(v, n=20)[-1]:.0f}" for k, v in sorted(by_kind.items()))
            )
        with writing(folder) as session:
            faults = len(list(find_matches(session, with_fault=True)))
        played = games_and_hands(folder)[0] - stored
        print(f"The ladder stored {played:,} games, and {faults} matches had a forfeit.")
        print(f"An upload to this league: {upload_to_a_rank(entrant(folder, url, 'newcomer'), KIT)}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("one", "sixty", "crowd"):
        with tempfile.TemporaryDirectory() as scratch:
            {"one": one, "sixty": sixty, "crowd": crowd}[name](Path(scratch, "league"))
        print(f"  (load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)", flush=True)
