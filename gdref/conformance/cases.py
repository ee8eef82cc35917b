"""A request to an implementation, and what the implementation has declared about itself."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from .adapter_host import ARGUMENTS

SCALERS = ("z_score", "min_max", "mean_normalization")


class Case(NamedTuple):
    operation: str
    xs: list[list[float]]
    ys: list[float]
    w: list[float]
    b: float = 0.0
    alpha: float = 0.0
    steps: int = 0

    @property
    def m(self) -> int:
        return len(self.xs)

    @property
    def n(self) -> int:
        return len(self.w)

    @property
    def point(self) -> list[float]:
        return [*self.w, self.b]

    def arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ARGUMENTS[self.operation]}

    def request(self) -> str:
        """The protocol's line, with zeros in the fields that the operation does not use."""
        unused = Case(self.operation, [], [0.0] * self.m, [0.0] * self.n)
        case = unused._replace(**self.arguments())
        numbers = [case.m, case.n, case.alpha, case.steps, *case.point]
        for row, y in zip(case.xs, case.ys):
            numbers += [*row, y]
        return " ".join([case.operation, *(f"{number:.17g}" for number in numbers)])

    def labels(self) -> list[str]:
        """A name for each number of the reply."""
        if self.operation in SCALERS:
            return [f"xs[{i}][{j}]" for i in range(self.m) for j in range(self.n)]
        if self.operation == "predict":
            return [f"f(xs[{i}])" for i in range(self.m)]
        if self.operation == "cost":
            return ["J"]
        d = "d" * (self.operation == "gradient")
        return [f"{d}w[{j}]" for j in range(self.n)] + [d + "b"]


@dataclass(frozen=True)
class Declaration:
    convention: str = "half_mse"
    cost_convention: str | None = None
    precision: str = "float64"
    digits: int | None = None
    max_features: int | None = None
    zero_start: bool = False
    min_step: float | None = None
    update: str = "simultaneous"
    ddof: int = 0

    @classmethod
    def from_options(cls, options: Namespace) -> Declaration:
        names = {field.name for field in fields(cls)}
        return cls(**{name: value for name, value in vars(options).items() if name in names})

    def convention_of(self, operation: str) -> str:
        return (operation == "cost" and self.cost_convention) or self.convention
