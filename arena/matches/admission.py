"""Refusing a bot that cannot play the house rules, before it can forfeit a game under them."""

from collections.abc import Mapping

from arena.bots.program import AttachedProgram, Program
from arena.bots.running.cleanup import Owner
from arena.bots.running.launcher import Launcher
from arena.errors import InputError
from arena.execution.units import Terms
from arena.matches.check_exercises import exercises
from arena.protocol.revisions import TOO_OLD, beyond_revision_1
from arena.protocol.turns import TurnWriter
from arena.referee.answers import make_answer
from arena.referee.clock import Clock
from arena.referee.pace import turn_kind
from arena.referee.player import Player, PlayerFailedError
from arena.referee.supervisor import Supervisor
from arena.referee.track_record import TrackRecord
from arena.rules.bids import ANY_BID
from arena.rules.game import Game
from arena.rules.hand import PLAY
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS
from arena.text import one_line


def admit_to_match(programs: Mapping[str, Program], terms: Terms) -> None:
    """Raise `InputError` if a bot's revision of the protocol is too old for the rules."""
    if reasons := refusals(programs, terms, try_bids=False):
        bot, reason = next(iter(reasons.items()))
        raise InputError(f"{bot} cannot play these rules: it {reason}")


def refusals(programs: Mapping[str, Program], terms: Terms, try_bids: bool) -> dict[str, str]:
    """Why each bot that is refused cannot play. Any other failure is left to be a fault in the games."""
    reasons: dict[str, str] = {}
    if not beyond_revision_1(terms.rules):
        return reasons
    with Launcher(terms.rules, terms.clock, terms.sandbox, Owner.one_off().new_worker()) as launcher:
        for bot, program in programs.items():
            # An attached bot is turned away as it connects, and the referee waits for another.
            if isinstance(program, AttachedProgram):
                continue
            try:
                player = launcher.launch(bot, program)
            except PlayerFailedError as error:
                if error.failure.reason.startswith(TOO_OLD):
                    reasons[bot] = error.failure.reason
                continue
            if try_bids and (reason := _illegal_bid(player, terms.rules, terms.clock)):
                reasons[bot] = one_line(reason)
            launcher.dismiss_all()
    return reasons


def _illegal_bid(player: Player, rules: Rules, clock: Clock) -> str | None:
    """Ask for each bid of the check's first hands that the rules limit, and say why one was refused."""
    supervisor = Supervisor(lambda: player, clock, TrackRecord(clock))
    for table, exercise in enumerate(exercises(rules), 1):
        game = exercise.start(rules)
        while game.hand.question is not PLAY and not _has_a_limited_choice(game, exercise.seat):
            game.make(exercise.stand_in(game.hand))
        if game.hand.question is not PLAY:
            turn = TurnWriter(game, exercise.board.turn_seeds, [table for _ in SEATS]).turn()
            (answer,) = supervisor.ask([table], [turn], [turn_kind(game.hand)])
            if failure := make_answer(game, answer):
                return failure.reason if failure.kind == "illegal" else None
            supervisor.leave(table)
    return None


def _has_a_limited_choice(game: Game, seat: int) -> bool:
    return game.hand.seat == seat and 1 < len(game.hand.legal_bids) < len(ANY_BID)
