"""A small neural network and its optimiser, in plain numpy."""

from itertools import pairwise

import numpy as np


class Layers:
    """Dense layers with a ReLU between each two. The last row of each matrix is its biases."""

    def __init__(self, sizes, rng):
        self.matrices = [np.float32(rng.normal(0, (2 / a) ** 0.5, (a + 1, b))) for a, b in pairwise(sizes)]
        self.matrices[-1] *= 0.05
        self.optimisers = [Optimiser(matrix) for matrix in self.matrices]

    def forward(self, rows):
        """Return the input of each layer, which `learn` needs, and then the output."""
        inputs = []
        for matrix in self.matrices:
            inputs.append(np.maximum(rows, 0, out=rows) if inputs else rows)
            rows = rows @ matrix[:-1]
            rows += matrix[-1]
        return inputs, rows

    def learn(self, batches, rate):
        """Take one step. Each batch is the inputs from `forward`, and the way each output should move."""
        gradients = [np.zeros_like(matrix) for matrix in self.matrices]
        for inputs, uphill in batches:
            for layer in reversed(range(len(inputs))):
                gradients[layer][:-1] += inputs[layer].T @ uphill
                gradients[layer][-1] += uphill.sum(axis=0)
                if layer:
                    uphill = uphill @ self.matrices[layer][:-1].T
                    uphill *= inputs[layer] > 0
        for matrix, optimiser, gradient in zip(self.matrices, self.optimisers, gradients, strict=True):
            matrix += rate * optimiser.direction(gradient)


class Optimiser:
    """Adam, along the principal axes of the gradients: SOAP, by Vyas and others (2024)."""

    def __init__(self, matrix):
        self.steps, self.mean, self.square = 0, np.zeros_like(matrix), np.zeros_like(matrix)
        self.covariances = [np.zeros((size, size), np.float32) for size in matrix.shape]

    def direction(self, gradient):
        for covariance, side in zip(self.covariances, (gradient, gradient.T), strict=True):
            covariance += 0.02 * (side @ side.T - covariance)
        if self.steps % 40 == 0 or self.steps < 4:
            self.left, self.right = (np.linalg.eigh(covariance)[1] for covariance in self.covariances)
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += max(0.02, 1 / self.steps) * ((self.left.T @ gradient @ self.right) ** 2 - self.square)
        turned = self.left.T @ self.mean @ self.right / (np.sqrt(self.square) + 1e-4)
        return self.left @ turned.clip(-1, 1) @ self.right.T
