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

    def __init__(self, matrices: Iterable[Tensor], others: Iterable[Tensor], rate: float) -> None:
        super().__init__(others, rate, eps=1e-5)
        self._matrices = list(matrices)

    def zero_grad(self, set_to_none: bool = True) -> None:
        super().zero_grad(set_to_none)
        for matrix in self._matrices:
            matrix.grad = None

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        super().step()
        for matrix in self._matrices:
            assert matrix.grad is not None
            momentum = self.state[matrix].setdefault("exp_avg", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            rate = self.param_groups[0]["lr"] * ADAM_SIZE * max(matrix.shape) ** 0.5
            matrix.sub_(orthogonalised(matrix.grad.lerp(momentum, MOMENTUM)), alpha=rate)


def orthogonalised(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    first, third, fifth = QUINTIC
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=third, alpha=fifth), matrix, beta=first)
    return matrix
