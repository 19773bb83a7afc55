"""The pages in each browser, on a phone and on a desktop, light and dark."""

import json
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest

from arena.records.line_up import LineUp
from tests.support.filled_league import fill_league
from tests.support.viewed_games import board_with_a_forfeit, short_game, with_an_exchange

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser")]

ALPHA, BRAVO = (f"cs4701-team-{team}-final-submission" for team in ("alpha", "bravo"))
SHORT = {"rules.max_hands": 2}

# Is each line of the element's text inside every box around it that would cut it off?
IS_ALL_SHOWN = """(() => {
  const range = document.createRange();
  range.selectNodeContents(it);
  const text = range.getBoundingClientRect();
  for (let box = it; box; box = box.parentElement) {
    const { left, right } = box.getBoundingClientRect();
    const cuts = box === document.body || getComputedStyle(box).overflowX !== "visible";
    if (cuts && (text.left < left - 1 || text.right > right + 1)) return false;
  }
  return text.width > 0;
})()"""
# Is the middle of the card's rank on top, and the middle of its suit?
IS_UNCOVERED = """[...it.children].every((corner) => {
  corner.scrollIntoView({ block: "center" });
  const { x, y, width, height } = corner.getBoundingClientRect();
  return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""


@pytest.fixture(scope="module")
def six_bots(tmp_path_factory):
    """A class's site after two rounds."""
    folder = tmp_path_factory.mktemp("six")
    fill_league(folder, [ALPHA, BRAVO, "faulty", "wild", "W" * 40], 2, SHORT, round_name="one")
    return fill_league(folder, ["ada"], 4, round_name="two")


@pytest.fixture(scope="module")
def forty_bots(tmp_path_factory):
    return fill_league(
        tmp_path_factory.mktemp("forty"), [f"bot{n}" for n in range(40)], 1, {"rules.max_hands": 1}
    )


@pytest.fixture
def hosted():
    """Gives the address of a folder on a static host, which lets browsers keep every file for a day."""

    class Caching(SimpleHTTPRequestHandler):
        def end_headers(self):
            self.send_header("Cache-Control", "max-age=86400")
            super().end_headers()

    hosts = []

    def host(folder):
        hosts.append(
            server := ThreadingHTTPServer(("127.0.0.1", 0), partial(Caching, directory=folder.parent))
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/{folder.name}/"

    yield host
    for server in hosts:
        server.shutdown()
        server.server_close()


def assert_pages_fit(tab, files, dark):
    for turn_to, width in (tab.on_phone, 390), (tab.on_desktop, 1280):
        turn_to()
        for file in files:
            tab.go(file.as_uri())
            assert tab.value("document.documentElement.scrollWidth") == width, file.name
            red = tab.value("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
            assert (red < 128) == dark


def one_of_each_kind(site, forty_bots):
    kinds = "index.html", "replay.html", "bots/faulty.html", f"bots/{'W' * 40}*", "losses/faulty.html"
    return [*(next(site.glob(kind)) for kind in kinds), forty_bots / "index.html"]


def test_every_kind_of_page_fits_the_screen_in_the_light(page, site, six_bots, forty_bots):
    assert_pages_fit(page, [*one_of_each_kind(site, forty_bots), six_bots / "index.html"], dark=False)


def test_every_kind_of_page_fits_the_screen_in_the_dark(browser, six_bots, forty_bots):
    from tests.support.browser import opened

    with opened(browser, dark=True) as tab:
        assert_pages_fit(tab, one_of_each_kind(six_bots, forty_bots), dark=True)
        assert tab.take_problems() == []


def test_from_a_static_host_the_standings_lead_to_a_bot_and_on_to_a_game_that_it_lost(page, site, hosted):
    standings = json.loads((site / "leaderboard.json").read_text())["standings"]
    page.go(hosted(site))
    assert page.texts(".standings a") == [each["bot"] for each in standings]
    assert len(page.texts(".plot circle")) == 2 * len(standings)
    assert len(page.texts(".crosstable td[title]")) == 20
    page.follow(".standings a[href*=wild]")
    page.follow("#losses a")
    page.press("END")
    winners = page.texts(".score b")["East–West win" in page.text(".said")]
    assert "wild@1" in page.texts(".who")
    assert "wild@1" not in winners


def test_after_publishing_again_a_new_link_is_not_answered_from_the_cache(page, hosted, tmp_path):
    address = hosted(fill_league(tmp_path, ["ada", "bob"], 1, SHORT))
    page.go(address)
    page.follow(".boards a")
    fill_league(tmp_path, ["ada"], 1)
    page.go(f"{address}index.html")
    page.follow(".boards a")
    assert page.text("#message") == ""
    assert "ada@2" in page.texts(".who")


def test_on_a_phone_long_names_are_shown_whole_in_the_crosstable_and_the_plots(page, six_bots):
    page.on_phone()
    page.go((six_bots / "index.html").as_uri())
    for place in ".standings", ".crosstable", ".plot", ".ranks":
        assert {f"{ALPHA}@1", f"{BRAVO}@1"} <= set(page.texts(f"{place} .bot"))
        assert all(page.each(f"{place} .bot", IS_ALL_SHOWN)), place
    middle = "it.getBoundingClientRect().y + it.getBoundingClientRect().height / 2"
    ends = page.each(".ranks g circle:last-of-type", middle)
    assert ends == pytest.approx(page.each(".ranks .bot", middle), abs=1)


@pytest.mark.parametrize(
    ("players", "shown"),
    [
        ([ALPHA, BRAVO], ["…alpha-final-submission", "…bravo-final-submission"]),
        ([f"/home/{'deep/' * 30}{end}/bot.py" for end in ("new", "old")], ["…new/bot.py", "…old/bot.py"]),
        ([f"{ALPHA}@1", f"{ALPHA}@2"], ["…1", "…2"]),
        (["x" * 60 + "a", "x" * 60 + "b"], ["…" + "x" * 12 + "a", "…" + "x" * 12 + "b"]),
    ],
    ids=["teams", "paths", "versions", "no words"],
)
def test_on_a_phone_the_viewer_tells_long_names_apart(viewer, pick, players, shown):
    viewer.on_phone()
    pick(replace(short_game(), line_up=LineUp(*((name, name) for name in players))))
    assert viewer.texts(".who") == shown * 2
    assert viewer.texts(".score b") == shown
    assert all(viewer.each(".who, .score b", IS_ALL_SHOWN))


def test_four_long_names_that_differ_in_two_places_are_told_apart(viewer, pick):
    sides = [tuple(f"{team}-final-submission-of-the-year-{end}" for end in "ab") for team in ("one", "two")]
    pick(replace(short_game(), line_up=LineUp(*sides)))
    assert len(set(viewer.texts(".who"))) == 4


def test_on_a_phone_a_crosstable_of_six_shows_every_column_and_interval(page, six_bots):
    page.on_phone()
    page.go((six_bots / "index.html").as_uri())
    assert page.each(".crosstable td small", IS_ALL_SHOWN) == [True] * 30
    assert page.each(".scroll", "it.scrollWidth - it.clientWidth") == [0]
    assert page.each(".scroll-hint", "it.checkVisibility()") == [False]


@pytest.mark.parametrize("width", [320, 390, 760, 1200])
def test_a_crosstable_that_does_not_fit_says_so(page, six_bots, forty_bots, width):
    page.resize(width, 800)
    for file in six_bots / "index.html", forty_bots / "index.html":
        page.go(file.as_uri())
        overflows = page.each(".scroll", "it.scrollWidth > it.clientWidth")
        assert page.each(".scroll-hint", "it.checkVisibility()") == overflows, file


@pytest.mark.parametrize("bidder", [0, 1], ids=["South holds them", "West holds them"])
def test_fifteen_cards_in_a_hand_can_all_be_read(viewer, pick, bidder):
    record = with_an_exchange([bidder])
    pick(record)
    viewer.press(*["]"] * (record.hands_played - 1), "RIGHT", "RIGHT")
    assert len(viewer.texts(f".seat-{bidder + 2} .card")) == 15
    for size in (390, 844), (320, 700), (1280, 800):
        viewer.resize(*size)
        assert viewer.each(".held .card", IS_UNCOVERED) == [True] * 52, size
        assert viewer.each(".plate", IS_UNCOVERED) == [True] * 4, size


def test_on_a_phone_both_tables_are_on_the_screen_at_once_and_every_card_can_be_read(viewer, pick):
    viewer.on_phone()
    record = with_an_exchange([1])
    pick(replace(record, leg=0), replace(record, leg=1))
    viewer.press("b", *["]"] * (record.hands_played - 1), "RIGHT", "RIGHT")
    for keys in (), ("SHIFT+RIGHT", "SHIFT+RIGHT"):
        viewer.press(*keys)
        viewer.value("scrollTo(0, 0)")
        boxes = viewer.boxes(".stage, #controls")
        assert all(above["bottom"] <= below["top"] for above, below in pairwise(boxes))
        assert boxes[-1]["bottom"] <= 844
        assert viewer.each(".card", IS_UNCOVERED) == [True] * 104


def test_on_a_desktop_the_reason_why_one_of_two_games_stopped_is_on_the_screen(viewer, pick):
    pick(*board_with_a_forfeit())
    viewer.press("b", *["SHIFT+RIGHT"] * 3)
    viewer.value("scrollTo(0, 0)")
    [reason], [controls] = viewer.boxes(".said.end"), viewer.boxes("#controls")
    assert reason["bottom"] <= controls["top"]


def test_the_sheets_headings_stay_while_it_scrolls(viewer, pick):
    viewer.on_phone()
    pick(short_game(hands=30))
    viewer.press("END")
    assert viewer.each(".sheet .scroll", "it.scrollTop > 300 && it.scrollWidth === it.clientWidth") == [True]
    [scroller], [headings] = viewer.boxes(".sheet .scroll"), viewer.boxes(".sheet thead")
    assert headings["top"] == pytest.approx(scroller["top"], abs=1)
