"""`Tables` with observations, beside OpenSpiel with observations, on one core. The target is 8 times."""

import time

import numpy as np
from peer import Peer

from arena.learn import Tables

STEPS_A_HAND = 56


def random_actions(mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A legal action for each table, each equally likely."""
    legal = np.flatnonzero(mask)
    starts = np.searchsorted(legal, np.arange(len(mask) + 1) * mask.shape[1])
    return legal[rng.integers(starts[:-1], starts[1:])] % mask.shape[1]


def measure(rules: str, count: int) -> str:
    tables, peer, rng, seconds = Tables(count, rules), Peer(observe=True), np.random.default_rng(0), 0.0
    bursts = max(10, 40_000 // count)
    for _ in range(bursts):
        started = time.process_time()
        for _ in range(STEPS_A_HAND):
            _, mask = tables.observe()
            tables.step(random_actions(mask, rng))
        seconds += time.process_time() - started
        peer.play(1000 // bursts)
    ours, theirs = bursts * STEPS_A_HAND * count / seconds, peer.hands_a_cpu_second * STEPS_A_HAND
    return f"{rules}, {count} tables: {ours:,.0f} steps a CPU-second, {ours / theirs:.1f}× {theirs:,.0f}"


if __name__ == "__main__":
    for rules, count in ("classic", 4096), ("low-club", 4096), ("classic", 1024):
        print(measure(rules, count), flush=True)
