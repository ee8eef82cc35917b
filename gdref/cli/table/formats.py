"""How a column is written: each format reads one cell, or a batch of them as an exact column."""

import decimal
import math
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from ..._columns import Column as Values, as_column
from ..._inputs import as_exact
from ...errors import InvalidInput
from ...exact import Vector
from .cells import DAY, PLAIN_NUMBER, PLAIN_SIGNS, TIME, TRUTHS, Kind, kind_of, readings
from .dates import CYCLES, ISO_MONTH, NANOSECONDS_A_DAY, Moment, largest_unit, moment_of
from .options import Options, Refusal

ALL_ZEROS, NO_NUMBERS = str.maketrans("123456789", "0" * 9), str.maketrans("", "", "-0.\n")
EXACT_FLOAT_DIGITS = 15  # a number this short survives a float: it is off by under a quarter
MARK_NAMES = {".": "point", ",": "comma"}
LONG_NUMBER = 100  # digits: such a cell is read alone, as it may be past the size limit
LEAP_DAY = 59  # days after New Year
FAR_LARGER = 10  # 850 beside 1.234 suggests a thousands point, but 2 beside 1.234 does not


class Unreadable(Exception):
    """A cell is not of its column's kind. The message follows the cell's text."""


class Declared(Unreadable):
    """A cell holds a code that --missing names."""


class Numbers:
    """A column has one unit and one decimal mark. The first cell that shows the mark decides it."""

    def __init__(self, kind: Kind, cells: Sequence[str], separator: str, options: Options) -> None:
        self.kind = kind
        self.expects_comma = separator == ";" or kind.suffix == "€"
        codes = (code.translate(PLAIN_SIGNS).replace(",", ".") for code in options.missing)
        self.codes = set(map(Decimal, filter(PLAIN_NUMBER.fullmatch, codes)))
        self.mark = options.decimal_mark or shown_mark(cells)
        self.is_mark_certain = bool(self.mark)
        wholes = [readings(cell)[0] for cell in cells if not mark_in(cell)] if not self.mark else []
        self.largest_whole = max((abs(float(plain["."])) for plain in wholes if plain), default=0.0)

    def read(self, cell: str) -> Decimal:
        is_plain = PLAIN_NUMBER.fullmatch(cell) and (self.mark == "." or "." not in cell)
        value = Decimal(cell) if is_plain and not self.kind.unit else self.read_spelled(cell)
        if self.codes and value in self.codes:
            raise Declared
        return value

    def read_spelled(self, cell: str) -> Decimal:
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
        if self.expects_comma:
            return True
        # Whoever writes 850 and not 850.000 would write 1.2, and not 1.200.
        is_odd = text.endswith("0") or self.largest_whole > FAR_LARGER * abs(float(text))
        return 0 < self.largest_whole < 1000 and is_odd

    def values(self, cells: Sequence[str]) -> Values:
        x = self.plain_values(cells) or as_column([self.read(c.strip()) for c in cells], "a number")
        tops = (Fraction(code) * x.bottom for code in self.codes)
        if any(top.denominator == 1 and top.numerator in x.tops for top in tops):
            raise Declared
        return x

    def plain_values(self, cells: Sequence[str]) -> Values | None:
        """The quick ways, if all the cells are in plain notation."""
        text = "\n".join(cells) + "\n"
        if self.kind.unit or (self.mark != "." and "." in text) or text.count("\n") > len(cells):
            return None
        if self.mark == ",":
            text = text.replace(",", ".")
        shapes = text.translate(ALL_ZEROS)  # such as 0.00, of which a batch has few
        places = len(shapes.partition("\n")[0].partition(".")[2])
        points = shapes.count(f".{'0' * places}\n")
        is_uniform = shapes.count(".") == points == (len(cells) if places else 0)
        if (
            is_uniform and not shapes.translate(NO_NUMBERS) and "0" * LONG_NUMBER not in shapes
        ):  # as most programs write
            with suppress(ValueError):  # a cell is empty, or has a sign inside
                tops = list(map(int, text.encode().translate(None, b".").splitlines()))
                return decimal_column(tops, 10**places)
        kinds = {shape.strip() for shape in set(shapes[:-1].split("\n"))}
        if not all(map(PLAIN_NUMBER.fullmatch, kinds)):
            return None
        places = max(len(shape.partition(".")[2]) for shape in kinds)
        if "e" in shapes.lower() or max(map(len, kinds)) + places > EXACT_FLOAT_DIGITS:
            return as_column(list(map(Decimal, text.split())), "a number")  # which keeps exponents
        bottom = 10**places
        return decimal_column([round(float(cell) * bottom) for cell in text.split()], bottom)


def mark_in(cell: str) -> bool:
    return "." in cell or "," in cell


def shown_mark(cells: Sequence[str]) -> str | None:
    """The decimal mark that the cells prove, as 1,5 does. If both are proved, the point wins."""
    marks: set[str] = set()
    for cell in filter(mark_in, cells):
        plain, _ = readings(cell)
        if len(plain) == 1:
            marks.update(plain)
        if "." in marks:
            return "."
    return "," if marks else None


class Dates:
    """Dates or times, as days since the origin. That is the first one fitted, unless it is set."""

    def __init__(self, date_format: str | None, kind: Kind, cells: Sequence[str]) -> None:
        self.date_format, self.origin, self.start = date_format, "", 0
        iso_unit = "hour" if kind == TIME else "century"
        self.unit = largest_unit(date_format) if date_format else iso_unit
        self.has_zone: bool | None = None
        self.has_days = any(kind_of(c) == DAY and not ISO_MONTH.fullmatch(c) for c in cells)
        # Days with no year are in a leap year if 29 February comes. None until that shows.
        self.lacks_year = self.unit == "month" and "%j" not in (date_format or "")
        moments = filter(None, map(self.moment, cells if self.lacks_year else []))
        days = {moment.nanoseconds // NANOSECONDS_A_DAY for moment in moments}
        self.is_leap_year = True if LEAP_DAY in days else None
        self.earliest: tuple[int, str] | None = None  # of the times read, with its cell
        self.earliest_fitted: tuple[int, str] | None = None  # set if these are times to predict

    def moment(self, cell: str) -> Moment | None:
        if not self.date_format:
            return self.iso_moment(cell)
        if found := moment_of(cell, self.date_format):
            return found
        day, _, clock = cell.rpartition(" ")  # the format may be for the day alone
        midnight, time = moment_of(day, self.date_format), moment_of(clock, None)
        if midnight and time and kind_of(clock) == TIME:
            return time._replace(nanoseconds=midnight.nanoseconds + time.nanoseconds)
        return self.iso_moment(cell)

    def iso_moment(self, cell: str) -> Moment | None:
        """The cell must be complete. `18:00` among dates is not, nor is `2024-01` among days."""
        has_year = cell[:4].isdecimal()
        is_alike = self.unit in (("century", "year") if has_year else ("hour",))
        lacks_day = self.has_days and ISO_MONTH.fullmatch(cell)
        return moment_of(cell, None) if is_alike and not lacks_day else None

    def read(self, cell: str) -> int:
        moment = self.moment(cell)
        if not moment:
            raise self.fault_of(cell)
        if self.has_zone not in (None, moment.has_zone):
            has, had = ("a", "none") if moment.has_zone else ("no", "one")
            raise InvalidInput(f"{cell!r} has {has} time zone, but the first time fitted has {had}")
        self.has_zone = moment.has_zone
        time = self.in_its_year(cell, moment.nanoseconds) if self.lacks_year else moment.nanoseconds
        if self.earliest_fitted:
            self.check_cycle(cell, time, *self.earliest_fitted)
        return time

    def fault_of(self, cell: str) -> Exception:
        lacks_date = kind_of(cell) == TIME and self.unit not in ("hour", "minute", "second")
        if lacks_date:
            return Unreadable("is a time with no date")
        if self.date_format and kind_of(cell).is_value:
            # Dropping it would hide that days and months have been swapped.
            return InvalidInput(f"{cell!r} does not fit the date format {self.date_format!r}")
        return Unreadable("is not a date or time like the rest of its column")

    def in_its_year(self, cell: str, time: int) -> int:
        """A day with no year is read in a leap year. Take 29 February out, unless it is seen."""
        day = time // NANOSECONDS_A_DAY
        if day < LEAP_DAY:
            return time
        if day == LEAP_DAY and self.is_leap_year is False:
            raise InvalidInput(
                f"{cell!r} is a leap day, but days were counted without it. Add years"
            )
        self.is_leap_year = self.is_leap_year or day == LEAP_DAY
        return time if self.is_leap_year else time - NANOSECONDS_A_DAY

    def check_cycle(self, cell: str, time: int, first_time: int, first_cell: str) -> None:
        """After a fit on December, `05/01` is more likely the next January than the last."""
        cycle = CYCLES.get(self.unit)
        if not cycle or 2 * (first_time - time) <= cycle.length:
            return
        if self.unit == "year" and self.iso_moment(cell):  # an ISO date has its century
            return
        raise InvalidInput(
            f"{cell!r} does not say its {cycle.name}, so it could come before the fitted"
            f" {first_cell!r} or in the next {cycle.name}. Write the {cycle.name} in both tables,"
            " and fit again"
        )

    def values(self, cells: Sequence[str]) -> Values:
        cells = [cell.strip() for cell in cells]
        times = list(map(self.read, cells))
        if not self.origin:
            self.origin, self.start = cells[0], times[0]
        least = min(zip(times, cells))
        self.earliest = min(self.earliest or least, least)
        tops = [time - self.start for time in times]
        step = math.gcd(NANOSECONDS_A_DAY, *tops)
        days = Vector([top // step for top in tops], NANOSECONDS_A_DAY // step)
        return Values(days, {Fraction}, values=())


class Truths:
    """True is 1, and false is 0."""

    def read(self, cell: str) -> int:
        if cell.lower() not in TRUTHS:
            raise Unreadable("is neither true nor false")
        return TRUTHS[cell.lower()]

    def values(self, cells: Sequence[str]) -> Values:
        return as_column([self.read(cell.strip()) for cell in cells], "a truth value")


Format = Numbers | Dates | Truths


def decimal_column(tops: list[int], bottom: int) -> Values:
    """Numbers that were written out in decimal digits. The whole ones carry no rounding."""
    return Values(Vector(tops, bottom), {int if bottom == 1 else str}, values=())
