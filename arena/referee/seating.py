"""Which of a bot's processes takes which seat."""

from typing import NamedTuple

from arena.records.line_up import LineUp


class ProcessSlot(NamedTuple):
    """Identifies one process of a bot: the leg that it plays, and which of the bot's seats it takes."""

    bot: str
    leg: int
    copy: int


def process_slots(line_up: LineUp, leg: int) -> list[ProcessSlot]:
    """The process at each seat. A board's eight seats get eight processes, so none sees a deal twice.

    Other matches have other deals, so they use the same processes, and share each request.
    """
    players = line_up.players(leg)
    return [ProcessSlot(bot, leg, players[:seat].count(bot)) for seat, bot in enumerate(players)]
