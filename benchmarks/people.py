"""How soon people's cards are answered, at every table of a served league that is playing its own games.

It needs a container engine and the extra `server`.  python benchmarks/people.py [CARDS]
"""

import os
import random
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import httpx
from serving import KIT, entrant, served, upload
from stores import games_and_hands

from arena.league.folder import Folder
from arena.league.opening import init_league

PEOPLE, TARGET_MS = 8, 300


def play(url: str, person: int, bot: str, cards: int) -> list[float]:
    """The seconds from sending each card until the bots have all answered, and the person is asked again."""
    rng, times = random.Random(person), []
    headers = {"X-Forwarded-For": f"192.0.2.{person}"}
    with httpx.Client(base_url=url, headers=headers, timeout=120, verify=False, trust_env=False) as client:
        guard = re.search(r'name="guard" value="(\w+)"', client.get("/play").text)[1]
        while len(times) < cards:
            game = client.post("/play", data={"guard": guard, "partner": bot, "opponent": bot}).headers[
                "location"
            ]
            seen, move, is_card = client.get(f"{game}/position").json(), "", False
            while not seen["result"] and len(times) < cards:
                if asked := seen["asked"]:
                    time.sleep(rng.uniform(0, 1))
                    is_card, started = bool(asked["cards"]), time.monotonic()
                    move = rng.choice(asked["cards"]) if is_card else "3"
                fields = {"guard": guard, "at": seen["at"], "move": move if asked else ""}
                seen = client.post(f"{game}/moves", data=fields).raise_for_status().json()
                if is_card and (seen["asked"] or seen["result"]):
                    times.append(time.monotonic() - started)
            assert not (seen["result"] or {}).get("fault"), seen["result"]
            client.post(f"{game}/end", data={"guard": guard})
    return times


def main(folder: Path, cards: int) -> None:
    folder.mkdir()
    init_league(Folder(folder), {"boards": 100_000})
    with served(folder) as url:
        assert upload(entrant(folder, url, "kit"), KIT)[1] == "entered"
        for bot, where in (("learner", "a process"), ("kit@1", "the sandbox")):
            stored = games_and_hands(folder)[0]
            with ThreadPoolExecutor(PEOPLE) as threads:
                people = [threads.submit(play, url, each, bot, cards) for each in range(PEOPLE)]
            times = [1000 * taken for each in people for taken in each.result()]
            print(
                f"{PEOPLE} people with {bot}, in {where}: of {len(times):,} cards, half were answered in "
                f"{median(times):.0f} ms and 95% in {quantiles(times, n=20)[-1]:.0f} (target {TARGET_MS}). "
                f"The league stored {games_and_hands(folder)[0] - stored:,} games meanwhile.",
                flush=True,
            )
    print(f"  (load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "league"), int(sys.argv[1]) if sys.argv[1:] else 100)
