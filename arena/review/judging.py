"""Judging moves from their views. Run as a program, this is a process of `judges`.

The best of several noisy values is too high. So a rival to the move is chosen on some deals, and its gain is
measured on others.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import cast

import numpy as np

from arena.bots.running.own_process import answer_parent, messages_from_parent
from arena.learn import DECLINE, FIRST_BID, FIRST_PAIR, PAIRS, action_of, decode, encode
from arena.learn.card_sets import Array
from arena.reference_bots.learner.policy import candidates, logits
from arena.review.likely_deals import likely_deals
from arena.review.play_outs import Trial, play_out
from arena.review.turns import Turn
from arena.review.verdicts import LEAST_MISTAKE, Effort, Verdict
from arena.rules.hand import PlainMove
from arena.sdk.bot import Move
from arena.sdk.view import View

# A few deals mislead, so the choice leans to the moves that `learner` likes, and to the one that was made.
_SPREADS_FOR_EACH_LOG_ODDS = 1.2
_LOG_ODDS_OF_BEING_MADE = 1.0
_LOWEST_LOG_ODDS = -6.0
_RIVALS_AFTER_A_ROUND = 2


@dataclass
class _Case:
    """One turn, while it is being judged."""

    turn: Turn
    rng: random.Random
    log_odds: dict[int, float]
    """The actions that are still in the running, and how well `learner` likes each."""
    made: int | None
    """The action of the move that was made, which stays in the running. `None` at a forfeit."""
    rival: int
    trial: Trial | None = None
    """All that has been played out for the actions in the running, since the last fresh start."""


def judge(turns: Sequence[Turn], effort: Effort, seed: str) -> list[Verdict]:
    cases = list(_cases(turns, effort, seed))
    running = [case for case in cases if len(case.log_odds) > 1 or case.made is None]
    for deals in effort.choosing:
        for case, trial in _try(running, deals):
            _narrow(case, trial)
        running = [case for case in running if len(case.log_odds) > 1]

    pricing = [case for case in cases if case.rival != case.made]
    for case in pricing:
        case.log_odds = {action: 0.0 for action in (case.made, case.rival) if action is not None}
    for deals in filter(None, (effort.pricing, effort.confirming)):
        for case, trial in _try(pricing, deals):
            case.trial = trial
        pricing = [case for case in pricing if _looks_wrong(*_price(case))]

    rivals = decode([case.turn.view for case in cases], [case.rival for case in cases])
    return [_verdict(case, rival) for case, rival in zip(cases, rivals, strict=True)]


def _cases(turns: Sequence[Turn], effort: Effort, seed: str) -> Iterator[_Case]:
    features, mask = encode([turn.view for turn in turns])
    allowed, defaults, _ = candidates(features, mask)
    for turn, liking, is_allowed, is_legal, default in zip(
        turns, logits(features), allowed, mask, defaults.tolist(), strict=True
    ):
        view = turn.view
        made = None if turn.move is None else action_of(view, cast(Move, turn.move))
        if default >= FIRST_PAIR:
            log_odds = _exchanges(default, made, bool(is_legal[DECLINE]))
        else:
            if made is not None and made < FIRST_BID:
                made += int(is_allowed[made:].argmax())  # The lowest of a run of equal cards stands for it.
            actions = sorted(np.flatnonzero(is_allowed).tolist(), key=lambda action: -liking[action])
            log_odds = {
                action: max(_LOWEST_LOG_ODDS, float(liking[action] - liking[actions[0]]))
                for place, action in enumerate(actions)
                if place < effort.moves or action == made
            }
        if made is not None:
            # It may be a move that `learner` rules out.
            log_odds[made] = log_odds.get(made, _LOWEST_LOG_ODDS) + _LOG_ODDS_OF_BEING_MADE
        rng = random.Random(f"{seed} {effort} {_described(view)}")
        yield _Case(turn, rng, log_odds, made, next(iter(log_odds)) if made is None else made)


def _described(view: View) -> str:
    return f"{view!r} {view.hands_played} {view.played}"


def _exchanges(learners: int, made: int | None, may_pass_none: bool) -> dict[int, float]:
    """Any two of the cards that `learner` would give and those that were given."""
    pairs = [action - FIRST_PAIR for action in (learners, made) if action and action >= FIRST_PAIR]
    places = sorted(set(PAIRS[pairs].ravel().tolist()))
    actions = [FIRST_PAIR + PAIRS.tolist().index(list(pair)) for pair in combinations(places, 2)]
    return dict.fromkeys([*actions, *[DECLINE] * may_pass_none], -1.0) | {learners: 0.0}


def _try(cases: Sequence[_Case], deals: int) -> Iterator[tuple[_Case, Trial]]:
    """Play out each case's actions on new deals."""
    if cases:
        views = [case.turn.view for case in cases]
        dealt = likely_deals(views, [case.rng for case in cases], deals)
        yield from zip(cases, play_out(views, [list(case.log_odds) for case in cases], dealt), strict=True)


def _narrow(case: _Case, trial: Trial) -> None:
    """Take the best action so far as the rival, and drop those that are clearly worse."""
    chances, weights, actions = trial.chances, trial.weights, list(case.log_odds)
    if case.trial:
        chances, weights = np.hstack([case.trial.chances, chances]), np.hstack([case.trial.weights, weights])
    advantages = chances - chances.mean(axis=0)
    spread = float(np.sqrt(2 * advantages.var(axis=1).mean()))
    leaning = _SPREADS_FOR_EACH_LOG_ODDS * (spread + 1e-6) * np.array(list(case.log_odds.values()))
    scores = ((advantages * weights).sum(axis=1) + leaning) / len(weights)
    order = np.argsort(-scores, kind="stable").tolist()
    close = [row for row in order if scores[row] >= scores.max() - 1.5 * spread / np.sqrt(len(weights))]
    rivals = [row for row in close if actions[row] != case.made][:_RIVALS_AFTER_A_ROUND]
    kept = [row for row, action in enumerate(actions) if row in rivals or action == case.made]
    case.rival, case.trial = actions[order[0]], Trial(chances[kept], weights, [])
    case.log_odds = {actions[row]: case.log_odds[actions[row]] for row in kept}


def _price(case: _Case) -> tuple[float, float]:
    """What the rival gains over the move that was made, and the standard error of that."""
    assert case.trial
    chances, weights, _ = case.trial
    gains: Array = chances[0] if case.made is None else chances[1] - chances[0]
    gain = float((gains * weights).mean())
    return gain, float((weights * (gains - gain)).std(ddof=1) / np.sqrt(len(weights)))


def _looks_wrong(gain: float, error: float) -> bool:
    return gain >= max(LEAST_MISTAKE, error)


def _verdict(case: _Case, rival: PlainMove) -> Verdict:
    move, trial = case.turn.move, case.trial
    if move is None:
        return Verdict(rival, *_price(case), chance=0.0)
    if not trial:
        return Verdict(move, 0.0, 0.0, None)
    row = [*case.log_odds].index(case.made or 0)
    chance = float(np.clip((trial.chances[row] * trial.weights).mean(), 0, 1))
    if case.rival == case.made:
        return Verdict(move, 0.0, 0.0, chance)
    return Verdict(rival, *_price(case), chance, (trial.outcomes[0], trial.outcomes[1]))


if __name__ == "__main__":
    answer_parent(messages_from_parent(lambda: None), lambda task: [judge(*task)])
