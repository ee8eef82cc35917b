"""Read numbers exactly, in the ways that people write them."""

from __future__ import annotations

import decimal
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from .._columns import Column, decimal_column

MISSING = re.compile(
    r"[-–—?*._]*|n/?a|n\.[ad]\.?|<na>|[-+]?(nan|inf|infinity|∞)|null|none|nil|missing|#.*[!?]|#n/a",
    re.IGNORECASE,
)
CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽])?"
QUANTITY = re.compile(
    rf"(?P<sign>[-+]?)(?P<prefix>{CURRENCY})\s?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’]|\s(?=\d))*)(?:(?:[eE]|[dD](?=[-+]))(?P<exponent>[-+]?\d+))?"
    r"(?:(?<=[.,])-|(?P<last_sign>-$))?"  # 120,- is a whole price, and 120- is negative
    r"\s?(?P<suffix>[%‰$€£¥₹₩₽]|°?[a-zA-Zµμ°Ωłč]{1,10}[23²³]?(?:/[a-zA-Z]{1,4}[23²³]?)?|)"
)
NOT_A_UNIT = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|[ap]m|st|nd|rd|th", re.I
)
PLAIN_SIGNS = str.maketrans("−–．，", "--.,")
DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}'’\s]\d{{2,3}})*?[{other}'’\s]\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}
PLAIN_COLUMN = re.compile(
    r"(?: *[-+]?(?:\d{1,99}(?:\.\d{0,99})?|\.\d{1,99})(?:[eE][-+]?\d{1,3})? *\n)*", re.ASCII
)
EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)


class Ambiguous(Exception):
    """A cell has two readings."""


def is_missing(cell: str) -> bool:
    return bool(MISSING.fullmatch(cell.strip()))


@lru_cache(maxsize=1 << 12)  # the layout asks about the same cells several times
def readings(cell: str) -> tuple[dict[str, str], tuple[str, str]]:
    """The cell in plain notation under each decimal mark that fits it, and its unit."""
    # Accountants write (3), ($3) and $(3) for a negative number.
    cell, bracketed = re.subn(r"^(\D{0,4})\((.*)\)$", r"\1\2", cell.strip().translate(PLAIN_SIGNS))
    match = QUANTITY.fullmatch(cell)
    if not match or NOT_A_UNIT.fullmatch(match["suffix"]):
        return {}, ("", "")
    signs = match["sign"] + match["late_sign"] + (match["last_sign"] or "") + "-" * bracketed
    plain = {
        mark: "-" * (signs not in ("", "+"))
        + re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".")
        + ("e" + match["exponent"] if match["exponent"] else "")
        for mark, pattern in DIGITS.items()
        if len(signs) < 2 and pattern.fullmatch(match["digits"])
    }
    return plain, (match["prefix"], match["suffix"])


def is_number(cell: str) -> bool:
    plain, (_, suffix) = readings(cell)
    return bool(plain) and not suffix.strip("%$€£")


def decimal_marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks that some cell requires."""
    found = (readings(cell)[0] for cell in cells if not cell.isdecimal())
    return {next(iter(plain)) for plain in found if len(plain) == 1}


def unit_of(cells: Sequence[str]) -> tuple[str, str] | None:
    """The unit of a column of numbers, often ("", ""), or None for a column of text."""
    units = Counter(unit for plain, unit in map(readings, cells) if plain)
    if not units:
        return None
    unit, numbers = units.most_common(1)[0]
    words = {cell for cell in cells if not is_missing(cell) and not readings(cell)[0]}
    if unit[1] and not unit[0] and 2 * numbers <= sum(units.values()) + len(words):
        return None  # labels such as 3B and 12 Oak share no unit
    # Bad cells must not turn numbers into text, but a few names may happen to be numbers.
    return unit if 4 * numbers >= len(words) else None


@dataclass(frozen=True)
class Format:
    """How one column writes its numbers."""

    unit: tuple[str, str]
    mark: str | None  # the decimal mark, if the file shows it
    points_may_group: bool  # whether 1.234 could be over a thousand

    def read(self, cell: str) -> int | Decimal | None:
        plain, unit = readings(cell)
        mark = self.mark or next(iter(plain), ".")
        if (
            not self.mark
            and len(set(plain.values())) > 1
            and ("," in cell or self.points_may_group)
        ):
            raise Ambiguous(f"could be {plain['.']} or {plain[',']}")
        if unit != self.unit or mark not in plain:
            return None
        text = plain[mark]
        try:
            value = Decimal(text)
        except decimal.InvalidOperation:  # an exponent too long even for Decimal
            return None
        return int(value) if text.lstrip("-").isdecimal() and len(text) < 4000 else value

    def read_plain(self, cells: Sequence[str]) -> Column | None:
        """A whole column at once, if its cells are all in the plainest form."""
        text = "\n".join(cells) + "\n"
        if (
            self.unit != ("", "")
            or "." in text
            and (self.mark == "," or not self.mark and self.points_may_group)
        ):
            return None
        if self.mark == ",":
            text = text.replace(",", ".")
        words = text.split()
        if len(words) != len(cells) or not PLAIN_COLUMN.fullmatch(text):
            return None
        if "." not in text and "e" not in text.lower():
            return decimal_column(list(map(int, words)), 1)
        with decimal.localcontext(EXACT):
            values = list(map(Decimal, words))
            # An exact sum has as many decimal places as its longest term.
            places = -int(sum(values, Decimal(0)).as_tuple().exponent)
            scale = Decimal(1).scaleb(places)
            tops = [int(value * scale) for value in values]
        return decimal_column(tops, 10**places)
