"""The sums of products of a data set's columns, which can be built from a stream. [ROUND-2]"""

from ._columns import Column
from ._gram import Gram
from ._inputs import as_row, batches, refusal
from ._portable import FULL_PYTHON, TYPE_CHECKING
from ._totals import NO_ROWS, Totals
from ._types import Any, Callable, Numbers, Optional, Rows, Sequence, Union
from .errors import InvalidInput

if TYPE_CHECKING or FULL_PYTHON:
    from ._batches import BatchingTally as Tally, totals_of
    from ._labels import (
        check_names,
        check_row_order,
        pass_names,
        pass_row_names,
        pass_shared_names,
        watched,
    )
    from ._stored import Stored
else:
    from ._totals import RowTally as Tally

    Stored = object


class Moments(Stored):
    """All that the cost needs to know of a data set, in memory that does not grow with the rows.

    >>> moments = Moments([1, 2], [5, 7])
    >>> moments.add(3, 9)
    >>> moments
    <Moments: rows=3, features=1>
    >>> moments == Moments([3], [9]) + Moments([2, 1], [7, 5])
    True
    >>> moments.remove(1, 5)
    >>> Moments.from_text(moments.to_text()) == Moments([2, 3], [7, 9])
    True
    """

    def __init__(self, xs: Optional[Rows] = None, ys: Optional[Rows] = None) -> None:
        self._tally = Tally(NO_ROWS)
        if xs is None and ys is None:
            return
        if FULL_PYTHON:
            check_row_order(xs, ys)
            xs = watched(xs)
        for rows, targets in zip(batches(xs, "xs"), batches(ys, "ys")):
            if not rows and not targets:
                break
            self._tally.add_rows(rows, targets)
        if FULL_PYTHON:
            pass_names(xs, self)

    @property
    def rows(self) -> int:
        return self._tally.totals().m

    @property
    def features(self) -> int:
        """0 while there are no rows."""
        return self._tally.totals().n

    def add(self, x: Numbers, y: Numbers) -> None:
        """Add one row. If it is refused, the sums stay as they were."""
        if FULL_PYTHON:
            check_names(self, x)
        self._tally.add_row(as_row(x), y)
        if FULL_PYTHON:
            pass_row_names(x, self)

    def remove(self, x: Numbers, y: Numbers) -> None:
        """Take out a row that was added. If that is refused, the sums stay as they were. [ROUND-5]

        Give the same numbers, of the same types. The rows are not kept, so one that was never added
        is noticed only if no rows could have the sums that are left.
        """
        if FULL_PYTHON:
            check_names(self, x)
        self._tally.remove_row(as_row(x), y)

    def to_text(self) -> str:
        """One line of ASCII that `from_text` reads on any interpreter. It has no column names."""
        from ._text import text_of  # imported late, to save a board's memory

        return text_of(self._tally.totals())

    @staticmethod
    def from_text(text: str) -> "Moments":
        """The moments that `to_text` wrote. Text that is cut short or damaged is refused."""
        from ._text import totals_from

        return holding(totals_from(text))

    def __repr__(self) -> str:
        return f"<Moments: rows={self.rows}, features={self.features}>"

    def __add__(self, other: "Moments") -> "Moments":
        return combined(self, Totals.__add__, other, "the right side of +")

    def __sub__(self, other: "Moments") -> "Moments":
        return combined(self, Totals.__sub__, other, "the right side of -")

    def __radd__(self, other: Any) -> "Moments":
        """`sum` starts from the int 0."""
        if not isinstance(other, int) or other != 0:
            raise refusal("the left side of +", "Moments", other)
        return self + Moments()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Moments):
            return False
        mine, its = self._tally.totals(), other._tally.totals()
        if mine.n != its.n:
            return False
        return mine.widened(its.bottoms).sums == its.widened(mine.bottoms).sums


Data = Union[Rows, Moments]


def holding(totals: Totals) -> Moments:
    moments = Moments()
    moments._tally = Tally(totals)
    return moments


def combined(
    left: Moments, operation: Callable[[Totals, Totals], Totals], right: Moments, place: str
) -> Moments:
    if not isinstance(right, Moments):
        raise refusal(place, "Moments", right)
    result = Moments()
    if FULL_PYTHON:
        pass_shared_names(left, right, result)
    result._tally = Tally(operation(left._tally.totals(), right._tally.totals()))
    return result


if FULL_PYTHON:

    def moments_of(columns: Sequence[Column]) -> Moments:
        """The moments of columns that are exact already: the features, and then the target."""
        return holding(totals_of(columns))


def gram_of(xs: Data, ys: Optional[Rows] = None) -> Gram:
    """The sums of products of the columns: of the rows xs and ys, or of moments alone."""
    if not isinstance(xs, Moments):
        xs = Moments(xs, ys)
    elif ys is not None:
        raise refusal("ys", "left out when xs is Moments", ys)
    if not xs.rows:
        raise InvalidInput("xs has no rows")
    totals = xs._tally.totals()
    totals.check_whole()
    data = Gram(totals)
    if FULL_PYTHON:
        pass_names(xs, data)
    return data
