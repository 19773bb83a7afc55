"""The app of `arena play --web`: a person's game on their own machine, with no league."""

from http import HTTPStatus

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from arena.server.addresses import is_loopback
from arena.server.play.lobby import Visitor
from arena.server.play.own_reviews import OwnReviews
from arena.server.play.saved_games import person_key
from arena.server.play.tables import PeoplesTables
from arena.server.refusals import RefusedError
from arena.server.web import play, spectating
from arena.server.web.app import guard_every_request
from arena.server.web.files import media_type_of
from arena.server.web.service import AnyService, BaseService


async def _the_one_person(request: Request) -> None:
    # Another site could point a name of its own at this machine.
    if not is_loopback(request.url.hostname or ""):
        raise RefusedError(HTTPStatus.FORBIDDEN, "open the address that `arena play --web` printed")
    request.state.visitor = Visitor(person_key("this machine"), address="")


def _to_the_lobby() -> Response:
    return RedirectResponse("/play")


def _file_of_a_review(
    game_id: str,
    path: str,
    request: Request,
    service: AnyService,
    tables: play.OpenTables,
    visitor: play.Visiting,
) -> Response:
    reviews: OwnReviews = request.app.state.reviews
    review = reviews.of(game := tables.find_finished(visitor, game_id))
    if not review.files.done():
        page = service.page("own-review-waiting.html", HTTPStatus.ACCEPTED, share_done=review.share_done)
        page.headers["Refresh"] = "2"
        return page
    if review.files.exception():
        reviews.forget(game)  # The error is shown once, and a reload tries again.
    if (text := review.files.result().get(path)) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return Response(text, media_type=media_type_of(path))


def make_own_app(tables: PeoplesTables) -> FastAPI:
    app = FastAPI(openapi_url=None, dependencies=[Depends(_the_one_person)])
    app.state.tables, app.state.reviews = tables, OwnReviews()
    app.state.service = service = BaseService("arena-play")
    app.include_router(play.routes)
    app.include_router(spectating.open_routes)
    app.add_api_route("/play/{game_id}/reviewed/{path:path}", _file_of_a_review)
    for path in ("/", "/index.html", "/me"):
        app.add_api_route(path, _to_the_lobby)
    guard_every_request(app, service, tables.games.folder / "answers")
    return app
