"""A trained network that gives the same answer on every machine and at every batch size.

A floating-point sum depends on the order of its terms, and that order differs between processors and batch
sizes. Here the weights and activations are whole numbers, small enough that float32 holds every partial sum
exactly. So the order cannot matter, and the matrix products are still the fast ones.
"""

from collections.abc import Sequence
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from arena.learn.card_sets import Array
from arena.learn.features import ENCODING_VERSION

_LARGEST_EXACT = 2**24
_LARGEST_WEIGHT = 127
_LARGEST_ACTIVATION = 2047
_STEPS_IN_ONE = 64
"""Features and activations are whole numbers of 64ths."""


class Network:
    """Dense layers with a ReLU between each two. Call it with features to get the last layer's output."""

    def __init__(self, layers: Sequence[tuple[ArrayLike, ArrayLike]]) -> None:
        """Round trained layers. Each is a matrix with a row for each input, and a bias for each output."""
        self._layers = []
        for matrix, biases in layers:
            weights = np.asarray(matrix, np.float64)
            # Rounding can add a half to each weight.
            room = _LARGEST_EXACT // _LARGEST_ACTIVATION - len(weights) / 2
            scales = np.maximum(abs(weights).max(axis=0) / _LARGEST_WEIGHT, abs(weights).sum(axis=0) / room)
            if not (np.isfinite(scales).all() and room > 0):
                raise ValueError("a layer has a weight that is not finite, or over 16,000 inputs")
            whole = np.rint(weights / np.maximum(scales, 1e-30))
            self._layers.append([np.asarray(part, np.float32) for part in (whole, scales, biases)])

    def __call__(self, features: Array) -> Array:
        values = features * np.float32(_STEPS_IN_ONE)
        for number, (weights, scales, biases) in enumerate(self._layers):
            if number:
                np.rint(values.clip(0, _LARGEST_ACTIVATION, out=values), out=values)
            values = values @ weights
            values *= scales
            values += biases * _STEPS_IN_ONE
        return values / np.float32(_STEPS_IN_ONE)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a `.npz` file, of about one byte for each weight."""
        arrays = {"encoding": np.array(ENCODING_VERSION)}
        for number, (weights, scales, biases) in enumerate(self._layers):
            arrays |= {
                f"weights{number}": weights.astype(np.int8),
                f"rest{number}": np.stack([scales, biases]),
            }
        np.savez_compressed(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Network":
        network = cls([])
        with np.load(path) as arrays:
            if arrays.get("encoding") != ENCODING_VERSION:
                raise ValueError(f"{path} is not from Network.save() with encoding {ENCODING_VERSION}")
            for number in range(len(arrays) // 2):
                network._layers.append(
                    [arrays[f"weights{number}"].astype(np.float32), *arrays[f"rest{number}"]]
                )
        return network
