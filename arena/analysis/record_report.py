"""How a bot fared and played in recorded games, with no league."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

from arena.analysis.play_counts import PlayCounts, count_play
from arena.ratings.outcomes import Outcomes
from arena.records.label import Label
from arena.records.line_up import half_points
from arena.records.reading import read_games
from arena.records.record import GameRecord
from arena.rules.ruleset import Rules
from arena.user_messages.errors import InputError, suggestion

_GAMES_COUNTED_AT_ONCE = 1000


@dataclass
class RecordedResults:
    games_played: int = 0
    by_opponents: defaultdict[str, Outcomes] = field(default_factory=lambda: defaultdict(Outcomes))
    """The bot's results against each partnership, without games in which it was on both sides."""
    faults_by_kind: Counter[str] = field(default_factory=Counter)
    picked: bool = False
    """Whether some of the games were kept as examples, so that they give no win rate."""


@dataclass(frozen=True, slots=True)
class RecordReport:
    bot: str
    rule_sets: Sequence[Rules]
    results: RecordedResults
    play: PlayCounts
    league_play: PlayCounts
    """The play of the files' other bots, which stand in for a league."""

    @property
    def rules(self) -> Rules:
        """The rule set that has the most figures to show."""
        return max(self.rule_sets, key=lambda rules: rules.offers_blind_nil)


def read_record_report(paths: Sequence[Path], typed: str) -> RecordReport:
    results: defaultdict[str, RecordedResults] = defaultdict(RecordedResults)
    play: defaultdict[str, PlayCounts] = defaultdict(PlayCounts)
    rule_sets: dict[Rules, None] = {}
    for rules, games in groupby(_finished_games(paths), key=lambda game: game.rules):
        rule_sets[rules] = None
        while some := list(islice(games, _GAMES_COUNTED_AT_ONCE)):
            for bot, counts in count_play(some, rules).items():
                play[bot] += counts
            for _, board in groupby(some, key=lambda game: (game.board, game.line_up)):
                _add_board(results, list(board))
    bot = find_label(typed, sorted(results), paths)
    others = sum((counts for other, counts in play.items() if other != bot), PlayCounts())
    return RecordReport(bot, list(rule_sets), results[bot], play[bot], others)


def _finished_games(paths: Sequence[Path]) -> Iterator[GameRecord]:
    """The files' finished games. A game that is in two files comes once."""
    seen: set[int] = set()
    for path in paths:
        for game in read_games(path):
            if game.ending != "stopped" and hash(game) not in seen:
                seen.add(hash(game))
                yield game


def _add_board(results: defaultdict[str, RecordedResults], board: Sequence[GameRecord]) -> None:
    for bot in board[0].line_up.bots:
        earned, opponents = [], ""
        for game in board:
            results[bot].games_played += 1
            results[bot].picked |= game.picked
            if game.fault and game.players[game.fault.seat] == bot:
                results[bot].faults_by_kind[game.fault.kind] += 1
            partnership = game.players.index(bot) % 2
            if bot not in (others := game.players[1 - partnership :: 2]):
                earned.append(half_points(game.winner, partnership))
                opponents = " + ".join(dict.fromkeys(others))
        if earned:
            results[bot].by_opponents[opponents].add_board(earned)


def labels_meant(typed: str, labels: Sequence[str]) -> list[str]:
    """The labels that a typed name may stand for. `ada` finds `ada@2`, and `./mybot` finds `./mybot/`."""
    if typed in labels:
        return [typed]
    return [label for label in labels if Path(typed) in (Path(label), Path(Label.parse(label).name))]


def find_label(typed: str, labels: Sequence[str], paths: Sequence[Path]) -> str:
    """The one label that the typed name stands for in these files."""
    found = labels_meant(typed, labels)
    files = ", ".join(map(str, paths))
    if len(found) > 1:
        raise InputError(f"'{typed}' could be {' or '.join(found)} in {files}; name one of them")
    if not found:
        raise InputError(f"no bot named '{typed}' plays a whole game in {files}; {suggestion(typed, labels)}")
    return found[0]
