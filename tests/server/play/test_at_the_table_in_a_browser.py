"""A whole game in real browsers: by touch on a phone in Chromium, and by keys and mouse in Firefox."""

import json

import pytest

from arena.league.folder import Folder
from arena.server.play.saved_games import SavedGames
from tests.support.people import CARD, TWO_HANDS, assert_nothing_hidden

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("club")]

# It keeps the text of every reply that the page asks for, through reloads.
KEEP_REPLIES = """() => {
  const original = fetch;
  window.fetch = async (...given) => {
    const response = await original(...given);
    sessionStorage.setItem(sessionStorage.length, await response.clone().text());
    return response;
  };
}"""
OPEN_CARD = "#hand [aria-disabled=false]"
WAITING = f"document.querySelector('{OPEN_CARD}, #question:not([hidden])')"


def tap(tab, selector):
    """Touch a button near its top left corner, which is all that shows of a card in the fan."""
    from selenium.webdriver.common.actions.action_builder import ActionBuilder
    from selenium.webdriver.common.actions.pointer_input import PointerInput

    tab.wait_for("!document.getAnimations().length")
    box = tab.boxes(selector)[0]
    actions = ActionBuilder(tab.driver, mouse=PointerInput("touch", "finger"), duration=0)
    actions.pointer_action.move_to_location(box["x"] + 11, box["y"] + box["height"] / 2).click()
    actions.perform()


def cards(tab):
    return tab.each("#hand button", "it.value")


def play_card(tab, by_touch):
    held = cards(tab)
    card, *others = tab.each(OPEN_CARD, "it.value")
    if by_touch:
        tap(tab, f"#hand [value='{card}']")
        if others:
            assert (tab.each("#hand .raised", "it.value"), cards(tab)) == ([card], held)
            tap(tab, f"#hand [value='{card}']")
    else:
        tab.press("END", "RIGHT", "ENTER")
    tab.wait_for(f"!document.querySelector(`#hand [value='{card}']`) || {len(held)} === 2")


def play_hand(tab, by_touch, tricks=12):
    """The last card of a hand is played for the person."""
    for _ in range(tricks):
        tab.wait_for(f"document.querySelector('{OPEN_CARD}')")
        play_card(tab, by_touch)
    tab.wait_for(WAITING)


def asks(tab, title):
    tab.wait_for(WAITING)
    assert title in tab.text("#question-title")
    assert tab.value("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_person_plays_a_game_with_a_blind_nil_reloads_and_is_never_sent_a_hidden_card(club, browser):
    from tests.support.browser import opened

    by_touch = browser == "chromium"
    with opened(browser, dark=not by_touch) as tab:
        choose = (lambda selector: tap(tab, selector)) if by_touch else tab.click
        tab.on_phone() if by_touch else tab.on_desktop()
        tab.driver.script.add_preload_script(function_declaration=KEEP_REPLIES)
        tab.go(f"{club.server.url}/play")
        tab.value("localStorage.setItem('pace', 0)")
        for name, value in {
            "partner": "greedy",
            "opponent": "greedy",
            "rules": "low-club",
            "seat": "East",
        }.items():
            tab.choose(f"[name={name}]", value)
        tab.click("summary")
        for name in ("target", "house_rules"):
            tab.find(f"[name={name}]").send_keys(TWO_HANDS[name])
        tab.click("#deal")

        asks(tab, "How many tricks")
        assert tab.text("#own-plate .compass") + tab.text(".seat-0 .compass") == "EastWest"
        assert "You hold " + ", ".join(tab.each("#hand button", "it.ariaLabel")) + "." in tab.texts(
            "#narration p"
        )
        tab.value("document.getElementById('pace').value = 0.5")  # One trick has its movement and its pauses.
        choose("#question [value='13']")
        play_hand(tab, by_touch, tricks=1)
        tab.value("document.getElementById('pace').value = 0")
        play_hand(tab, by_touch, tricks=4)

        def table():
            return cards(tab), tab.each("#felt .trick .card", "it.dataset.card"), tab.texts(".plate, .score")

        before = table()
        assert len(tab.texts("#last-trick .card")) == 4
        tab.reload()
        tab.wait_for(WAITING)
        assert table() == before
        choose("#hint") if by_touch else tab.press("h")
        tab.wait_for(f"document.querySelector('{OPEN_CARD}.hinted:focus')")
        tab.reload()
        play_hand(tab, by_touch, tricks=7)

        asks(tab, "Hand 1")
        ours, theirs = tab.texts("#question tbody tr:last-child td")
        assert ours.startswith("−")
        assert tab.texts("#sheet b") == [theirs, ours]
        choose("#question button") if by_touch else tab.press("ENTER")
        asks(tab, "Blind nil")
        assert cards(tab) == [""] * 13
        choose("#question [value=yes]")
        asks(tab, "Choose two cards")
        passed = cards(tab)[:2]
        if by_touch:
            for selector in (*(f"#hand [value='{card}']" for card in passed), "#question .main"):
                tap(tab, selector)
        else:
            tab.press("SPACE", "RIGHT", "SPACE", "ENTER")
        play_hand(tab, by_touch)
        outcome = tab.text("#question-title")

        address = tab.value("location.pathname")
        replies = list(map(json.loads, tab.value("Object.values(sessionStorage)")))
        assert tab.take_problems() == []

    folder, game_id = Folder(club.server.arena.folder).peoples_games, address.rpartition("/")[2]
    saved, page = SavedGames(folder).find(game_id), club.server.stranger().get(address).text
    (hinted,) = (each["move"] for each in replies if "move" in each)
    assert set(hinted) <= set(before[0])
    assert_nothing_hidden(positions := [each for each in replies if "move" not in each], folder, game_id)
    assert len(positions) > 28
    assert not CARD.search(page)
    assert saved.seed not in page
    record = json.loads(club.server.stranger().get(f"{address}/game.jsonl").text)
    assert outcome == {0: "You lose", 1: "You win!", None: "It is a draw"}[record["winning_partnership"]]
    second = record["hands"][1]
    assert (second["blind_nil_seat"], sorted(second["passed"])) == (1, sorted(passed))
