"""How a column is written: each format reads one cell, or a batch of them as an exact column."""

from __future__ import annotations

import decimal
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Union

from ..._columns import Column as Values, as_column, decimal_column
from ..._inputs import as_exact
from ...errors import InvalidInput
from .cells import PLAIN_NUMBER, TIME, TRUTHS, Kind, kind_of, readings
from .dates import NANOSECONDS_A_DAY, nanoseconds
from .options import Refusal

ALL_ZEROS = str.maketrans("123456789", "000000000")  # a batch then has few shapes to check
EXACT_FLOAT_DIGITS = 15  # two roundings move a whole number of this length by under a quarter
MARK_NAMES = {".": "point", ",": "comma"}
FAR_LARGER = 10  # 850 beside 1.234 suggests a thousands point, but 2 beside 1.234 does not


class Unreadable(Exception):
    """A cell is not of its column's kind. The message follows the cell's text."""


class Numbers:
    """A column keeps to one unit and one decimal mark, which its first telling cell fixes."""

    def __init__(self, kind: Kind, cells: Sequence[str], separator: str, mark: str | None) -> None:
        self.kind, self.separator = kind, separator
        self.mark = mark or shown_mark(cells)
        self.is_mark_certain = bool(self.mark)
        wholes = [readings(cell)[0] for cell in cells if not mark_in(cell)] if not self.mark else []
        self.largest_whole = max((abs(float(plain["."])) for plain in wholes if plain), default=0.0)

    def read(self, cell: str) -> Decimal:
        if self.mark == "." and not self.kind.unit and PLAIN_NUMBER.fullmatch(cell):
            return Decimal(cell)
        plain, kind = readings(cell)
        if not plain:
            raise Unreadable("is not a number")
        if kind != self.kind:
            raise Unreadable("has another unit than the rest of its column")
        if len(set(plain.values())) > 1 or len(plain) == 1:
            self.settle_mark(cell, plain)
        try:
            value = Decimal(plain[self.mark or "."])
        except decimal.InvalidOperation:
            raise Unreadable("has too long an exponent") from None
        if not PLAIN_NUMBER.fullmatch(plain[self.mark or "."]):
            as_exact(value, "the number")  # refuses one past the size limit
        return value

    def settle_mark(self, cell: str, plain: dict[str, str]) -> None:
        """Take note of a cell whose value depends on the decimal mark."""
        if self.mark in plain:
            return
        if self.is_mark_certain:
            raise Unreadable("has another decimal mark than the rest of its column")
        if self.mark:
            own, other = MARK_NAMES[self.mark], MARK_NAMES[next(iter(plain))]
            raise Refusal(
                f"the cell has a decimal {other}, but those above were read with a {own}",
                {f"--decimal {own} --drop-missing": "if it is a bad cell"}
                | {f"--decimal {other}": "if it is right"},
            )
        if len(plain) > 1 and ("," in cell or self.could_group_thousands(plain["."])):
            raise Refusal(
                f"{cell!r} could be {plain['.']} or {plain[',']}",
                {f"--decimal {MARK_NAMES[mark]}": f"for {text}" for mark, text in plain.items()},
            )
        self.mark = next(iter(plain))

    def could_group_thousands(self, text: str) -> bool:
        """Whether there is cause to think that the point in 1.200 is no decimal mark."""
        if self.separator == ";" or self.kind.suffix == "€":
            return True
        # Whoever writes 850 and not 850.000 would write 1.2, and not 1.200.
        is_odd = text.endswith("0") or self.largest_whole > FAR_LARGER * abs(float(text))
        return 0 < self.largest_whole < 1000 and is_odd

    def plain_text(self, cells: Sequence[str]) -> tuple[str, set[str]] | None:
        """If all the cells are in plain notation: them as lines, and their shapes, such as 0.00."""
        text = "\n".join(cells)
        if self.kind.unit or (self.mark != "." and "." in text) or text.count("\n") >= len(cells):
            return None
        if self.mark == ",":
            text = text.replace(",", ".")
        shapes = {shape.strip() for shape in set(text.translate(ALL_ZEROS).split("\n"))}
        return (text, shapes) if all(map(PLAIN_NUMBER.fullmatch, shapes)) else None

    def values(self, cells: Sequence[str]) -> Values:
        plain = self.plain_text(cells)
        if not plain:
            return from_decimals([self.read(cell.strip()) for cell in cells])
        text, shapes = plain
        places = {len(shape.partition(".")[2]) for shape in shapes}
        bottom, has_exponent = 10 ** max(places), "e" in text or "E" in text
        if not has_exponent and len(places) == 1:  # as most programs write, and far quicker
            return decimal_column(list(map(int, text.replace(".", "").split())), bottom)
        if not has_exponent and max(map(len, shapes)) + max(places) <= EXACT_FLOAT_DIGITS:
            return decimal_column([round(float(cell) * bottom) for cell in text.split()], bottom)
        return from_decimals(list(map(Decimal, text.split())))


def mark_in(cell: str) -> bool:
    return "." in cell or "," in cell


def shown_mark(cells: Sequence[str]) -> str | None:
    """The decimal mark that some cell requires. Where both are required, a point."""
    marks: set[str] = set()
    for cell in filter(mark_in, cells):
        plain, _ = readings(cell)
        if len(plain) == 1:
            marks.update(plain)
        if "." in marks:
            return "."
    return "," if marks else None


def from_decimals(values: list[Decimal]) -> Values:
    exact = as_column(values, "a number")
    return decimal_column(exact.tops, exact.bottom)


class Dates:
    """Dates or times, as days since the first that is fitted."""

    def __init__(self, date_format: str | None) -> None:
        self.date_format = date_format
        self.origin = ""

    def read(self, cell: str) -> int:
        for date_format in self.date_format, None:
            if (moment := nanoseconds(cell, date_format)) is not None:
                return moment
        day, _, clock = cell.rpartition(" ")  # the format may be for the day alone
        midnight, time = nanoseconds(day, self.date_format), nanoseconds(clock, None)
        if midnight is not None and time is not None and kind_of(clock) == TIME:
            return midnight + time
        if self.date_format and kind_of(cell).is_value:
            # Dropping it would hide that days and months have been swapped.
            raise InvalidInput(f"{cell!r} does not fit the date format {self.date_format!r}")
        raise Unreadable("is not a date")

    def values(self, cells: Sequence[str]) -> Values:
        self.origin = self.origin or cells[0].strip()
        start = self.read(self.origin)
        days = [Fraction(self.read(cell.strip()) - start, NANOSECONDS_A_DAY) for cell in cells]
        return as_column(days, "a date")


class Times(Dates):
    """Times of day, which cannot tell that midnight has passed."""

    def __init__(self) -> None:
        super().__init__(None)
        self.latest = 0

    def values(self, cells: Sequence[str]) -> Values:
        for cell in map(str.strip, cells):
            before, self.latest = self.latest, self.read(cell)
            if kind_of(cell) == TIME and before - self.latest > NANOSECONDS_A_DAY // 2:
                form = ":".join(["%H", "%M", "%S"][: cell.count(":") + 1])
                raise Refusal(
                    f"the times seem to pass midnight at {cell!r}. Add their dates",
                    {f"--date-format {form}{'.%f' if '.' in cell else ''}": "if it is one day"},
                )
        return super().values(cells)


class Truths:
    """True is 1, and false is 0."""

    def read(self, cell: str) -> int:
        if cell.lower() not in TRUTHS:
            raise Unreadable("is neither true nor false")
        return TRUTHS[cell.lower()]

    def values(self, cells: Sequence[str]) -> Values:
        return as_column([self.read(cell.strip()) for cell in cells], "a truth value")


Format = Union[Numbers, Dates, Truths]
