"""What every route of one server shares."""

import asyncio
import os
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from time import monotonic
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse

from arena.league.opening import League
from arena.report.table_notes import league_title
from arena.rules.deals import secret_hash
from arena.server.background.processes import TaskOptions
from arena.server.live_league import LiveLeague
from arena.server.refusals import RefusedError
from arena.server.snapshot import ServedStandings, Snapshot
from arena.server.templates import served_templates
from arena.server.web.rates import Rates
from arena.store.league_state import league_state

_SECONDS_FOR_A_FILE = 10


class Service:
    def __init__(self, league: League, options: TaskOptions) -> None:
        self.live = LiveLeague(league)
        self.options = options
        self.snapshot = Snapshot(league.folder)
        self.rates = Rates()
        self.hashing = asyncio.Lock()
        self.reading_games = asyncio.Semaphore(2)
        self._templates = served_templates()
        with league.database.reading() as session:
            # Servers on one host share their cookies, whatever their ports.
            self.cookie = f"arena-{secret_hash(league_state(session).secret)[-8:]}"

    @property
    def league(self) -> League:
        return self.live.now()

    def standings(self) -> ServedStandings:
        path = self.snapshot.standings
        return _read_standings(path, _version(path.stat())) if path.exists() else ServedStandings()

    def page(self, template: str, status: int = HTTPStatus.OK, /, **values: object) -> HTMLResponse:
        settings = self.league.settings
        common = {"root": "/", "replays": "replay.html", "settings": settings, "is_live": False}
        common["title"] = league_title(settings)
        return HTMLResponse(self._templates.get_template(template).render(common | values), status)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


async def once_written(path: Path) -> Path:
    """Wait a little for a file that the pages' process is about to write."""
    deadline = monotonic() + _SECONDS_FOR_A_FILE
    while not path.exists():
        if monotonic() > deadline:
            raise RefusedError(
                HTTPStatus.SERVICE_UNAVAILABLE, "the league is being rated; try again soon", 10
            )
        await asyncio.sleep(0.1)
    return path


def _version(stat: os.stat_result) -> tuple[int, int]:
    return stat.st_ino, stat.st_mtime_ns


@lru_cache(maxsize=1)
def _read_standings(path: Path, version: tuple[int, int]) -> ServedStandings:
    return ServedStandings.model_validate_json(path.read_bytes())
