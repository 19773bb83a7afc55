import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from arena.records.json_lines import game_json
from arena.records.replay import replay
from arena.rules.cards import names
from arena.rules.hand import Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from tests.support.playouts import random_record

pytestmark = pytest.mark.browser

HOSTILE = "<img src=x onerror=alert(1)></select><script>alert(2)</script>"

# What the table shows after each press of the right arrow, until the game is over.
EVERY_POSITION = """() => {
  const all = (within, selector) => [...within.querySelectorAll(selector)];
  const cards = (within) => all(within, ".card").map((card) => card.dataset.card ?? null);
  const seen = [];
  for (;;) {
    const now = {
      held: all(document, ".held").map(cards),
      trick: cards(document.querySelector(".trick")),
      taken: all(document, ".taken").map((each) => parseInt(each.textContent) || 0),
      points: all(document, ".points").map((each) => Number(each.textContent.replace("−", "-"))),
      said: document.querySelector(".said").textContent,
      markup: document.querySelector(".stage").innerHTML,
    };
    if (now.markup === seen.at(-1)?.markup) return seen;
    seen.push(now);
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  }
}"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, timeout=300_000)


@pytest.fixture(scope="module")
def tab(browser):
    tab = browser.new_page()
    tab.set_default_timeout(120_000)
    tab.problems, tab.requests = [], []
    tab.on("console", lambda message: tab.problems.append(message.text))
    tab.on("pageerror", lambda error: tab.problems.append(str(error)))
    tab.on("requestfailed", lambda request: "icon.svg" in request.url or tab.problems.append(request.url))
    tab.on("request", lambda request: tab.requests.append(request.url))
    return tab


@pytest.fixture
def page(tab):
    """A test fails if its page logs anything, throws, or breaks its content security policy."""
    tab.goto("about:blank")
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.problems.clear()
    tab.requests.clear()
    yield tab
    assert tab.problems == []


@pytest.fixture
def viewer(page, site):
    page.goto((site / "replay.html").as_uri())
    return page


def pick(viewer, *lines):
    text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
    viewer.set_input_files(
        "#file", {"name": "games.jsonl", "mimeType": "text/plain", "buffer": text.encode()}
    )
    viewer.wait_for_function("() => document.getElementById('file').value === ''")


def press(viewer, *keys):
    for key in keys:
        viewer.keyboard.press(key)
    return viewer.inner_text("#where")


def with_an_exchange():
    records = (random_record(LOW_CLUB.adjusted(max_hands=3), seed) for seed in range(100))
    return next(record for record in records if record.hands[-1].returned)


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1280, "light")])
def test_every_page_fits_the_screen_and_loads_only_its_own_files(page, site, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    files = sorted(site.rglob("*.html"))
    assert len(files) == 7
    for file in files:
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == width, file.name
        red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
        assert (red < 128) == (scheme == "dark")
    assert all(url.startswith(site.as_uri()) for url in page.requests)


def test_from_a_static_host_the_standings_lead_to_a_bot_and_on_to_its_game(page, site):
    standings = json.loads((site / "leaderboard.json").read_text())["standings"]
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{host.server_port}/local/")
        assert page.locator(".standings a").all_inner_texts() == [each["bot"] for each in standings]
        assert page.locator(".plot circle").count() == 2 * len(standings)
        assert page.locator(".crosstable td[title]").count() == 20
        page.locator(".standings").get_by_role("link", name="wild").click()
        page.locator(".boards a").first.click()
        page.wait_for_selector(".felt")
        assert "wild@1" in page.locator(".who").all_inner_texts()
        host.shutdown()


def test_the_policy_refuses_markup_made_from_a_string(viewer):
    with pytest.raises(Exception, match="TrustedHTML"):
        viewer.evaluate("document.body.innerHTML = '<b>bold</b>'")
    viewer.wait_for_function("() => true")
    viewer.problems[:] = [each for each in viewer.problems if "TrustedHTML" not in each]


@pytest.mark.parametrize("rules", ["classic", "low-club"])
def test_the_table_agrees_with_the_rules_after_every_card(viewer, rules):
    record = random_record(CLASSIC.adjusted(max_hands=2), 4) if rules == "classic" else with_an_exchange()
    pick(viewer, game_json(record))
    shown = viewer.evaluate(EVERY_POSITION)
    before_a_card = [shown[place - 1] for place, each in enumerate(shown) if each["trick"]]
    true = [
        ([set(names(cards)) for cards in game.hand.held], list(game.hand.tricks_won), list(game.scores))
        for game, _ in replay(record)
        if game.hand.question is Question.PLAY
    ]
    assert len(true) == 52 * record.hands_played
    assert [(list(map(set, each["held"])), each["taken"], each["points"]) for each in before_a_card] == true
    assert shown[-1]["points"] == list(record.hands[-1].scores)
    assert ("North–South win", "East–West win")[record.winner] in shown[-1]["said"]


@pytest.mark.parametrize("offset", [0, 1], ids=["the blind nil bidder", "an opponent"])
def test_a_seats_view_holds_no_card_that_it_could_not_see(viewer, offset):
    record = with_an_exchange()
    hand = record.hands[-1]
    seat = (hand.blind_nil_seat + offset) % 4
    pick(viewer, game_json(record))
    viewer.select_option("#seat", str(seat))
    viewer.click(f".sheet button[value='{record.hands_played - 1}']")
    assert viewer.inner_text(".sheet [aria-current]").strip() == str(record.hands_played)
    deal, blind_nil, passing, *later = viewer.evaluate(EVERY_POSITION)

    assert deal["held"] == [[None] * 13] * 4
    assert set(blind_nil["held"][seat]) == set(names(hand.deal[seat]))
    assert ("two cards" in passing["said"]) == bool(offset)
    for position in (blind_nil, passing, *later):
        own = position["held"].pop(seat)
        assert not any(card for cards in position["held"] for card in cards)
        labels = position["markup"].count(" of clubs") - position["said"].count(" of clubs")
        assert labels == sum(card[1] == "C" for card in own + position["trick"])


def test_the_keys_step_by_card_trick_and_hand(viewer):
    pick(viewer, game_json(random_record(CLASSIC.adjusted(max_hands=3), 4)))
    assert press(viewer, "ArrowLeft") == "Hand 1 of 3, deal"
    assert press(viewer, "ArrowRight") == "Hand 1 of 3, bidding"
    assert "East bids" in viewer.text_content("[aria-live]")
    assert press(viewer, *["Shift+ArrowRight"] * 3) == "Hand 1 of 3, trick 2"
    assert viewer.locator(".trick .card").count() == 4
    assert press(viewer, "]") == "Hand 2 of 3, deal"
    assert press(viewer, "ArrowLeft") == "Hand 1 of 3, score"
    assert press(viewer, "End", "ArrowRight") == "Hand 3 of 3, score"
    assert press(viewer, "Home") == "Hand 1 of 3, deal"
    viewer.get_by_role("button", name="Play by itself").click()
    viewer.wait_for_function("() => !document.getElementById('where').textContent.includes('deal')")


def test_a_boards_two_games_stand_side_by_side_with_the_same_cards_and_the_sides_swapped(viewer):
    press(viewer, "b", "Home")
    first, second = viewer.locator(".felt").all()
    assert first.bounding_box()["y"] == second.bounding_box()["y"]
    assert first.locator(".held").all_inner_texts() == second.locator(".held").all_inner_texts()
    north, east, south, west = first.locator(".who").all_inner_texts()
    assert second.locator(".who").all_inner_texts() == [east, north, west, south]
    press(viewer, "End")
    assert all("the game" in said.lower() for said in viewer.locator(".said").all_inner_texts())


def test_the_address_brings_a_position_back(viewer):
    viewer.select_option("#board", "2")
    press(viewer, "Home", "v", "v", "Shift+ArrowRight", "Shift+ArrowRight")
    viewer.wait_for_function("() => location.hash.endsWith('step=11&seat=1')")
    table = viewer.inner_html(".stage")
    viewer.reload()
    assert viewer.inner_html(".stage") == table


def test_a_forfeit_ends_the_game_where_it_came(viewer):
    pick(viewer, game_json(random_record(CLASSIC, 4, forfeit_if=lambda hand: len(hand.plays) == 6)))
    press(viewer, "End")
    assert "forfeits (timeout)" in viewer.inner_text(".said")
    assert viewer.locator(".trick .card").count() == 2


def test_hostile_text_in_a_file_stays_text(viewer):
    game = game_json(random_record(CLASSIC.adjusted(max_hands=1), 4))
    pick(
        viewer, game | {"id": HOSTILE, "players": [HOSTILE, "\u202eevil\x1b[2J", "x" * 100_000, "__proto__"]}
    )
    assert viewer.locator(".who").all_text_contents() == [
        HOSTILE,
        "\ufffdevil\ufffd[2J",
        "x" * 80 + "…",
        "__proto__",
    ]
    assert HOSTILE in viewer.locator("#board option").last.text_content()
    assert viewer.locator("main img, main script").count() == 0
    assert viewer.evaluate("document.documentElement.scrollWidth") == 1280


def test_a_bad_file_is_refused_with_its_cause_and_the_open_game_stays(viewer):
    game = game_json(random_record(CLASSIC.adjusted(max_hands=1), 4))
    hand, table = game["hands"][0], viewer.inner_html(".stage")
    for lines, cause in [
        ([], "no game"),
        ([game, "{"], "game 2: it is not JSON"),
        (["null"], "format_version"),
        ([game | {"players": [1, 2, 3, 4]}], "'players'"),
        ([game | {"fault": {"seat": 0, "kind": HOSTILE}}], "'fault'"),
        ([game | {"hands": [hand | {"plays": ["AS", "AS"]}]}], "'plays'"),
        ([game | {"hands": [hand | {"deal": [hand["deal"][0]] * 4}]}], "'deal'"),
    ]:
        pick(viewer, *lines)
        assert cause in viewer.get_by_role("alert").inner_text()
        assert viewer.inner_html(".stage") == table


def test_a_large_export_is_opened_only_so_far_and_says_so(viewer):
    pick(viewer, *[json.dumps(game_json(random_record(CLASSIC.adjusted(max_hands=1), 4)))] * 2001)
    assert "only its first 2000 games" in viewer.get_by_role("alert").inner_text()
