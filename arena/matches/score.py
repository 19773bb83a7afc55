"""The running result of a match, from side A."""

from dataclasses import dataclass, field, replace

from arena.ratings.outcomes import Outcomes
from arena.records.line_up import side_of
from arena.records.record import Fault, FaultKind, PlayedBoard
from arena.rules.seats import partnership_of


@dataclass(frozen=True, slots=True)
class Forfeit:
    game: str
    side: str
    bot: str
    fault: Fault


@dataclass
class MatchScore:
    outcomes: Outcomes = field(default_factory=Outcomes)
    hands_played: int = 0
    forfeits: list[Forfeit] = field(default_factory=list)
    """Only a bot's first forfeit of each kind keeps its reason and output."""
    first_forfeits: dict[tuple[str, FaultKind], PlayedBoard] = field(default_factory=dict)
    """The board of each bot's first forfeit of each kind."""

    def add(self, board: PlayedBoard) -> None:
        self.outcomes.add_board([game.half_points for game in board])
        self.hands_played += sum(game.hands_played for game in board)
        self.add_forfeits(board)

    def add_forfeits(self, board: PlayedBoard, against_a_third: bool = False) -> None:
        sides = (("a", "against"), ("against", "b")) if against_a_third else (("a", "b"), ("a", "b"))
        for game, its_sides in zip(board, sides, strict=True):
            if fault := game.fault:
                bot = game.players[fault.seat]
                if (bot, fault.kind) in self.first_forfeits:
                    fault = replace(fault, reason="", output="")
                self.first_forfeits.setdefault((bot, fault.kind), board)
                side = its_sides[side_of(partnership_of(fault.seat), game.leg)]
                self.forfeits.append(Forfeit(game.id, side, bot, fault))
