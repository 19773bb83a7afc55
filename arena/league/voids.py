"""Voiding games that were wrongly charged to a bot, so that the next run plays them again."""

from collections import Counter
from collections.abc import Mapping

from arena.documents.organising import VoidDocument
from arena.league.course.entrants import find_entry
from arena.league.entries.versions import refuse_if_closed
from arena.league.opening import League
from arena.league.rounds import closed_rounds, fixed_entries, unfinished_round
from arena.league.schedule.pairing import league_pairing
from arena.league.schedule.plan import replaced_versions
from arena.league.settings import Settings
from arena.records.line_up import LineUp
from arena.store.database import Reading
from arena.store.entries import playing_entries
from arena.store.faults import StoredFault, faults_of
from arena.store.voids import add_void
from arena.user_messages.errors import InputError
from arena.user_messages.text import counted

MAX_REASON_CHARACTERS = 200

_WHY_LEFT = {
    "illegal": "by an illegal move, which is never voided",
    "other_kind": "by another kind of fault",
    "voided_before": "voided once already",
    "out_of_play": "in matches that are no longer played",
}


def void(league: League, typed: str, reason: str, fault_kind: str | None = None) -> VoidDocument:
    """Void every forfeit of a bot that may be voided, or only those of one kind."""
    reason = _checked_reason(reason)
    if fault_kind == "illegal":
        raise InputError("an illegal move is the bot's own doing, and is never voided; submit a new version")
    with league.database.writing() as session:
        refuse_if_closed(session)
        bot, in_play = find_entry(session, typed).label, _in_play(session, league.settings)
        forfeits = sorted(faults_of(session, bot), key=lambda each: str(each.line_up))
        causes = {each: _why_left(each, fault_kind, in_play) for each in forfeits}
        counts = Counter(causes.values())
        left = {cause: counts[cause] for cause in _WHY_LEFT}
        if not (chosen := [each for each, cause in causes.items() if cause is None]):
            why = f"its forfeits are {left_in_words(left)}" if causes else "it has forfeited no game"
            raise InputError(f"{bot} has nothing to void: {why}; see `arena logs {bot}`")
        add_void(session, bot, reason, chosen)
        rounds = [each.name for each in closed_rounds(session) if bot in each.bots]
    ids = [each.game_id for each in chosen]
    return VoidDocument(bot=bot, reason=reason, voided=len(ids), game_ids=ids, not_voided=left, rounds=rounds)


def left_in_words(left: Mapping[str, int]) -> str:
    return "; ".join(f"{counted(count, 'game')} {_WHY_LEFT[cause]}" for cause, count in left.items() if count)


def _checked_reason(typed: str) -> str:
    reason = " ".join(typed.split())
    if not reason or len(reason) > MAX_REASON_CHARACTERS:
        raise InputError(
            f"--reason is published, and needs 1 to {MAX_REASON_CHARACTERS} characters; "
            'say what went wrong, as in --reason "the disk was full"'
        )
    try:
        reason.encode()
    except UnicodeEncodeError:
        raise InputError("--reason is not UTF-8 text; type it again in a UTF-8 terminal") from None
    return reason


def _why_left(forfeit: StoredFault, fault_kind: str | None, in_play: set[LineUp]) -> str | None:
    if forfeit.kind == "illegal":
        return "illegal"
    if fault_kind not in (None, forfeit.kind):
        return "other_kind"
    if forfeit.was_voided:
        return "voided_before"
    return None if forfeit.line_up in in_play else "out_of_play"


def _in_play(session: Reading, settings: Settings) -> set[LineUp]:
    """The matches that a run can play: today's, and those of a round that is unfinished."""
    fields = [playing_entries(session)]
    if unfinished := unfinished_round(session):
        fields.append(fixed_entries(session, unfinished))
    pairing, line_ups = league_pairing(session, settings), set[LineUp]()
    for entries in fields:
        labels = [entry.label for entry in entries.values()]
        can_run = {*labels, *replaced_versions(session, entries.values())}
        line_ups.update(each for each in pairing.schedule(labels, 0) if each.is_among(can_run))
    return line_ups
