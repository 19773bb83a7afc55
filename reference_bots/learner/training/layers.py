"""Dense layers that keep their activations, so that playing a move is also training's forward pass.

The products are in bfloat16, which a recent processor does three times as fast as float32.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor

HALF = torch.bfloat16
_MOMENTUM, _MEMORY, _STEPS_BETWEEN_BASES = 0.9, 0.98, 40


class Layers:
    def __init__(self, sizes: Sequence[int]) -> None:
        self.matrices = [torch.randn(a + 1, b) * (2 / a) ** 0.5 for a, b in pairwise(sizes)]
        """The last row of each is its biases."""
        for matrix in self.matrices:
            matrix[-1] = 0
        self.matrices[-1] *= 0.05
        self._optimisers = list(map(_Soap, self.matrices))
        self._round()

    def buffers(self, rows: int) -> list[Tensor]:
        """Room for the input and for each layer's output."""
        widths = [len(self.matrices[0]) - 1, *(matrix.shape[1] for matrix in self.matrices)]
        return [torch.zeros(rows, width, dtype=HALF) for width in widths]

    def forward(self, buffers: Sequence[Tensor], start: int, count: int) -> Tensor:
        """Fill the buffers from these rows of the first, and return the last one's."""
        rows = slice(start, start + padded(count))
        for matrix, before, after in zip(self._halves, buffers, buffers[1:], strict=False):
            torch.addmm(matrix[-1], before[rows], matrix[:-1], out=after[rows])
            if after is not buffers[-1]:
                after[rows].relu_()
        return buffers[-1][start : start + count].float()

    def learn(self, buffers: Sequence[Tensor], uphill: Tensor, rate: float, decay: float) -> None:
        """Take one step. `uphill` is the gradient of what should grow, for the first rows of the output."""
        gradients = [torch.zeros_like(matrix) for matrix in self.matrices]
        # A few rows at a time stay in the processor's cache.
        for number, some in enumerate(uphill.to(HALF).split(2048)):
            wish = torch.nn.functional.pad(some, (0, 0, 0, padded(len(some)) - len(some)))
            for layer in reversed(range(len(gradients))):
                before = buffers[layer][2048 * number :][: len(wish)]
                gradients[layer][:-1] += before.T @ wish
                gradients[layer][-1] += (wish.new_ones(1, len(wish)) @ wish)[0]
                if layer:
                    wish = torch.ops.aten.threshold_backward(wish @ self._halves[layer][:-1].T, before, 0)
        for matrix, optimiser, gradient in zip(self.matrices, self._optimisers, gradients, strict=True):
            matrix.mul_(1 - rate * decay).add_(optimiser.direction(gradient / len(uphill)), alpha=rate)
        self._round()

    def _round(self) -> None:
        self._halves = [matrix.to(HALF) for matrix in self.matrices]


def padded(rows: int) -> int:
    """PyTorch compiles a product for each new shape, so keep the shapes few."""
    return -(-rows // 32) * 32


class _Soap:
    """Adam, along the principal axes of a matrix's gradients.

    Source: Vyas and others, "SOAP: Improving and Stabilizing Shampoo using Adam" (2024).
    """

    def __init__(self, matrix: Tensor) -> None:
        self._mean, self._square, self._steps = torch.zeros_like(matrix), torch.zeros_like(matrix), 0
        self._covariances = [torch.zeros(size, size) for size in matrix.shape]
        self._left, self._right = (torch.eye(size, dtype=HALF) for size in matrix.shape)

    def direction(self, gradient: Tensor) -> Tensor:
        gradient = gradient.to(HALF)
        self._steps += 1
        turned = (self._left.T @ gradient @ self._right).float()
        self._mean.lerp_(turned, 1 - _MOMENTUM)
        self._square.lerp_(turned * turned, max(1 - _MEMORY, 1 / self._steps))
        step = self._left @ (self._mean / (self._square.sqrt() + 1e-9)).to(HALF) @ self._right.T

        for covariance, side in zip(self._covariances, (gradient, gradient.T), strict=True):
            covariance.lerp_((side @ side.T).float(), 1 - _MEMORY)
        if self._steps % _STEPS_BETWEEN_BASES == 0 or self._steps in (1, 4, 12):
            mean = self._left.float() @ self._mean @ self._right.float().T
            left, right = (
                torch.linalg.eigh(each / each.max() + 1e-6 * torch.eye(len(each)))[1]
                for each in self._covariances
            )
            self._mean, self._left, self._right = left.T @ mean @ right, left.to(HALF), right.to(HALF)
            if self._steps == 1:
                self._square = (left.T @ gradient.float() @ right).square().mean().expand_as(mean).clone()
        return step
