"""The result of a one-off match."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from arena.cli.terminal import indented, note, say, say_json
from arena.league.duel import OneOffMatch
from arena.matches.score import Forfeit, MatchScore
from arena.ratings.intervals import interval
from arena.records.recording import keep_for_replay
from arena.report.figures import is_too_close, outcomes_json, percent, percent_range
from arena.rules.ruleset import Rules
from arena.text import counted, one_line


def report_match(match: OneOffMatch, score: MatchScore, record: Path | None, as_json: bool) -> None:
    note_forfeits(score.forfeits, record or keep_for_replay(score.first_forfeits.values()), match.seed)
    if as_json:
        say_json(match_json(match.bots, match.partner, match.seed, match.terms.rules, score))
    else:
        say_match(match.bots, score)


def match_json(
    bots: Sequence[str], partner: str | None, seed: str, rules: Rules, score: MatchScore
) -> dict[str, object]:
    return {
        "bots": list(bots),
        "partner": partner,
        "seed": seed,
        "rules": asdict(rules),
        "boards": score.outcomes.boards,
        "hands_played": score.hands_played,
        **outcomes_json(score.outcomes),
        "forfeits": [
            {"game": each.game, "side": each.side, "bot": each.bot, "kind": each.fault.kind}
            for each in score.forfeits
        ],
    }


def say_match(bots: Sequence[str], score: MatchScore) -> None:
    say_score(bots, score)
    bounds = interval(score.outcomes)
    say("Too close to call." if is_too_close(bounds) else f"{bots[bounds[0] < 0.5]} is stronger.")


def say_score(bots: Sequence[str], score: MatchScore) -> None:
    outcomes, (a, b) = score.outcomes, bots
    bounds = interval(outcomes)
    say(
        f"{a} against {b}: {counted(outcomes.boards, 'board')}, "
        f"{counted(outcomes.games, 'game')}, {counted(score.hands_played, 'hand')}"
    )
    say(
        f"won {outcomes.wins:,}, drew {outcomes.draws:,}, lost {outcomes.losses:,}: "
        f"{percent(outcomes.win_rate)} (95% interval {percent_range(bounds)})"
    )


def replay_command(game: str, record: Path | None, seed: str) -> str:
    return shlex.join(["arena", "replay", game, "--record", str(record), "--seed", seed])


def note_forfeits(forfeits: Sequence[Forfeit], record: Path | None = None, seed: str = "") -> None:
    """The first of each kind for each bot, with the end of its output."""
    counts = Counter((each.bot, each.fault.kind) for each in forfeits)
    for each in forfeits:
        if count := counts.pop((each.bot, each.fault.kind), 0):
            note(f"{each.bot} forfeits game {each.game}: it {one_line(each.fault.reason)}.")
            if each.fault.output.strip():
                note(indented(each.fault.output))
            if record:
                note(f"See the position: {replay_command(each.game, record, seed)}")
            if count > 1:
                note(f"{each.bot} has {counted(count - 1, 'more forfeit')} of this kind ({each.fault.kind}).")
