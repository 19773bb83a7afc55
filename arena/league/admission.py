"""Keeping out of a league's games the entries that cannot play its house rules."""

from arena.bots.sources.kept_files import ready_program
from arena.errors import InputError
from arena.execution.units import Terms
from arena.league.opening import League
from arena.league.schedule.plan import Plan
from arena.matches.admission import refusals
from arena.protocol.revisions import beyond_revision_1
from arena.store.matches import stored_matches


def admit_newcomers(league: League, plan: Plan) -> None:
    """Raise `InputError` if an entry with no games yet is too old for the rules, or ignores its legal bids.

    It may have been checked under other rules. And an old Python bot runs on today's SDK, so it says today's
    revision, and only its bids show that it knows nothing of house rules.
    """
    settings = plan.setup.settings
    terms = Terms(settings.rules.resolved(), settings.clock.resolved(), settings.sandbox)
    if not beyond_revision_1(terms.rules):
        return
    with league.database.reading() as session:
        has_played = {bot for line_up in stored_matches(session) for bot in line_up.bots}
    programs = {
        bot: ready_program(league.folder.kept_bots, entry)
        for bot, entry in plan.entries.items()
        if bot not in has_played and entry.kind != "reference"
    }
    if reasons := refusals(programs, terms, try_bids=True):
        names = " ".join(plan.entries[bot].name for bot in reasons)
        raise InputError(
            f"{', '.join(reasons)} cannot play this league's rules, so nothing was played; "
            f"submit a new version, or run `arena retire {names}`",
            "\n".join(f"{bot} {reason}" for bot, reason in reasons.items()),
        )
