"""What `review` prints. It leads with the worst mistakes."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from arena.report.figures import decision_name, percent, percent_range, situation_name
from arena.report.json.review import decision_json
from arena.report.positions import describe_position
from arena.report.text.blocks import Blocks, TextTable
from arena.report.text.games import sides_and_score
from arena.review.bots import BotReview, LossRate
from arena.review.games import GameReview, JudgedMove, mistakes_among
from arena.review.verdicts import JUDGE
from arena.rules.seats import SEAT_NAMES
from arena.user_messages.text import counted

ReplayCommand: TypeAlias = Callable[[str], Sequence[str]]
"""Gives the words of the command that replays a game of this league or file."""

_SHOWN_IN_FULL = 3
_VERBS = {
    "blind_nil": "answered a blind nil with",
    "pass_cards": "passed",
    "return_cards": "returned",
    "bid": "bid",
    "play": "played",
}
_NO_MISTAKE = "No move lost 1% or more beyond the noise."


def review_text(review: GameReview, replay: ReplayCommand) -> Blocks:
    game, mistakes = review.game, mistakes_among(review.moves)
    yield f"Game {game.id}: {sides_and_score(game)}"
    yield f"A loss is a chance of winning, judged from the seat's own view by {JUDGE}."
    yield from _mistakes_text(mistakes, replay, with_games=False)
    rows = []
    for seat in review.seats:
        losses = [each.verdict.loss for each in mistakes if each.turn.view.seat == seat]
        asked = sum(each.turn.view.seat == seat for each in review.moves)
        rows.append(
            [SEAT_NAMES[seat], game.players[seat], f"{asked:,}", f"{len(losses):,}", percent(sum(losses))]
        )
    yield ""
    yield TextTable(("Seat", "Bot", "Decisions", "Mistakes", "Lost by them"), rows, left=(0, 1))


def bot_review_text(review: BotReview, replay: ReplayCommand) -> Blocks:
    total, bounds = review.total, percent_range(review.total.interval)
    yield (
        f"{review.bot} loses {percent(total.loss_per_hand)} a hand (95% interval {bounds}), "
        f"over {counted(review.games, 'game')} and {counted(total.decisions, 'decision')}."
    )
    yield f"That is a chance of winning, in a level game, judged from each seat's own view by {JUDGE}.\n"
    yield _rates("Kind", {decision_name(kind): rate for kind, rate in review.kinds.items()})
    yield ""
    yield _rates("Situation", {situation_name(name): rate for name, rate in review.situations.items()})
    yield from _mistakes_text(review.worst, replay, with_games=True)


def _rates(heading: str, rates: Mapping[str, LossRate]) -> TextTable:
    rows = [
        [name, f"{rate.decisions:,}", percent(rate.loss_per_hand), percent_range(rate.interval)]
        for name, rate in sorted(rates.items(), key=lambda each: -each[1].loss_per_hand)
        if rate.decisions
    ]
    return TextTable((heading, "Decisions", "Loss a hand", "95% interval"), rows)


def _mistakes_text(mistakes: Sequence[JudgedMove], replay: ReplayCommand, with_games: bool) -> Blocks:
    if not mistakes:
        yield f"\n{_NO_MISTAKE}"
    for number, mistake in enumerate(mistakes[:_SHOWN_IN_FULL], 1):
        yield f"\n{number}. {_in_full(mistake, replay)}"
    if others := mistakes[_SHOWN_IN_FULL:]:
        yield f"\nThe next {counted(len(others), 'mistake')}:"
        headings = ("Game" if with_games else "Seat", "Turn", "Hand", "Kind", "Move", "Best", "Loss")
        yield TextTable(headings, [_row(each, with_games) for each in others], left=(0, 3, 4, 5))


def _in_full(mistake: JudgedMove, replay: ReplayCommand) -> str:
    it = decision_json(mistake)
    trick = f", trick {it.trick_number}" if it.trick_number else ""
    did = "forfeited" if it.move is None else f"{_VERBS[it.question]} {it.move}"
    # A label may end with the bot's options, which `--ask` takes from the game.
    ask = [*replay(mistake.game.id), "--ask", mistake.bot.partition("[")[0], "--turn", str(it.turn)]
    lines = (
        f"Hand {it.hand_number}{trick}: {SEAT_NAMES[it.seat]} ({mistake.bot}) {did}, and lost "
        f"{percent(it.loss)} ({percent_range(it.interval)}). Best: {it.best}.",
        it.reason and f"  {it.reason}",
        describe_position(mistake.turn.view),
        f"  {shlex.join(ask)}",
    )
    return "\n".join(filter(None, lines))


def _row(mistake: JudgedMove, with_games: bool) -> list[str]:
    it = decision_json(mistake)
    where = mistake.game.id if with_games else SEAT_NAMES[it.seat]
    moves = it.move or "fault", it.best
    return [where, str(it.turn), str(it.hand_number), decision_name(it.kind), *moves, percent(it.loss)]
