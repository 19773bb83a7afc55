"""The figures of a bot's report, each beside the league's, for the terminal and the site alike."""

from collections.abc import Callable
from typing import NamedTuple

from arena.analysis.bot_report import BotReport, TimesAndFaults
from arena.analysis.play_counts import PlayCounts
from arena.analysis.record_report import RecordReport
from arena.analysis.sample import Sample
from arena.report.figures import duration, percent
from arena.rules.ruleset import Rules
from arena.rules.scoring import NIL
from arena.user_messages.text import counted


class Figure(NamedTuple):
    key: str
    label: str
    value: float | None
    league_average: float | None
    out_of: int
    """How many hands, bids or nils the bot's value rests on."""
    write: Callable[[float], str]

    @property
    def is_share(self) -> bool:
        return self.write is percent

    def written(self, value: float | None) -> str:
        return "-" if value is None else self.write(value)


class BidRow(NamedTuple):
    bid: int
    times: int
    share: Figure
    tricks: Figure

    @property
    def label(self) -> str:
        return str(self.bid or "Nil")


def play_figures(report: BotReport | RecordReport, rules: Rules) -> dict[str, list[Figure]]:
    """The figures of how a bot plays, grouped by heading."""

    def figure(
        key: str, label: str, write: Callable[[float], str], ratio: Callable[[PlayCounts], tuple[int, int]]
    ) -> Figure:
        return _figure(key, label, write, ratio(report.play), ratio(report.league_play))

    # fmt: off
    blind_nils = [
        figure("blind_nils_tried", "Blind nils tried", percent, lambda n: (n.blind_nils, n.bids.total())),
        figure("blind_nils_made", "Blind nils made", percent, lambda n: (n.blind_nils_made, n.blind_nils)),
    ]
    return {
        "Contracts": [
            figure("contracts_made", "Contracts made", percent, lambda n: (n.contracts_made, n.contracts)),
            figure("contracts_set", "Opponents' contracts set", percent,
                   lambda n: (n.opposing_contracts_set, n.opposing_contracts)),
            figure("mean_bid", "Mean bid, nils aside", _plain,
                   lambda n: (sum(bid * times for bid, times in n.bids.items()), _bids_but_nil(n))),
            figure("mean_tricks", "Tricks taken on those bids", _plain,
                   lambda n: (n.tricks_after_bid.total() - n.tricks_after_bid[NIL], _bids_but_nil(n))),
            figure("bags_a_hand", "Bags a hand", _plain, lambda n: (n.bags, n.hands)),
        ],
        "Nils": [
            figure("nils_tried", "Nils tried", percent, lambda n: (n.bids[NIL], n.bids.total())),
            figure("nils_made", "Nils made", percent, lambda n: (n.nils_made, n.bids[NIL])),
            figure("nils_covered", "Partner's nils covered", percent,
                   lambda n: (n.partner_nils_made, n.partner_nils)),
            figure("nils_broken", "Opponents' nils broken", percent,
                   lambda n: (n.opposing_nils_broken, n.opposing_nils)),
            *(blind_nils if rules.offers_blind_nil else []),
        ],
        "Points a hand": [
            figure("made_points_a_hand", "From contracts made", _signed, lambda n: (n.made_points, n.hands)),
            figure("failed_points_a_hand", "From contracts failed", _signed,
                   lambda n: (n.failed_points, n.hands)),
            figure("nil_points_a_hand", "From nils", _signed, lambda n: (n.nil_points, n.hands)),
            figure("bag_penalty_points_a_hand", "From bag penalties", _signed,
                   lambda n: (n.bag_penalty_points, n.hands)),
            figure("points_a_hand", "In all", _signed, lambda n: (n.points, n.hands)),
        ],
    }
    # fmt: on


def bid_rows(report: BotReport | RecordReport) -> list[BidRow]:
    """For each bid that the bot made: how often, and the tricks that it then took."""
    both = report.play, report.league_play
    return [
        BidRow(
            bid,
            times,
            _figure("share", "Of its bids", percent, *((n.bids[bid], n.bids.total()) for n in both)),
            _figure("mean_tricks", "Tricks", _plain, *((n.tricks_after_bid[bid], n.bids[bid]) for n in both)),
        )
        for bid, times in sorted(report.play.bids.items())
    ]


def fault_figure(report: BotReport) -> Figure:
    games = report.games_played
    share = report.faults / games if games else None
    return Figure("fault_rate", "Games forfeited", share, report.league_faults_a_game, games, percent)


def sample_note(report: BotReport) -> str:
    hands = counted(report.play.hands, "hand")
    if report.sample.complete:
        return f"Play figures are from all of its {hands}."
    return f"Play figures are from a sample of {hands}: {sampled_boards(report.sample)}."


def sampled_boards(sample: Sample) -> str:
    boards = "board" if sample.boards_a_match == 1 else f"{sample.boards_a_match:,} boards"
    matches = "each match" if sample.match_step == 1 else f"one match in {sample.match_step:,}"
    return f"the first {boards} of {matches}"


def _figure(
    key: str, label: str, write: Callable[[float], str], own: tuple[int, int], league: tuple[int, int]
) -> Figure:
    value, average = (count / out_of if out_of else None for count, out_of in (own, league))
    return Figure(key, label, value, average, own[1], write)


def _bids_but_nil(counts: PlayCounts) -> int:
    return counts.bids.total() - counts.bids[NIL]


def _plain(value: float) -> str:
    return f"{value:.2f}"


def _signed(value: float) -> str:
    return f"{value:+.1f}" if round(value, 1) else "0.0"


def time_figures(times: TimesAndFaults) -> list[Figure]:
    turns = times.time.turns
    mean, slowest = times.seconds_a_move, times.time.slowest if turns else None
    return [
        Figure("seconds_a_move", "Time a move", mean, times.league_seconds_a_move, turns, duration),
        Figure("slowest_seconds", "Slowest move", slowest, times.league_slowest, turns, duration),
    ]
