"""A real league whose games are played in this process, for the tests of what is made from a store."""

import random
import zlib
from functools import partial
from itertools import chain

from arena.bots.entry import Entry
from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.league.rounds import close_round
from arena.league.schedule.next_plan import next_plan
from arena.league.schedule.plan import make_plan
from arena.league.schedule.run_setup import begin_run
from arena.publishing.site import publish
from arena.records.line_up import LEGS
from arena.records.packing import pack_hands
from arena.records.record import Fault, GameRecord
from arena.referee.bot_health import MoveTime
from arena.rules.deals import Board
from arena.rules.game import Game
from arena.rules.hand import Question
from arena.store.entries import add_entry, all_entries
from arena.store.games import add_boards
from arena.store.measurements import add_move_times
from arena.store.voids import add_replays
from tests.support.playouts import random_move

SEED = "a seed for tests"
PRIVATE_REASON = "<script>alert('private reason')</script>"
PRIVATE_OUTPUT = "\x1b[31mprivate output"


def fill_league(
    path, names, boards, changes=None, seconds_a_move=0.001, published=True, round_name=None, **faults
):
    """Enter each name, as a new version if it is there already, and play what is missing.

    With 0 `boards`, nothing is played.
    Names may differ only in case, as they can in a league that release 0.1.0 stored.
    A bot named `faulty` times out in the second hand of every fourth board. One named `wild` bids at random.
    `faults` are for `played_game`.
    """
    folder = Folder(path)
    if not folder.has_league:
        init_league(folder, {"reference_bots": False, **(changes or {})})
    with open_league(folder) as league, league.running():  # A server must give way, as it does to a real run.
        with league.database.writing() as session:
            for name in names:
                add_entry(session, _next_version(session, name))
            setup = begin_run(session, league.settings, boards, SEED, round_name)
        play = partial(played_game, league.settings.rules.resolved(), **faults)
        while boards != 0 and (plan := next_plan(league.database, setup)).fixtures:
            with league.database.writing() as session:
                store_fixtures(session, plan.fixtures, play)
                times = dict.fromkeys(plan.entries, MoveTime(100, 100 * seconds_a_move, 0.05))
                add_move_times(session, times)
        if round_name:
            close_round(league, round_name)
        if published:
            publish(league)
        return league.published


def store_fixtures(session, fixtures, play):
    for fixture in fixtures:
        played = [tuple(play(fixture, board, leg) for leg in fixture.legs) for board in fixture.boards]
        if fixture.legs == LEGS:
            add_boards(session, played)
        else:
            add_replays(session, list(chain(*played)))


def plan_run(session, settings, *asked):
    return make_plan(session, begin_run(session, settings, *asked))


def _next_version(session, name):
    version = 1 + sum(entry.name == name for entry in all_entries(session))
    digest = f"sha256:{zlib.crc32(f'{name}@{version}'.encode()):064x}"
    return Entry(name, version, "trusted", digest, source_digest=digest, location=name)


def played_game(rules, fixture, number, leg, fault_kind="timeout", mended=False):
    """`faulty` makes this kind of fault, or none once it is `mended`."""
    board, players = Board(fixture.key, number), fixture.line_up.players(leg)
    game, fault = Game(rules, board.deal, board.first_dealer), None
    rng = random.Random(f"{fixture.line_up} {number} {leg}")
    while not game.ending:
        hand = game.hand
        name = players[hand.seat].partition("@")[0]
        if name == "faulty" and not mended and number % 4 == 0 and game.history and len(hand.plays) > 5:
            fault = Fault(hand.seat, fault_kind, PRIVATE_REASON, PRIVATE_OUTPUT)
            game.forfeit()
        elif hand.question is Question.BID and name != "wild":
            game.make(sum(card % 13 in (0, 12) or card > 47 for card in hand.held[hand.seat]))
        elif hand.question is Question.PLAY and hand.bids[hand.seat] == 0:
            game.make(min(hand.legal, key=lambda card: (card - 1) % 13))
        else:
            game.make(random_move(hand, rng))
    return GameRecord(
        fixture.line_up, number, leg, rules, pack_hands(game.history), game.ending, game.winner, fault
    )
