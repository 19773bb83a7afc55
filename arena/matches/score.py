"""The running result of a match, from side A."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from arena.ratings.intervals import Z, interval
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
    games_dealt: int = 0
    """Against a third bot, side B's games are among these, though not among `outcomes`."""
    games_not_played: int = 0
    """The games that a bot forfeited without being asked. They count in `outcomes`, but allow no verdict."""
    cut_off: dict[str, Forfeit] = field(default_factory=dict)
    """For each side, the first forfeit by a bot that had been cut off."""
    is_interrupted: bool = False
    z: float = Z
    """How many standard errors an interval of this match must span on each side, to be a 95% one."""

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.outcomes, z=self.z)

    @property
    def has_win_rate(self) -> bool:
        """Whether some game was played, or exactly one of the two sides forfeited them all."""
        return self.games_not_played < self.games_dealt or set(self.cut_off) in ({"a"}, {"b"})

    @property
    def allows_verdict(self) -> bool:
        return not self.is_interrupted and not self.games_not_played

    def add(self, board: PlayedBoard) -> None:
        self.outcomes.add_board([game.half_points for game in board])
        self.add_games(board)

    def add_games(self, board: PlayedBoard, against_a_third: bool = False) -> None:
        for game in board:
            self.hands_played += game.hands_played
            self.count_game([game.fault])
        self.add_forfeits(board, against_a_third)

    def count_game(self, faults: Iterable[Fault | None]) -> None:
        self.games_dealt += 1
        self.games_not_played += any(fault and fault.was_not_asked for fault in faults)

    def add_forfeits(self, board: PlayedBoard, against_a_third: bool = False) -> None:
        sides = (("a", "against"), ("against", "b")) if against_a_third else (("a", "b"), ("a", "b"))
        for game, its_sides in zip(board, sides, strict=True):
            if fault := game.fault:
                bot = game.players[fault.seat]
                side = its_sides[side_of(partnership_of(fault.seat), game.leg)]
                if fault.was_not_asked:
                    self.cut_off.setdefault(side, Forfeit(game.id, side, bot, fault))
                if (bot, fault.kind) in self.first_forfeits:
                    fault = replace(fault, reason="", output="")
                self.first_forfeits.setdefault((bot, fault.kind), board)
                self.forfeits.append(Forfeit(game.id, side, bot, fault))
