import json
from itertools import count

import pytest

from arena.records.json_lines import game_json
from arena.records.record import GameRecord
from tests.support.filled_league import fill_league


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A mixed low-club league's, with blind nils, forfeits and the longest name allowed."""
    names = ["ada", "Ada", "faulty", "wild", "W" * 40]
    changes = {"rules.preset": "low-club", "rules.max_hands": 6, "partnerships": "mixed"}
    return fill_league(tmp_path_factory.mktemp("league"), names, 8, changes)


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    """The name of each browser."""
    pytest.importorskip("selenium")
    return request.param


@pytest.fixture(scope="session")
def tab(browser):
    from tests.support.browser import opened

    with opened(browser) as tab:
        yield tab


@pytest.fixture
def page(tab):
    """A desktop's tab. A test fails if its page throws, cannot load a file, or breaks its security policy."""
    tab.on_desktop()
    tab.take_problems()
    yield tab
    assert tab.take_problems() == []


@pytest.fixture
def viewer(page, site):
    page.go((site / "replay.html").as_uri())
    return page


@pytest.fixture
def pick(viewer, tmp_path):
    """Opens a file in the viewer. Each line is a record, a parsed game or text; bytes are the whole file."""
    numbers = count()

    def line(game):
        game = game_json(game) if isinstance(game, GameRecord) else game
        return (
            game
            if isinstance(game, bytes)
            else f"{game if isinstance(game, str) else json.dumps(game)}\n".encode()
        )

    def pick(*games):
        file = tmp_path / f"games-{next(numbers)}.jsonl"
        file.write_bytes(b"".join(map(line, games)))
        viewer.open_file(file)

    return pick
