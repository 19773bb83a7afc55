"""How soon the pages of a league of 200 entrants can be used, in each browser. The target is 2 s.

Run it from the repository's root, after `.ci/browser`, as `python -m benchmarks.pages [FOLDER]`. It plays one
short board of all 19,900 matches, which takes a minute or two, and keeps that league in FOLDER if given one.
A page is usable once it has loaded, has been scrolled to its end, and has drawn that. Each figure is the
median of three loads from disk. The exit status is 1 if one misses the target.

It first prints the CPU time and size of the whole site, and the CPU time of a server's ranks and pages.
"""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import process_time

from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.standings import rated
from arena.league.standings_documents import leaderboard_json
from arena.publishing.site import publish
from arena.server.background.served_site import Edition
from arena.server.templates import served_templates
from tests.support.browser import BROWSERS, opened
from tests.support.filled_league import fill_league

ENTRANTS = [f"cs4701-team-{number:03}-final" for number in range(200)]
PAGES = (
    "index.html",
    f"bots/{ENTRANTS[100]}.html",
    "standings/2.html",
    "replay.html",
    f"losses/{ENTRANTS[100]}.html",
)
TARGET_SECONDS = 2.0

# The clock starts when the browser begins to fetch the page. A second frame begins once the first is drawn.
UNTIL_DRAWN = """new Promise((resolve) => {
  scrollTo(0, document.documentElement.scrollHeight);
  requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now() / 1000)));
})"""


def published_site(folder: Path) -> Path:
    if not Folder(folder).has_league:
        fill_league(folder, ENTRANTS, 1, {"rules.max_hands": 2}, published=False, round_name="final")
    with open_league(Folder(folder)) as league:
        shutil.rmtree(league.published, ignore_errors=True)
        with timed("rating and publishing the league and its round"):
            publish(league)
        with timed("rating and publishing again"):
            publish(league)
        sizes = Counter[str]()
        for file in league.published.rglob("*.*"):
            is_data = file.suffix in (".json", ".csv", ".md")
            sizes["the round's data" if file.parent.name == "final" else "data" if is_data else "pages"] += (
                file.stat().st_size
            )
        print(", ".join(f"{kind} {size / 1e6:.1f} MB" for kind, size in sorted(sizes.items())), flush=True)
        time_the_server(league)
        return league.published


def time_the_server(league: League) -> None:
    """What the pages' process does after a change, and then for each page that is read."""
    with timed("served: the ranks"), rated(league) as (session, table):
        leaderboard_json(table).json_text()
        edition = Edition(table, served_templates())
    for page in "index.html", "standings/2.html", *(f"bots/{name}@1.html" for name in ENTRANTS[:2]):
        with timed(f"served: {page}"), league.database.reading() as session:
            assert edition.text_of(session, page)


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = process_time()
    yield
    print(f"{what:56}{process_time() - started:6.2f} CPU-seconds", flush=True)


def seconds_until_usable(tab, page: Path) -> float:
    tab.go(page.as_uri())
    seconds = tab.value(UNTIL_DRAWN)
    assert tab.texts("table"), f"{page} shows nothing"
    assert tab.take_problems() == []
    return seconds


def main(folder: Path) -> int:
    site, slowest = published_site(folder), 0.0
    for browser in BROWSERS:
        with opened(browser) as tab:
            for screen, turn_to in ("phone", tab.on_phone), ("desktop", tab.on_desktop):
                turn_to()
                for page in PAGES:
                    seconds = median(seconds_until_usable(tab, site / page) for _ in range(3))
                    size = (site / page).stat().st_size / 1000
                    print(f"{browser:10}{screen:9}{page:40}{size:6.0f} KB{seconds:7.2f} s", flush=True)
                    slowest = max(slowest, seconds)
    print(f"the slowest took {slowest:.2f} s; the target is {TARGET_SECONDS:.0f} s")
    return int(slowest > TARGET_SECONDS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch).absolute()))
