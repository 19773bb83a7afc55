"""The yardstick: OpenSpiel's Spades, played at random in one Python process."""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pyspiel

_GAME = pyspiel.load_game("spades")


class Peer:
    """Played in bursts beside the arena, so that a slow spell of the machine falls on both."""

    def __init__(self, observe: bool) -> None:
        self._observe = observe
        self._choose = random.Random(0).choice
        self._hands, self._seconds = 0, 0.0

    @property
    def hands_a_cpu_second(self) -> float:
        return self._hands / self._seconds

    def play(self, hands: int = 200) -> None:
        observe, choose, started = self._observe, self._choose, time.process_time()
        for _ in range(hands):
            state = _GAME.new_initial_state()
            while not state.is_terminal():
                if observe and not state.is_chance_node():
                    state.observation_tensor()
                state.apply_action(choose(state.legal_actions()))
        self._hands += hands
        self._seconds += time.process_time() - started


def gain_from_a_second_process() -> float:
    """What this machine gives to work that shares nothing."""
    seconds = {1: 0.0, 2: 0.0}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(_play, [500, 500]))
        for processes in (1, 2) * 8:
            started = time.perf_counter()
            list(pool.map(_play, [1000] * processes))
            seconds[processes] += time.perf_counter() - started
    return 2 * seconds[1] / seconds[2]


def _play(hands: int) -> None:
    Peer(observe=True).play(hands)
