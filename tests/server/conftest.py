"""One served league for the tests that only need a server to be there."""

from types import SimpleNamespace

import pytest

from tests.support.command import Arena
from tests.support.server import served
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually

MARKUP = "<script>alert(1)</script>"


@pytest.fixture(scope="session")
def club(tmp_path_factory):
    """Ada and Bob have each entered a bot, and those have played a round. Ada's prints, and forfeits."""
    root = tmp_path_factory.mktemp("club")
    with served(Arena(root / "league"), "--trusted", "--jobs", 2, title=f"The {MARKUP} club") as server:
        ada, bob, boss = server.entrant("ada"), server.entrant("bob"), server.entrant("boss", organiser=True)
        forfeit = f"""if os.path.exists({str(root / "checked")!r}) and "bid" in turn: return {{"bid": 99}}"""
        greeting = f"print('ada-private {MARKUP}', file=sys.stderr, flush=True)"
        upload = ada.submit(stdio_bot(root / "ada", at_start=greeting, before_move=forfeit))
        (root / "checked").touch()
        bob.submit(stdio_bot(root / "bob"))
        server.finished("ada@1", "bob@1")
        assert boss.fill("/organiser/rounds", name="first").status_code == 303
        eventually(lambda: "Rank by round" in ada.get("/").text)
        game = ada.get("/api/v1/games").json()["found"][0]["id"]
        yield SimpleNamespace(server=server, ada=ada, bob=bob, boss=boss, upload=upload["id"], game=game)
