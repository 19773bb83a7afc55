"""Checking an entry again, when it is to play other rules than those that it passed its check under."""

from collections.abc import Iterable

from arena.bots.entry import Entry
from arena.bots.sources.entry_files import ready_program
from arena.league.opening import League
from arena.matches.check import check_bot
from arena.rules.ruleset import Rules, house_rules, stated_rules
from arena.rules.typed_rules import written_rules
from arena.store.matches import bots_with_games
from arena.user_messages.errors import InputError
from arena.user_messages.text import one_line

# No bot can fail for these, which only say when a game ends.
_LENGTH_OF_GAME = ("target", "max_hands")


def rules_text(rules: Rules) -> str:
    """The rules as an entry's `checked_rules` holds them."""
    return written_rules(
        {key: value for key, value in stated_rules(rules).items() if key not in _LENGTH_OF_GAME}
    )


def check_under_new_rules(league: League, entries: Iterable[Entry]) -> None:
    """Raise `InputError` if one of these entries has no games yet, and cannot play the league's rules."""
    settings, rules = league.settings, league.settings.rules.resolved()
    # An entry from before 0.2.0 has no `checked_rules`, but every bot can play with no house rule.
    known = {rules_text(rules), *([] if house_rules(rules) else [None])}
    if not (
        unchecked := [
            each for each in entries if each.kind != "reference" and each.checked_rules not in known
        ]
    ):
        return
    with league.database.reading() as session:
        has_played = bots_with_games(session)
    reasons = {}
    for entry in (each for each in unchecked if each.label not in has_played):
        program, clock = ready_program(league.folder.bots_folder, entry), settings.clock.resolved()
        report = check_bot(program, settings.rules.only(), clock, settings.sandbox, whole_game=False)
        if report.problem:
            reasons[entry] = one_line(report.problem.failure.reason)
    if reasons:
        labels = ", ".join(each.label for each in reasons)
        raise InputError(
            f"{labels} cannot play this league's rules, so nothing was played; "
            f"submit a new version, or run `arena retire {' '.join(each.name for each in reasons)}`",
            "\n".join(f"{entry.label} {reason}" for entry, reason in reasons.items()),
        )
