"""The result of a one-off match."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from arena.matches.match import OneOffMatch
from arena.matches.score import Forfeit, MatchScore
from arena.report.figures import is_too_close, percent, percent_range
from arena.report.text.blocks import Blocks, Note, indented
from arena.user_messages.text import counted, one_line


def match_text(match: OneOffMatch, score: MatchScore) -> Blocks:
    if score.has_win_rate:
        yield from score_text(match.bots, score)
    yield no_verdict(score) or stronger(match.bots, score.interval)


def stronger(bots: Sequence[str], bounds: tuple[float, float]) -> str:
    return "Too close to call." if is_too_close(bounds) else f"{bots[bounds[0] < 0.5]} is stronger."


def no_verdict(score: MatchScore) -> str | None:
    """The reason why the match cannot tell which bot is stronger, or `None` if it can."""
    if score.allows_verdict:
        return None
    if not score.games_dealt:
        return "Interrupted before the first board was over, so there is no result."
    reasons = []
    if score.is_interrupted:
        reasons.append(f"Interrupted after {counted(score.outcomes.boards, 'board')}.")
    causes = " and ".join(dict.fromkeys(_cause(each) for _, each in sorted(score.cut_off.items())))
    if not score.has_win_rate:
        reasons.append(f"Nothing was played: {causes}.")
    elif score.games_not_played:
        were = "was" if score.games_not_played == 1 else "were"
        reasons.append(
            f"{score.games_not_played:,} of {counted(score.games_dealt, 'game')} {were} forfeited "
            f"and not played: {causes}."
        )
    return " ".join([*reasons, "There is no verdict."])


def _cause(forfeit: Forfeit) -> str:
    what = "could not start" if forfeit.fault.kind == "no-start" else "kept failing and was cut off"
    return f"{forfeit.bot} {what}"


def score_text(bots: Sequence[str], score: MatchScore) -> Blocks:
    outcomes, (a, b) = score.outcomes, bots
    yield (
        f"{a} against {b}: {counted(outcomes.boards, 'board')}, "
        f"{counted(outcomes.games, 'game')}, {counted(score.hands_played, 'hand')}"
    )
    yield (
        f"won {outcomes.wins:,}, drew {outcomes.draws:,}, lost {outcomes.losses:,}: "
        f"{percent(outcomes.win_rate)} (95% interval {percent_range(score.interval)})"
    )
    yield from forfeit_counts(score)


def forfeit_counts(score: MatchScore) -> Blocks:
    """A line of the result that says how many forfeits are in it, if any are."""
    counts = Counter((each.bot, each.fault.kind) for each in score.forfeits)
    if causes := ", ".join(f"{count:,} by {bot} ({kind})" for (bot, kind), count in counts.most_common()):
        yield f"this includes {counted(len(score.forfeits), 'forfeit')}: {causes}"


def replay_command(game: str, record: Path | None, seed: str) -> str:
    return shlex.join(["arena", "replay", game, "--record", str(record), "--seed", seed])


def forfeits_text(forfeits: Sequence[Forfeit], record: Path | None = None, seed: str = "") -> Blocks:
    """Each bot's first forfeit of each kind, with the end of its output."""
    counts = Counter((each.bot, each.fault.kind) for each in forfeits)
    for each in forfeits:
        if count := counts.pop((each.bot, each.fault.kind), 0):
            yield Note(f"{each.bot} forfeits game {each.game}: it {one_line(each.fault.reason)}.")
            if each.fault.output.strip():
                yield Note(indented(each.fault.output))
            if record:
                yield Note(f"See the position: {replay_command(each.game, record, seed)}")
            if count > 1:
                yield Note(
                    f"{each.bot} has {counted(count - 1, 'more forfeit')} of this kind ({each.fault.kind})."
                )
