"""The base class of `Scaler`, which checks, stores and prints the centres and spreads."""

from ._inputs import as_ratios, refusal
from ._portable import FULL_PYTHON, INF, TYPE_CHECKING
from ._types import Any, Iterable, Numbers
from .exact import Ratio, from_float

if TYPE_CHECKING or FULL_PYTHON:
    from ._labels import name_scaler, pass_names
    from ._numbers import printed

if TYPE_CHECKING:
    from typing import TypeVar

    Made = TypeVar("Made", bound="Scales")


class Scales:
    _exact: list[tuple[Ratio, Ratio]]  # each column's centre and spread. Pickles hold this list

    def __init__(self, centers: Numbers, spreads: Numbers) -> None:
        exact_centers = as_ratios(centers, "centers")
        if not exact_centers:
            raise refusal("centers", "a number for each column", centers)
        exact_spreads = as_ratios(spreads, "spreads", len(exact_centers))
        for j, spread in enumerate(exact_spreads):
            if spread.top <= 0:
                raise refusal(f"spreads[{j}]", "above 0", spread.round())
        self._exact = as_held(zip(exact_centers, exact_spreads))
        if FULL_PYTHON:
            name_scaler(self, centers, spreads)

    @classmethod
    def _measured(cls: "type[Made]", rows: list[Any], scales: list[tuple[Ratio, Ratio]]) -> "Made":
        """A scaler with the centres and spreads that were measured on these rows."""
        scaler = cls(centers=0, spreads=1)  # placeholders, which the next line replaces
        scaler._exact = as_held(scales)
        if FULL_PYTHON:
            pass_names(rows, scaler)
        return scaler

    def __repr__(self) -> str:
        centers = [printed(center) for center, _ in self._exact] if FULL_PYTHON else self.centers
        return f"Scaler(centers={centers}, spreads={self.spreads})"

    @property
    def centers(self) -> list[float]:
        return [center.round() for center, _ in self._exact]

    @property
    def spreads(self) -> list[float]:
        return [spread.round() for _, spread in self._exact]


def as_held(scales: Iterable[tuple[Ratio, Ratio]]) -> list[tuple[Ratio, Ratio]]:
    """Round each spread, if a float can hold it. [ROUND-1]

    The centres stay exact, because rounding one would spoil a column of int timestamps.
    """
    held = []
    for center, spread in scales:
        rounded = spread.round()
        held.append((center, from_float(rounded) if 0 < rounded < INF else spread))
    return held
