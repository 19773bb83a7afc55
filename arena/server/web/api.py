"""The API, for `arena submit --to` and for scripts."""

import json
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from arena.analysis.steps import steps_of
from arena.bots.entry import LONGEST_NOTE
from arena.documents.bot_report import LogsDocument, ReportDocument
from arena.documents.document import ApiDocument
from arena.documents.games import GamePage, ReplayDocument
from arena.documents.review import QueuedReview
from arena.documents.server import ChallengeDocument, Me, Refusal, UploadDocument
from arena.documents.standings import Leaderboard
from arena.report.json.bot_report import logs_json
from arena.report.json.games import listed_game_json, replay_json
from arena.server.challenges import accept_challenge
from arena.server.reviews import accept_review
from arena.server.web.access import API, TokenHolder, api_spectator, own_upload, require_owner
from arena.server.web.files import cached_page, once_written
from arena.server.web.forms import ApiFields, receive_upload
from arena.server.web.lookups import (
    FEW_AT_ONCE,
    GameQuery,
    ItemId,
    find_account_state,
    find_board,
    find_challenge,
    find_entry,
    find_games,
    find_logs,
    find_review,
)
from arena.server.web.service import Served, Service
from arena.store.server.challenges import Challenge
from arena.store.server.reviews import Review, review_text
from arena.store.server.uploads import Upload
from arena.store.voids import with_voided_games

routes = APIRouter(
    prefix=API,
    responses={status: {"model": Refusal} for status in (400, 401, 403, 404, 422, 429, 503)},
    generate_unique_id_function=lambda route: route.name,
)

_FILE_AND_NOTE = {
    "file": {"type": "string", "format": "binary", "minLength": 1},
    "note": {"type": "string", "maxLength": LONGEST_NOTE, "description": "A private note on this version."},
}
# An empty requirement says that a token is optional: only a private league asks for one.
_PUBLIC: dict[str, Any] = {"dependencies": [Depends(api_spectator)], "openapi_extra": {"security": [{}]}}
_OF_GAMES: dict[str, Any] = _PUBLIC | {"dependencies": [Depends(api_spectator), FEW_AT_ONCE]}


def _queueing(media_type: str, fields: dict[str, Any], *refusals: int) -> dict[str, Any]:
    """The options of a route that queues some work. The first of its fields is required."""
    schema = {"type": "object", "properties": fields, "required": list(fields)[:1]}
    return {
        "status_code": HTTPStatus.ACCEPTED,
        "responses": {status: {"model": Refusal} for status in refusals},
        "openapi_extra": {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}},
    }


def _queueing_by_name(field: str, description: str) -> dict[str, Any]:
    name = {"type": "string", "pattern": "^[A-Za-z0-9]", "description": description}
    return _queueing("application/json", {field: name}, 409, 413)


@routes.post("/submissions", **_queueing("multipart/form-data", _FILE_AND_NOTE, 413))
async def upload_a_bot(
    request: Request, response: Response, account: TokenHolder, service: Served
) -> UploadDocument:
    """Send a zip, a tar or a Python file. It becomes the next version of the bot with the account's name."""
    upload = await receive_upload(request, service, account, is_form=False)
    response.headers["Location"] = f"{API}/submissions/{upload.id}"
    return _submission(upload)


@routes.get("/submissions/{id}")
def read_a_submission(id: ItemId, account: TokenHolder, service: Served) -> UploadDocument:
    """For its owner and organisers only."""
    return _submission(own_upload(service, account, id))


@routes.post("/challenges", **_queueing_by_name("opponent", "A bot in play, or an earlier version of yours."))
def challenge_a_bot(
    response: Response, account: TokenHolder, fields: ApiFields, service: Served
) -> ChallengeDocument:
    """Ask for a short match that is never rated, for your version in play. A form's field is taken too."""
    challenge = accept_challenge(service.league, account, fields.get("opponent", ""), service.options.trusted)
    response.headers["Location"] = f"{API}/challenges/{challenge.id}"
    return _challenge(challenge)


@routes.get("/challenges/{id}")
def read_a_challenge(id: ItemId, account: TokenHolder, service: Served) -> ChallengeDocument:
    """For its challenger and organisers only."""
    return _challenge(find_challenge(service, account, id))


@routes.post(
    "/reviews", **_queueing_by_name("subject", "A version of your bot, or the id of one of its games.")
)
def ask_for_a_review(
    response: Response, account: TokenHolder, fields: ApiFields, service: Served
) -> QueuedReview:
    """To ask for the same review again gives the first, and uses none of the quota."""
    review = accept_review(service.league, account, fields.get("subject", ""))
    response.headers["Location"] = f"{API}/reviews/{review.id}"
    return _review(service, review)


@routes.get("/reviews/{id}")
def read_a_review(id: str, account: TokenHolder, service: Served) -> QueuedReview:
    """For its bot's owner and organisers only."""
    require_owner(account, (review := find_review(service, id)).asker)
    return _review(service, review)


@routes.get("/me")
def read_my_account(account: TokenHolder, service: Served) -> Me:
    with service.league.database.reading() as session:
        state = find_account_state(session, service, account)
    return Me(
        name=account.name,
        organiser=account.is_organiser,
        bot=state.in_play.label if state.in_play else None,
        rank=state.row.rank if state.row else None,
        provisional=bool(state.row and state.row.provisional),
        upload_mb=service.league.settings.server.upload_mb,
        uploads_a_day=state.uploads.a_day,
        uploads_left=state.uploads.left,
        cannot_upload=state.cannot_upload,
        state=state.state,
        deadline=state.deadline.isoformat() if state.deadline else None,
        paused=state.is_paused,
        challenges_left=state.challenges.left,
    )


@routes.get("/bots/{name}/logs", response_model=LogsDocument)
def read_logs(name: str, account: TokenHolder, service: Served) -> Response:
    """For its owner and organisers only."""
    return _document(logs_json(find_logs(service, account, name)))


@routes.get("/leaderboard", response_model=Leaderboard, responses={304: {}}, **_PUBLIC)
async def read_the_leaderboard(request: Request, service: Served) -> Response:
    """The standings as they were last rated."""
    return await once_written(request, service.snapshot.leaderboard)


@routes.get("/bots/{name}", response_model=ReportDocument, responses={304: {}}, **_PUBLIC)
async def read_a_report(name: str, request: Request, service: Served) -> Response:
    """The report on `ada`, which is its newest version, or on `ada@2`."""
    entry = await run_in_threadpool(find_entry, service, name)
    return await cached_page(request, service.snapshot.pages, f"reports/{entry.label}.json")


@routes.get("/games", response_model=GamePage, **_OF_GAMES)
def list_games(query: Annotated[GameQuery, Query()], service: Served) -> Response:
    found = find_games(service, query)
    games = [listed_game_json(game, found.wanted) for game in found.games]
    following = found.next_query and f"{API}/games?{found.next_query}"
    return _document(GamePage(games=len(games), more=bool(following), found=games, next=following))


@routes.get("/games/{id}", response_model=ReplayDocument, **_OF_GAMES)
def read_a_game(id: str, service: Served) -> Response:
    board, leg = find_board(service, id)
    with service.league.database.reading() as session:
        (game,) = with_voided_games(session, [board[leg]])
    return _document(replay_json(game, steps_of(game)))


def _document(document: ApiDocument) -> Response:
    return Response(document.json_text(indent=None), media_type="application/json")


def _submission(upload: Upload) -> UploadDocument:
    received_at = _iso_time(upload.received)
    return UploadDocument.of(upload, name=upload.account, file=upload.file_name, received_at=received_at)


def _challenge(challenge: Challenge) -> ChallengeDocument:
    return ChallengeDocument.of(challenge, received_at=_iso_time(challenge.received))


def _review(service: Service, review: Review) -> QueuedReview:
    with service.league.database.reading() as session:
        result = json.loads(review_text(session, review, "document")) if review.status == "finished" else None
    return QueuedReview.of(review, received_at=_iso_time(review.received), result=result)


def _iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
