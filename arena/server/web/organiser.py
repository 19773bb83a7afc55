"""An organiser's pages: the queue and the machine, the entrants, rounds and grades."""

from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, Depends, Request, Response

from arena.actions import rounds
from arena.actions.extensions import extend_deadline
from arena.actions.grades import settled_grades
from arena.actions.retiring import retire_bots
from arena.league.course.retiring import reinstate
from arena.report.csv_files import grades_csv, invitations_csv
from arena.server import accounts
from arena.server.addresses import public_url
from arena.server.organising import read_entrants, read_overview
from arena.server.uploads import try_again
from arena.server.web.access import organiser
from arena.server.web.files import download
from arena.server.web.forms import Fields, form_page, see_other
from arena.server.web.lookups import ItemId
from arena.server.web.service import Served, Service
from arena.store.server.state import store_switches, switches

_SECONDS_FOR_UPLOADS = 20
"""How long a request waits for the queue. A proxy gives up after a minute."""

routes = APIRouter(prefix="/organiser", dependencies=[Depends(organiser)])


@routes.get("")
def overview(request: Request, service: Served) -> Response:
    found, options = read_overview(service.league), service.options
    return form_page(request, service, "organiser.html", overview=found, options=options, is_live=True)


@routes.post("/pause")
def pause(fields: Fields, service: Served) -> Response:
    with service.league.database.writing() as session:
        store_switches(session, replace(switches(session), is_paused=fields.get("paused") == "yes"))
    return see_other("/organiser")


@routes.post("/rounds")
def close_a_round(fields: Fields, service: Served) -> Response:
    rounds.begin_round(service.league, fields.get("name", "").strip(), _SECONDS_FOR_UPLOADS)
    return see_other("/organiser")


@routes.post("/rounds/cancel")
def cancel_a_round(fields: Fields, service: Served) -> Response:
    rounds.cancel_round(service.league, fields.get("name", ""))
    return see_other("/organiser")


@routes.post("/uploads/{upload_id}/again")
def try_an_upload_again(upload_id: ItemId, _: Fields, service: Served) -> Response:
    try_again(service.league, upload_id)
    return see_other("/organiser")


@routes.get("/grades")
def grades_page(service: Served) -> Response:
    _, warnings = settled_grades(service.league, _SECONDS_FOR_UPLOADS)
    return service.page("grades.html", warnings=[each.removeprefix("warning: ") for each in warnings])


@routes.get("/grades.csv")
def grades_file(service: Served, excel: bool = False) -> Response:
    grades, warnings = settled_grades(service.league, _SECONDS_FOR_UPLOADS)
    return download(
        "grades-not-final.csv" if warnings else "grades.csv", grades_csv(grades, excel), "text/csv"
    )


@routes.get("/entrants")
def entrants(request: Request, service: Served) -> Response:
    """This page does not update by itself, or a row could move just as Disqualify is clicked."""
    return form_page(request, service, "entrants.html", entrants=read_entrants(service.league))


@routes.post("/entrants/{name}/{action}")
def change_an_entrant(
    name: str,
    action: Literal["approve", "reject", "reset", "remove", "retire", "disqualify", "reinstate"],
    request: Request,
    _: Fields,
    service: Served,
) -> Response:
    """The first four actions take an account's name, and the others a bot's."""
    if action == "reset":
        return _invited(service, accounts.reset(service.league, name, request.cookies[service.cookie]))
    if action in ("approve", "reject"):
        accounts.decide_sign_up(service.league, name, approve=action == "approve")
    elif action == "remove":
        accounts.remove(service.league, name)
    elif action == "reinstate":
        reinstate(service.league, name)
    else:
        retire_bots(service.league, [name], action == "disqualify", _SECONDS_FOR_UPLOADS)
    return see_other("/organiser/entrants")


@routes.post("/extensions")
def extend(fields: Fields, service: Served) -> Response:
    who = [each.strip() for each in fields.get("who", "").split(",") if each.strip()]
    extend_deadline(service.league, who, "all" in fields, fields.get("until", ""))
    return see_other("/organiser/entrants")


@routes.post("/invitations")
def invite(request: Request, fields: Fields, service: Served) -> Response:
    name, own_session = fields.get("name", "").strip(), request.cookies[service.cookie]
    return _invited(service, accounts.invite(service.league, name, "organiser" in fields, own_session))


def _invited(service: Service, invitation: accounts.Invitation) -> Response:
    link = invitation.link(public_url(service.league))
    return service.page("invited.html", invitation=invitation, link=link)


@routes.post("/roster-invitations")
def invite_the_roster(fields: Fields, service: Served) -> Response:
    make = accounts.renew_links if "renew" in fields else accounts.invite_roster
    url = public_url(service.league)
    links = {person: each.link(url) for person, each in make(service.league).items()}
    return download("invitations.csv", invitations_csv(links), "text/csv")


@routes.post("/join-code")
def change_the_join_code(fields: Fields, service: Served) -> Response:
    if code := accounts.set_join_code(service.league, is_open=fields.get("open") == "yes"):
        return service.page("join-code.html", code=code, url=public_url(service.league))
    return see_other("/organiser/entrants")
