"""A data set summed up, from a stream if need be. [ROUND-2]"""

from ._columns import Column, as_data
from ._gram import Gram
from ._inputs import refusal
from ._portable import FULL_PYTHON, TYPE_CHECKING
from ._tables import BATCH, as_row, batches
from ._totals import NO_ROWS, Totals, totals_of
from ._types import Any, Number, Numbers, Optional, Rows, Sequence, Union
from .errors import InvalidInput

if TYPE_CHECKING or FULL_PYTHON:
    from ._stored import state_of, totals_in

SURELY_FINITE = 1e308


class Moments:
    """All that the cost needs to know of a data set, in memory that does not grow with the rows.

    >>> moments = Moments([1, 2], [5, 7])
    >>> moments.add(3, 9)
    >>> moments
    <Moments: rows=3, features=1>
    >>> moments == Moments([3], [9]) + Moments([2, 1], [7, 5])
    True
    """

    def __init__(self, xs: Optional[Rows] = None, ys: Optional[Rows] = None) -> None:
        self._summed = NO_ROWS
        self._waiting: list[list[Any]] = []  # rows for the next batch, which is far quicker
        if xs is None and ys is None:
            return
        for rows, targets in zip(batches(xs, "xs"), batches(ys, "ys")):
            if not rows and not targets:
                break
            self._include(rows, targets)

    @property
    def rows(self) -> int:
        return self._totals().m

    @property
    def features(self) -> int:
        """0 until the first row comes."""
        return self._summed.n

    def add(self, x: Numbers, y: Number) -> None:
        """Add one row. If it is refused, the sums stay as they were."""
        row = as_row(x)
        if self._may_wait(row + [y]):
            self._waiting.append(row + [y])
        else:
            self._totals()
            self._include([row], [y])

    def __repr__(self) -> str:
        return f"<Moments: rows={self.rows}, features={self.features}>"

    def __add__(self, other: "Moments") -> "Moments":
        return Moments._holding(self._totals() + other._totals())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Moments):
            return False
        mine, its = self._totals(), other._totals()
        if (mine.m, mine.n) != (its.m, its.n):
            return False
        return mine.widened(its.bottoms).sums == its.widened(mine.bottoms).sums

    def __getstate__(self) -> dict[str, Any]:
        return state_of(self._totals())

    def __setstate__(self, state: dict[str, Any]) -> None:
        Moments.__init__(self)
        self._summed = totals_in(state)

    @staticmethod
    def _holding(totals: Totals) -> "Moments":
        moments = Moments()
        moments._summed = totals
        return moments

    def _may_wait(self, values: list[Any]) -> bool:
        """Only a row that cannot be refused may wait."""
        if len(values) != self.features + 1 or not self.features or len(self._waiting) >= BATCH:
            return False
        return all(isinstance(v, (float, int)) and abs(v) < SURELY_FINITE for v in values)

    def _include(self, xs: Any, ys: Any) -> None:
        self._summed += totals_of(as_data(xs, ys, self._summed.n, first_row=self._summed.m))

    def _totals(self) -> Totals:
        if self._waiting:
            self._include([row[:-1] for row in self._waiting], [row[-1] for row in self._waiting])
            self._waiting = []
        return self._summed


Data = Union[Rows, Moments]


def moments_of(columns: Sequence[Column]) -> Moments:
    """The moments of columns that are exact already: the features, and then the target."""
    return Moments._holding(totals_of(columns))


def gram_of(xs: Data, ys: Optional[Rows] = None) -> Gram:
    """The sums of products of the columns: of the rows xs and ys, or of moments alone."""
    if not isinstance(xs, Moments):
        xs = Moments(xs, ys)
    elif ys is not None:
        raise refusal("ys", "left out", ys)
    if not xs.rows:
        raise InvalidInput("xs has no rows")
    return Gram(xs._totals())
