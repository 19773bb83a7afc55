"""The server in real browsers, with its bots in real containers."""

import io
import zipfile

import pytest

from tests.support.server import PASSWORD, served

pytestmark = pytest.mark.browser


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    """Chromium is light and on a desktop. Firefox is dark and on a phone."""
    from tests.support.browser import opened

    with opened(request.param, dark=request.param == "firefox") as tab:
        tab.on_phone() if request.param == "firefox" else tab.on_desktop()
        yield tab
        assert tab.take_problems() == []


def send(tab, field, text, keys=("ENTER",)):
    """Type in a field, press keys to send its form, and wait for the next page."""
    tab.value("window.isOld = true")
    tab.find(field).send_keys(str(text))
    tab.value("arguments[0].focus()", tab.find(field))
    tab.press(*keys)
    tab.wait_for("!window.isOld && document.readyState === 'complete'")


def shows(tab, selector, text):
    tab.wait_for(f"document.querySelector({selector!r})?.textContent.includes({text!r})")


def fits(tab):
    return tab.value("document.documentElement.scrollWidth <= innerWidth")


def test_an_entrant_goes_from_an_invitation_to_a_rank_and_mends_a_refusal(one_engine, arena, tab, tmp_path):
    with served(arena, gauntlet=["random"]) as server:
        tab.go(arena.json("invite", "ada")["link"])
        send(tab, "[name=password]", PASSWORD)
        assert (tab.text("h1"), tab.text("#quota")) == ("ada", "20 of 20 in any 24 hours")

        tab.follow("#send a[href='/rules']")
        assert "stops after 2 hands" in tab.text("main")
        kit = server.stranger().get(tab.find("#kits a.button").get_property("href")).content
        (tmp_path / "kit.zip").write_bytes(kit)
        tab.follow("nav a[href$=me]")
        send(tab, "#file", tmp_path / "kit.zip", keys=("TAB", "ENTER"))
        tab.value("window.isTheSamePage = true")
        shows(tab, "#latest", "It was entered as ada@1")
        shows(tab, "#rank", "1 of 1")
        assert tab.value("window.isTheSamePage")

        source = zipfile.ZipFile(io.BytesIO(kit)).read("mybot/bot.py").decode()
        (tmp_path / "bot.py").write_text(f"print('<b id=markup>', flush=True); import missing\n{source}")
        send(tab, "#file", tmp_path / "bot.py", keys=("TAB", "ENTER"))
        shows(tab, "#latest", "No module named 'missing'")
        assert "<b id=markup>" in tab.text("#latest pre")
        assert (tab.texts("#markup"), tab.text("#in-play")) == ([], "ada@1")
        assert fits(tab)

        (tmp_path / "bot.py").write_text(source)
        send(tab, "#file", tmp_path / "bot.py", keys=("TAB", "ENTER"))
        shows(tab, "#latest", "It was entered as ada@2")
        shows(tab, "#in-play a", "ada@2")
        shows(tab, "#rank", "1 of 1")
        assert tab.text("#quota").startswith("17 ")


@pytest.mark.xdist_group("club")
def test_a_spectator_finds_a_game_by_keyboard_and_its_address_lasts(club, tab):
    tab.go(club.server.url)
    tab.follow("nav a[href$=games]")
    send(tab, "[name=bot]", "bob")
    assert len(tab.texts("#found tbody tr")) == 4
    send(tab, "#found tbody tr:last-child a", "")
    address = tab.value("location.origin + location.pathname")
    assert address.startswith(f"{club.server.url}/games/")
    tab.go(address)
    shows(tab, "#where", "Hand 1 of 1")
    tab.wait_for("location.hash")
    assert tab.value("location.hash").startswith(f"#game={address.rpartition('/')[2]}&")


@pytest.mark.xdist_group("club")
def test_every_page_fits_and_labels_its_fields(club, tab):
    tab.go(f"{club.server.url}/organiser")
    tab.find("[name=name]").send_keys("boss")
    send(tab, "[name=password]", PASSWORD)
    assert tab.text("h1") == "Organise"
    pages = [
        "organiser",
        "organiser/entrants",
        "me",
        "entrants/ada",
        f"uploads/{club.upload}",
        "bots/ada/logs",
    ]
    for page in [*pages, "rules", "games", "search", "join", "bots/ada.html", "replay.html", ""]:
        tab.go(f"{club.server.url}/{page}")
        assert fits(tab), page
        assert (
            tab.each("input:not([type=hidden], [hidden]), select", "it.labels.length || it.ariaLabel").count(
                None
            )
            == 0
        )
