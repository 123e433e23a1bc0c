"""Muon for the teacher's convolutions, and SOAP for a student's matrices."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


class Muon(torch.optim.Optimizer):
    """Steps along the momentum with its singular values made 1 (Jordan and others, 2024).

    A parameter is a stack of wide matrices. `decay` is a multiple of the rate.
    """

    MOMENTUM = 0.95
    NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315

    def __init__(self, stack: Tensor, decay: float) -> None:
        super().__init__([stack], {"lr": 0.0, "decay": decay})
        self.state[stack]["mean"] = torch.zeros_like(stack)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,), (a, b, c) = self.param_groups, self.NEWTON_SCHULZ
        (stack,) = group["params"]
        mean = self.state[stack]["mean"].lerp_(stack.grad, 1 - self.MOMENTUM)
        direction = stack.grad.lerp(mean, self.MOMENTUM)
        direction /= direction.norm(dim=(1, 2), keepdim=True) + 1e-12
        for _ in range(5):
            gram = direction @ direction.mT
            factor = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
            direction = torch.baddbmm(direction, factor, direction, beta=a)
        stack.mul_(1 - group["lr"] * group["decay"]).sub_(direction, alpha=group["lr"])


class Soap(torch.optim.Optimizer):
    """AdamW in the eigenbasis of the gradients (Vyas and others, 2024).

    A parameter is a stack of matrices, which all use the basis of the first. Each has its own
    multiple of the rate, and its decay as a multiple of that.
    """

    MOMENTUM, SMOOTHING, EPSILON = 0.9, 0.99, 0.005
    # The steps between two looks at the gradient, and between two changes of basis.
    OBSERVE, REFRESH = 4, 48

    def __init__(self, stacks: Iterable[Tensor], rates: Tensor, decays: Tensor) -> None:
        super().__init__(stacks, {"lr": 0.0, "steps": 0})
        self._rates, self._decays = rates.view(-1, 1, 1), decays.view(-1, 1, 1)
        for stack in self.param_groups[0]["params"]:
            eyes = [torch.eye(size, device=stack.device) for size in stack.shape[1:]]
            self.state[stack] = {
                "mean": torch.zeros_like(stack),
                "variance": torch.zeros_like(stack),
                "bases": eyes,
                "covariances": [torch.zeros_like(eye) for eye in eyes],
            }

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        group["steps"] = steps = group["steps"] + 1
        rates = group["lr"] * self._rates
        kept, unbias = 1 - rates * self._decays, (1 - self.SMOOTHING**steps) ** 0.5
        rates = rates * unbias
        for stack in group["params"]:
            state = self.state[stack]
            if steps % self.OBSERVE == 1:
                sides = stack.grad[0], stack.grad[0].T
                for covariance, slopes in zip(state["covariances"], sides, strict=True):
                    covariance.addmm_(slopes, slopes.T, beta=0.97)
                if steps % self.REFRESH == 1 or steps < self.REFRESH:
                    refresh(state)
            rows, columns = state["bases"]
            turned = rows.T @ stack.grad @ columns
            state["mean"].lerp_(turned, 1 - self.MOMENTUM)
            state["variance"].lerp_(turned.square_(), 1 - self.SMOOTHING)
            direction = state["mean"] / state["variance"].sqrt().add_(self.EPSILON * unbias)
            stack.mul_(kept).addcmul_(rows @ direction @ columns.T, rates, value=-1)


def refresh(state: dict[str, Any]) -> None:
    """Takes each basis one power iteration on. The momentum keeps its direction."""
    rows, columns = state["bases"]
    mean = rows @ state["mean"] @ columns.T
    for side, (basis, covariance) in enumerate(
        zip(state["bases"], state["covariances"], strict=True)
    ):
        # The small share of the old basis holds still the directions that have no gradient.
        product = covariance @ basis + (1e-7 * covariance.trace() + 1e-12) * basis
        order = (basis * product).sum(0).argsort(descending=True)
        state["variance"] = state["variance"].index_select(1 + side, order)
        basis.copy_(torch.linalg.qr(product[:, order]).Q)
    state["mean"] = rows.T @ mean @ columns
