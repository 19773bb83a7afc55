"""Refusing to overwrite published standings that this league could not make again."""

import json

from pydantic import BaseModel

from arena.documents.standings import PublishedEvent
from arena.league.folder import STANDINGS
from arena.league.opening import League
from arena.rules.deals import secret_hash
from arena.store.history import history
from arena.store.league_state import league_state
from arena.user_messages.errors import InputError


class _Origin(BaseModel):
    """The fields of published standings that tell which league wrote them, and when."""

    secret_hash: str
    history: list[PublishedEvent]
    matches: list[object]


def require_own_site(league: League) -> None:
    # The file is read first, since the database may gain events and publish them meanwhile.
    try:
        text = (league.published / STANDINGS).read_text("utf-8-sig")
        # The matches are most of a large league's file, so each is let go as it is read.
        fields = json.loads(text, object_hook=lambda each: None if "line_up" in each else each)
        origin = _Origin.model_validate(fields)
    except (FileNotFoundError, ValueError, RecursionError):
        return
    with league.database.reading() as session:
        own_hash, events = secret_hash(league_state(session).secret), history(session)
    published = [event.model_dump() for event in origin.history]
    stored = [PublishedEvent.of(event).model_dump() for event in events[: len(published)]]
    if origin.matches and (origin.secret_hash, published) != (own_hash, stored):
        raise InputError(
            f"the standings in {league.published} did not come from {league.folder.database}, so they are "
            f"not overwritten; restore the {league.folder.private.name} folder that they came from, "
            f"or move {league.published} elsewhere and run `arena run-league`"
        )
