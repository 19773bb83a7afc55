"""The pages of reviews: asking for one, waiting for it, and reading it."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from arena.documents.review import BotReviewDocument
from arena.report.figures import decision_name, situation_name
from arena.server.refusals import RefusedError
from arena.server.reviews import accept_review
from arena.server.web.access import SignedIn, require_owner, signed_in, spectator
from arena.server.web.forms import Fields, see_other
from arena.server.web.lookups import find_review
from arena.server.web.service import Served, Service
from arena.store.server.reviews import REVIEW_QUEUE, Review, ReviewText, review_text
from arena.store.server.state import switches

routes = APIRouter()


def _readable(
    review_id: str, request: Request, service: Served, _: Annotated[None, Depends(spectator)]
) -> Review:
    """A person needs no account, so the id alone opens their review."""
    review = find_review(service, review_id)
    if not review.is_persons:
        require_owner(signed_in(request, service), review.asker)
    return review


_Readable = Annotated[Review, Depends(_readable)]


@routes.post("/me/reviews")
def ask_for_a_review(account: SignedIn, fields: Fields, service: Served) -> Response:
    review = accept_review(service.league, account, fields.get("subject", ""))
    return see_other(f"/reviews/{review.id}")


@routes.get("/reviews/{review_id}")
def page_of_a_review(review: _Readable, service: Served) -> Response:
    if review.status != "finished":
        with service.league.database.reading() as session:
            ahead = sum(each.received < review.received for each in REVIEW_QUEUE.waiting(session))
            values = {"review": review, "ahead": ahead, "is_paused": switches(session).is_paused}
        return service.page("review-waiting.html", **values, is_live=review.is_waiting)
    if review.seats is not None:
        return reviewed_games(review, service)
    result = BotReviewDocument.model_validate_json(_text(service, review, "document"))
    splits = {
        "Kind": {decision_name(kind): rate for kind, rate in result.kinds.items()},
        "Situation": {situation_name(name): rate for name, rate in result.situations.items()},
    }
    return service.page("review-of-a-bot.html", review=review, result=result, splits=splits)


@routes.get("/reviews/{review_id}/games")
def reviewed_games(review: _Readable, service: Served) -> Response:
    return service.page("game.html", boards_script=f"reviews/{review.id}/games.js", heading="Review")


@routes.get("/reviews/{review_id}/games.js")
def script_of_reviewed_games(review: _Readable, service: Served) -> Response:
    return Response(_text(service, review, "script"), media_type="text/javascript")


def _text(service: Service, review: Review, which: ReviewText) -> str:
    if review.status != "finished":
        raise RefusedError(HTTPStatus.NOT_FOUND, "this review is not finished")
    with service.league.database.reading() as session:
        return review_text(session, review, which)
