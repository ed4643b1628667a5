"""Muon for convolutions. PyTorch's own takes only matrices, and always in bfloat16, which most processors emulate."""

import torch
from torch import Tensor

FAST_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Muon:
    """Momentum, made orthogonal before each step. It needs fewer examples than Adam, and examples are the cost."""

    def __init__(self, weights: list[Tensor]) -> None:
        self.weights = weights
        self.momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        for weight, momentum in zip(self.weights, self.momenta, strict=True):
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 0.08)
            update = _orthogonal(weight.grad.lerp(momentum, 0.92).flatten(1))
            weight.mul_(1 - rate * decay).sub_(update.view(weight.shape), alpha=rate)


def _orthogonal(wide: Tensor) -> Tensor:
    """Newton-Schulz iteration, with Keller Jordan's coefficients."""
    x = (wide / (torch.linalg.norm(wide) + 1e-7)).to(torch.bfloat16 if FAST_BFLOAT16 else torch.float32)
    for _ in range(4):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return torch.as_tensor(x).float()
