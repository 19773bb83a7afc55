"""An entrant's own pages: uploads, versions, challenges, reviews, logs and token."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse

from arena.analysis.logs import forfeited_game, view_at_forfeit
from arena.bots.entry import LONGEST_NOTE, statuses
from arena.league.course.entrant_states import MEANINGS
from arena.report.positions import describe_position
from arena.server import challenges, own_versions
from arena.server.accounts import renew_token
from arena.server.addresses import public_url
from arena.server.refusals import RefusedError
from arena.server.web.access import SignedIn, own_upload, require_owner
from arena.server.web.forms import Fields, form_page, receive_upload, see_other
from arena.server.web.lookups import ItemId, find_account_state, find_logs
from arena.server.web.rates import UPLOADS, WITHDRAWALS
from arena.server.web.service import Served, Service
from arena.store.entrants import Entrant, entrant_with_name
from arena.store.server.accounts import Account, all_accounts
from arena.store.server.challenges import CHALLENGE_QUEUE
from arena.store.server.reviews import REVIEW_QUEUE
from arena.store.server.uploads import UPLOAD_QUEUE, latest_uploads

routes = APIRouter()

_UPLOADS_A_PAGE = 20
_CHALLENGES_SHOWN = 10
_REVIEWS_SHOWN = 30
_CAUSES_SHOWN, _LINKS_A_CAUSE = 20, 50
_Before = Annotated[int, Query(ge=0, le=2**31 - 1)]


@routes.get("/me")
def own_page(request: Request, account: SignedIn, service: Served, before: _Before = 0) -> Response:
    return _account_page(request, service, account, account, before)


@routes.get("/entrants/{name}")
def entrants_page(
    name: str, request: Request, account: SignedIn, service: Served, before: _Before = 0
) -> Response:
    require_owner(account, name)
    with service.league.database.reading() as session:
        entrant = entrant_with_name(session, name) or Entrant(0, (name,))
        theirs = (each for each in all_accounts(session) if each.entrant == entrant)
        shown = next(theirs, Account(name, entrant))
    return _account_page(request, service, account, shown, before)


@routes.post("/me/uploads")
async def upload(request: Request, account: SignedIn, service: Served) -> Response:
    await receive_upload(request, service, account, is_form=True)
    return see_other("/me")


@routes.post("/me/put-back")
def put_a_version_back(account: SignedIn, fields: Fields, service: Served) -> Response:
    service.rates.count(UPLOADS, account.name)
    own_versions.put_back(service.league, account, fields.get("version", ""))
    return see_other("/me")


@routes.post("/me/withdraw")
def withdraw_a_version(account: SignedIn, fields: Fields, service: Served) -> Response:
    service.rates.require_room(WITHDRAWALS, account.entrant.bot)
    own_versions.withdraw(service.league, account, fields.get("version", ""))
    service.rates.count(WITHDRAWALS, account.entrant.bot)
    return see_other("/me")


@routes.post("/me/challenges")
def challenge_a_bot(account: SignedIn, fields: Fields, service: Served) -> Response:
    challenges.accept_challenge(service.league, account, fields.get("opponent", ""), service.options.trusted)
    return see_other("/me#challenges")


@routes.post("/me/token")
def new_token(account: SignedIn, _: Fields, service: Served) -> Response:
    league = service.league
    return service.page("token.html", token=renew_token(league, account.name), url=public_url(league))


@routes.get("/uploads/{upload_id}")
def upload_page(upload_id: ItemId, account: SignedIn, service: Served) -> Response:
    found = own_upload(service, account, upload_id)
    is_kept = (service.league.folder.uploads / found.location).exists()
    return service.page(
        "upload.html", upload=found, account=account, is_kept=is_kept, is_live=found.is_waiting
    )


@routes.get("/uploads/{upload_id}/file")
def uploaded_file(upload_id: ItemId, account: SignedIn, service: Served) -> Response:
    found = own_upload(service, account, upload_id)
    if not (path := service.league.folder.uploads / found.location).exists():
        raise RefusedError(HTTPStatus.NOT_FOUND, "only the file of an entrant's last entered upload is kept")
    return FileResponse(path, filename=found.file_name, media_type="application/octet-stream")


@routes.get("/bots/{name}/logs")
def logs_page(name: str, account: SignedIn, service: Served) -> Response:
    logs = find_logs(service, account, name)
    causes = logs.causes[:_CAUSES_SHOWN]
    with service.league.database.reading() as session:
        games = [forfeited_game(session, first) for first, *_ in causes]
    examples = [
        (cause, game.fault, describe_position(view_at_forfeit(game)))
        for cause, game in zip(causes, games, strict=True)
    ]
    return service.page("logs.html", logs=logs, examples=examples, links_a_cause=_LINKS_A_CAUSE)


def _account_page(
    request: Request, service: Service, viewer: Account, shown: Account, before: int
) -> Response:
    with service.league.database.reading() as session:
        state = find_account_state(session, service, shown)
        uploads = latest_uploads(session, _UPLOADS_A_PAGE + 1, shown.entrant.names, before)
        queue = UPLOAD_QUEUE.waiting(session)
        latest = CHALLENGE_QUEUE.latest(session, shown.entrant.names, _CHALLENGES_SHOWN)
        reviews = REVIEW_QUEUE.latest(session, shown.entrant.names, _REVIEWS_SHOWN)
        made = [challenges.as_it_stands(session, each) for each in latest]
    values = {
        "viewer": viewer,
        "account": shown,
        "state": state,
        "versions": list(reversed(statuses(state.versions).items())),
        "meaning": MEANINGS[state.state],
        "standings": service.standings(),
        "challenges": made,
        "challenge_games": 2 * challenges.BOARDS,
        "reviews": reviews,
        "to_review": request.query_params.get("review", ""),
        "longest_note": LONGEST_NOTE,
        "uploads": uploads[:_UPLOADS_A_PAGE],
        "has_older": len(uploads) > _UPLOADS_A_PAGE,
        "is_latest": not before,
        "waiting": len(queue),
    }
    return form_page(request, service, "account.html", **values, is_live=True)
