import json
import shutil

import pytest

from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.league.seasons import reveal
from arena.publishing.site import publish
from arena.records.json_lines import game_line
from tests.support.random_league import play
from tests.support.stored_games import all_games


@pytest.fixture(scope="session")
def original_league(tmp_path_factory):
    path = tmp_path_factory.mktemp("league")
    init_league(Folder(path), {"rules.preset": "low-club", "rules.max_hands": 2})
    play(path, boards=3)
    return path


@pytest.fixture
def league(original_league, tmp_path):
    """A copy of an open league: four bots, six matches, three boards."""
    return shutil.copytree(original_league, tmp_path / "copy")


@pytest.fixture(scope="session")
def revealed(original_league, tmp_path_factory):
    """All that a third party gets: the export's text, the secret and the text of leaderboard.json."""
    path = shutil.copytree(original_league, tmp_path_factory.mktemp("revealed") / "league")
    with open_league(Folder(path)) as opened:
        secret = reveal(opened)
        publish(opened)
        with opened.database.reading() as session:
            export = "".join(map(game_line, all_games(session)))
    return export, secret, (path / "leaderboards/local/leaderboard.json").read_text()


@pytest.fixture
def games(revealed):
    return [json.loads(line) for line in revealed[0].splitlines()]


@pytest.fixture
def secret(revealed):
    return revealed[1]


@pytest.fixture
def standings(revealed):
    return json.loads(revealed[2])
