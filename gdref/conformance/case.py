"""One request to an implementation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..host.text import counted
from .protocol import ARGUMENTS, HISTORY, SCALERS, STATUSES, as_word

GIVE_PARAMETERS = {"descend", "least_squares", "fit", "sequential_step"} | {
    f"{scaler}_unscale" for scaler in SCALERS
}
STATUS_LABEL = f"status ({', '.join(f'{code} {name}' for code, name in enumerate(STATUSES))})"


@dataclass(frozen=True)
class Case:
    operation: str
    xs: list[list[float]]
    ys: list[float]
    w: list[float]
    b: float = 0.0
    alpha: float = 0.0
    steps: int = 0
    min_step: float | None = None

    def __hash__(self) -> int:
        return hash(self.request)

    @property
    def m(self) -> int:
        return len(self.xs)

    @property
    def n(self) -> int:
        return len(self.w)

    @property
    def point(self) -> list[float]:
        return [*self.w, self.b]

    def at(self, point: list[float]) -> Case:
        return replace(self, w=point[:-1], b=point[-1])

    def from_zero(self) -> Case:
        return self.at([0.0] * (self.n + 1))

    def arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ARGUMENTS.get(self.operation, ["xs"])}

    def as_sent(self) -> Case:
        """The case with zeros in the fields that its operation does not use."""
        blank = Case(self.operation, xs=[], ys=[0.0] * self.m, w=[0.0] * self.n)
        return replace(blank, **self.arguments())

    @cached_property
    def request(self) -> str:
        """The case as a line of the protocol. b and min_step share a field: none needs both."""
        case = self.as_sent()
        numbers = [case.m, case.n, case.alpha, case.steps, *case.w, case.min_step or case.b]
        for row, y in zip(case.xs, case.ys):
            numbers += [*row, y]
        return " ".join([case.operation, *map(as_word, numbers)])

    def labels(self) -> list[str]:
        """A name for each number of the reply."""
        parameters = [f"w[{j}]" for j in range(self.n)] + ["b"]
        if self.operation.removesuffix("_inverse") in SCALERS:
            return [f"xs[{i}][{j}]" for i in range(self.m) for j in range(self.n)]
        if self.operation in GIVE_PARAMETERS:
            return parameters
        if self.operation == HISTORY:
            return [f"J after {counted(k, 'step')}" for k in range(self.steps + 1)]
        others = {
            "predict": [f"f(xs[{i}])" for i in range(self.m)],
            "cost": ["J"],
            "gradient": ["d" + name for name in parameters],
            "descend_status": [*parameters, "cost", "steps", STATUS_LABEL],
            "dependent_columns": [f"column {j} is dependent" for j in range(self.n)],
        }
        return others.get(self.operation, [self.operation])


def on_data(operation: str, xs: list[list[float]], ys: list[float] | None = None) -> Case:
    """A case with its parameters at zero."""
    return Case(operation, xs, ys or [0.0] * len(xs), w=[0.0] * len(xs[0]))
