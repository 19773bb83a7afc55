import json
import re
from collections import Counter

import pytest

from arena.analysis import highlights, sample
from arena.league.course.retiring import retire
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.seasons import reveal
from arena.publishing.site import publish
from arena.report.site import paging
from arena.rules.deals import secret_from_seed
from tests.support.filled_league import SEED, fill_league

SHORT = {"rules.max_hands": 2}


def contents(site):
    return {
        str(file.relative_to(site)): file.read_text("utf-8") for file in site.rglob("*") if file.is_file()
    }


def pages(site):
    return {name: text for name, text in contents(site).items() if not name.endswith(".json")}


def published_boards(site, script="boards.js"):
    lines = (site / script).read_text().splitlines()
    return [json.loads(line.rstrip(",")) for line in lines if line.startswith("{")]


def test_the_site_has_the_secrets_hash_and_nothing_private(site):
    files = contents(site)
    assert json.loads(files["leaderboard.json"])["secret_hash"] in files["index.html"]
    assert '"kind":"timeout"' in files["boards.js"]
    for private in (
        secret_from_seed(SEED).hex(),
        SEED,
        "private reason",
        "private output",
        str(site.parent.parent),
    ):
        assert [name for name, text in files.items() if private in text] == []


def test_every_link_is_to_a_file_of_the_site(site):
    links = {
        (page.parent / link).resolve()
        for page in site.rglob("*.html")
        for link in re.findall(r'(?:href|src)="([^"#?]+)', page.read_text("utf-8"))
    }
    assert site / "leaderboard.json" in links
    assert [link for link in links if not (link.is_file() and link.is_relative_to(site))] == []


def test_names_that_differ_only_in_case_get_pages_that_any_file_system_keeps_apart(site):
    assert len({page.name.lower() for page in (site / "bots").iterdir()}) == 5


def test_the_same_games_give_the_same_bytes_whatever_the_clock_and_the_order_of_play(tmp_path):
    at_once = fill_league(tmp_path / "a", ["ada", "bob", "wild"], 4, SHORT)
    fill_league(tmp_path / "b", ["wild", "bob"], 2, SHORT, seconds_a_move=0.07)
    in_parts = fill_league(tmp_path / "b", ["ada"], 4, seconds_a_move=0.02)
    assert "bots/ada.html" in pages(at_once)
    assert pages(at_once) == pages(in_parts)


def test_a_retired_bots_page_and_games_go_and_the_organisers_own_files_stay(tmp_path):
    site = fill_league(tmp_path, ["ada", "bob", "wild"], 2, SHORT)
    (site / "CNAME").write_text("spades.example")
    assert "wild@1" in (site / "boards.js").read_text()
    with open_league(Folder(tmp_path)) as league:
        retire(league, "wild")
        publish(league)
    assert sorted(page.name for page in (site / "bots").iterdir()) == ["ada.html", "bob.html"]
    assert [name for name, text in pages(site).items() if "wild" in name + text] == []
    assert (site / "CNAME").exists()


@pytest.mark.slow
def test_a_league_with_no_games_has_a_site(arena):
    arena("init")
    with open_league(Folder(arena.folder)) as league:
        publish(league)
    assert "no games yet" in (league.published / "bots/careful.html").read_text("utf-8")
    assert published_boards(league.published) == []


def test_one_board_is_enough_to_have_something_to_watch(tmp_path):
    assert len(published_boards(fill_league(tmp_path, ["ada", "bob"], 1, SHORT))) == 1


def test_the_viewers_boards_are_varied_and_show_every_bot(site):
    boards = published_boards(site)
    kinds = Counter(board["title"].partition(":")[0] for board in boards)
    assert {"Upset", "Nil", "Comeback", "Forfeit"} <= set(kinds)
    assert kinds["Forfeit"] <= 2
    assert len({board["games"][0]["id"] for board in boards}) == len(boards) <= highlights.MOST_BOARDS
    assert len({bot for board in boards for bot in board["games"][0]["players"]}) == 5


def test_a_caption_is_true_of_its_game(site):
    checked = set()
    for board in published_boards(site):
        game, kind = board["games"][board["leg"]], board["title"].partition(":")[0]
        hand, winner = game["hands"][board["hand"]], game["winning_partnership"]
        if kind in ("Nil", "Blind nil"):
            assert (0, 0) in zip(hand["bids"], hand["tricks_won"], strict=True)
        elif kind == "Comeback":
            deficit = max(each["scores"][1 - winner] - each["scores"][winner] for each in game["hands"])
            assert f"from {deficit} behind" in board["title"]
            assert game["players"][winner] in board["title"]
        elif kind == "Clean sweep":
            assert board["games"][1]["winning_partnership"] == 1 - winner
            assert game["players"][winner] in board["title"]
        checked.add(kind)
    assert {"Nil", "Comeback", "Clean sweep"} <= checked


def test_more_games_add_nothing_to_a_site_past_its_bounds_and_the_pages_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_HANDS", 80)
    monkeypatch.setattr(highlights, "MAX_HANDS", 30)
    site = fill_league(tmp_path, ["ada", "bob"], 30, SHORT)
    size = sum(map(len, contents(site).values()))
    fill_league(tmp_path, [], 150)
    assert sum(map(len, contents(site).values())) < 1.02 * size
    assert 20 < sum(len(game["hands"]) for board in published_boards(site) for game in board["games"]) <= 30
    for page in ("index.html", "bots/ada.html"):
        assert "the first 20 boards of each match" in contents(site)[page]


def test_a_changed_script_and_each_page_that_loads_it_get_a_new_address(tmp_path):
    def addresses(site):
        return set(re.findall(r'"(?:\.\./)?([\w./]+)\?v=(\w+)', "".join(pages(site).values())))

    before = addresses(fill_league(tmp_path, ["ada", "bob"], 1, SHORT))
    after = addresses(site := fill_league(tmp_path, ["wild"], 1))
    assert {"boards.js", "replay.html"} <= {path for path, _ in before - after}
    assert "static/site.css" in {path for path, _ in before & after}
    assert (
        re.findall(r'(?:href|src)="[^"?]*(?:\.js|\.css|replay\.html)["#]', "".join(pages(site).values()))
        == []
    )


def test_a_bots_page_gives_its_kinds_of_fault_and_links_one_of_its_forfeits(site):
    [row] = (row for row in json.loads((site / "leaderboard.json").read_text())["standings"] if row["faults"])
    page = (site / "bots/faulty.html").read_text("utf-8")
    assert f"{row['faults']} by <b>timeout</b> (no answer in time)" in page
    board = published_boards(site, "losses/faulty.js")[0]
    game = board["games"][board["leg"]]
    assert game["players"][game["fault"]["seat"]] == "faulty@1"
    assert f"#game={game['id']}" in page
    assert "It forfeited" not in (site / "bots/wild.html").read_text("utf-8")


def test_each_bots_page_links_games_that_it_lost_even_from_beyond_the_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_HANDS", 1)
    monkeypatch.setattr(highlights, "MOST_BOARDS", 1)
    site, numbers = fill_league(tmp_path, ["ada", "bob", "wild"], 6, SHORT), set()
    for name in "ada", "bob", "wild":
        boards = published_boards(site, f"losses/{name}.js")
        assert boards
        for game in (board["games"][board["leg"]] for board in boards):
            assert game["players"][1 - game["winning_partnership"]] == f"{name}@1"
            assert re.search(
                rf"losses/{name}.html\?v=\w+#game={game['id']}", contents(site)[f"bots/{name}.html"]
            )
            numbers.add(game["board"])
    assert max(numbers) > 0


def test_once_the_secret_is_revealed_every_page_says_so(tmp_path):
    site = fill_league(tmp_path, ["ada", "bob"], 1, SHORT)
    assert "Once revealed" in contents(site)["bots/ada.html"]
    with open_league(Folder(tmp_path)) as league:
        secret = reveal(league)
        publish(league)
    for name, text in contents(site).items():
        if name.endswith(".html"):
            assert f"It has been revealed: <code>{secret}" in text
            assert "Once revealed" not in text


def test_a_large_field_is_paged_and_each_bot_has_its_nearest_rivals_and_its_own_sample(tmp_path, monkeypatch):
    limits = {"ROWS_A_PAGE": 5, "_MOST_CELLS": 30, "_BOTS_IN_A_CORNER": 3, "_MOST_RESULTS": 4, "_RIVALS": 2}
    for name, value in limits.items():
        monkeypatch.setattr(paging, name, value)
    monkeypatch.setattr(sample, "SAMPLE_MATCHES", 5)
    site = fill_league(tmp_path, [f"bot{number}" for number in range(6)], 1, {"rules.max_hands": 1})
    names = [row["name"] for row in json.loads((site / "leaderboard.json").read_text())["standings"]]

    def bots_in(page, table):
        return re.findall(
            r"bots/(\w+).html",
            pages(site)[page].partition(f'<table class="{table}')[2].partition("</table")[0],
        )

    assert (bots_in("index.html", "standings"), bots_in("standings/2.html", "standings")) == (
        names[:5],
        names[5:],
    )
    assert 'href="standings/2.html"' in pages(site)["index.html"]
    assert bots_in("index.html", "crosstable") == names[:3]
    assert bots_in(f"bots/{names[3]}.html", "results") == [names[2], names[4]]
    assert bots_in(f"bots/{names[0]}.html", "results") == names[1:3]
    assert "the first board of one match in 3" in pages(site)["index.html"]
    assert "from all of its 10 hands" in pages(site)["bots/bot0.html"]
    with open_league(Folder(tmp_path)) as league:
        retire(league, "bot0")
        publish(league)
    assert list(site.glob("standings/*")) == []


def test_a_ladders_pages_give_its_rank_intervals_its_rates_against_the_field_and_each_versions_ratings(
    tmp_path,
):
    changes = {"rules.max_hands": 1, "pairing": "ladder", "boards_each": 22}
    fill_league(tmp_path, ["ada", "bob", "cy", "wild"], None, changes, published=False)
    site = fill_league(tmp_path, ["ada"], None)
    front, page = pages(site)["index.html"], pages(site)["bots/ada.html"]
    for row in json.loads((site / "leaderboard.json").read_text())["standings"]:
        cells = front.partition(f'href="bots/{row["name"]}.html"')[2].partition("</tr>")[0]
        best, worst = row["rank_interval"]
        assert (f">{best}–{worst}<" if best < worst else f">{best}<") in cells
        assert f">{row['win_rate']:.1%}<" in cells
        if row["name"] == "ada":
            assert f"<dd>{row['win_rate']:.1%} " in page
            assert f"ada@2: {row['rating']:.1f} (after" in page
    assert "ada@1: " in page
    assert all("against the whole field" in each for each in (front, page))
