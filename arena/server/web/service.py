"""What every route of one server shares."""

import asyncio
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse

from arena.league.opening import League
from arena.league.settings import ServerSection
from arena.report.table_notes import league_title
from arena.rules.deals import secret_hash
from arena.server.background.processes import TaskOptions
from arena.server.live_league import LiveLeague
from arena.server.page_cache import ServedStandings, Snapshot
from arena.server.templates import served_templates
from arena.server.web.rates import Rates
from arena.store.league_state import league_state


class BaseService:
    """What forms, limits and refusals need. It is all that `arena play --web` has."""

    def __init__(self, cookie: str) -> None:
        self.cookie = cookie
        self.rates = Rates()
        self._templates = served_templates()

    @property
    def requests_a_minute(self) -> int:
        return ServerSection().requests_a_minute

    def page(self, template: str, status: int = HTTPStatus.OK, /, **values: object) -> HTMLResponse:
        common = {"root": "/", "is_live": False, **self._league_values()}
        return HTMLResponse(self._templates.get_template(template).render(common | values), status)

    def _league_values(self) -> dict[str, object]:
        return {}


class Service(BaseService):
    def __init__(self, league: League, options: TaskOptions) -> None:
        self.live = LiveLeague(league)
        self.options = options
        self.snapshot = Snapshot(league.folder)
        self.hashing = asyncio.Lock()
        self.reading_games = asyncio.Semaphore(2)
        with league.database.reading() as session:
            # Servers on one host share their cookies, whatever their ports.
            super().__init__(f"arena-{secret_hash(league_state(session).secret)[-8:]}")

    @property
    def league(self) -> League:
        return self.live.now()

    @property
    def requests_a_minute(self) -> int:
        return self.league.settings.server.requests_a_minute

    def standings(self) -> ServedStandings:
        if not (path := self.snapshot.standings).exists():
            return ServedStandings()
        stat = path.stat()
        return _read_standings(path, version=(stat.st_ino, stat.st_mtime_ns))

    def _league_values(self) -> dict[str, object]:
        settings = self.league.settings
        named = {"settings": settings, "title": league_title(settings), "replays": "replay.html"}
        return {**named, "has_rounds": self.standings().has_rounds}


async def _service(request: Request) -> BaseService:
    service: BaseService = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
AnyService = Annotated[BaseService, Depends(_service)]


@lru_cache(maxsize=1)
def _read_standings(path: Path, version: tuple[int, int]) -> ServedStandings:
    return ServedStandings.model_validate_json(path.read_bytes())
