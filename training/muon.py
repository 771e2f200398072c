"""Muon (Jordan et al., 2024): momentum, with each matrix's step made nearly orthogonal.

PyTorch's own is only in its newest releases, and works in bfloat16, which most CPUs emulate.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
QUINTIC = 3.4445, -4.7750, 2.0315  # Jordan's: iterated, it takes each singular value to near 1
ITERATIONS = 5
ADAM_SIZE = 0.2  # of a typical step of Adam, so that one rate serves both (Liu et al., 2025)


class Muon(torch.optim.Adam):
    """Muon for `matrices`, and Adam for the `others`."""

    def __init__(self, matrices: Iterable[Tensor], others: Iterable[Tensor]) -> None:
        super().__init__([{"params": list(others)}], eps=1e-5, fused=True)
        self._matrices = list(matrices)

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        super().step()
        for weight in self._matrices:
            if weight.grad is not None:
                momentum = self.state[weight].setdefault("exp_avg", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - MOMENTUM)
                step = orthogonalised(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
                rate = self.param_groups[0]["lr"] * ADAM_SIZE * max(step.shape) ** 0.5
                weight.sub_(step.reshape(weight.shape), alpha=rate)


def orthogonalised(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    first, third, fifth = QUINTIC
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=third, alpha=fifth), matrix, beta=first)
    return matrix
