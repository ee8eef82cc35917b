"""Tell what a cell holds. Every pattern here takes time in proportion to the cell's length."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .dates import CLOCK, DATE, moment_of

REMEMBERED_CELLS = 4096  # a batch's cells are looked at more than once
NUMBERS_PER_WORD = 9  # with this many numbers for each word, the words are bad cells

TRUTHS = {"true": 1, "false": 0, "yes": 1, "no": 0}
MISSING = re.compile(
    r"[-–—?*._]*|n/?a|n\.[ad]\.?|<na>|[-+]?(nan|inf|infinity|∞)|null|none|nil|missing|#.*[!?]|#n/a",
    re.IGNORECASE,
)
PLAIN_NUMBER = re.compile(
    r"[-+]?(?:\d{1,99}(?:\.\d{0,99})?|\.\d{1,99})(?:[eE][-+]?\d{1,3})?", re.ASCII
)
QUANTITY = re.compile(
    r"(?P<sign>[-+]?)(?P<prefix>[A-Z]{0,2}[$€£¥₹₩₽]|)\s?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’]|[^\S\t](?=\d))*)(?:(?:[eE]|[dD](?=[-+]))(?P<exponent>[-+]?\d+))?"
    r"(?:(?<=[.,])-|(?P<last_sign>-$))?"  # 120,- is a whole price, and 120- is negative
    r"\s?(?P<suffix>[%‰$€£¥₹₩₽]|°?[a-zA-Zµμ°Ωłč]{1,10}[23²³]?(?:/[a-zA-Z]{1,4}[23²³]?)?|)"
)
NOT_A_UNIT = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|[ap]m|st|nd|rd|th", re.IGNORECASE
)
# Such as 192.168.100.200, which could pass for a number with points between its thousands.
IP_ADDRESS = re.compile(r"((1\d\d|2[0-4]\d|25[0-5]|\d\d?)(\.|$)){4}")
BRACKETED = re.compile(r"(\D{0,4})\((.*)\)")  # accountants write (3), ($3) and $(3) for minus 3
PLAIN_SIGNS = str.maketrans("−–．，", "--.,")
# How digits may be grouped, for each decimal mark. India writes 12,34,567.
DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d\d)*([,'’\s])\d{3}(\3\d{3})*)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.'’\s])\d{3}(\2\d{3})*)(,\d*)?"),
}


class Kind(NamedTuple):
    """What a cell or a column holds. A number's unit is what stands before and after it."""

    name: str
    prefix: str = ""
    suffix: str = ""

    @property
    def unit(self) -> str:
        return self.prefix + self.suffix

    @property
    def is_number(self) -> bool:
        return self.name == "numeric"

    @property
    def is_value(self) -> bool:
        return self.name not in ("text", "empty")


NUMBER, DAY, TIME, TRUTH = Kind("numeric"), Kind("date"), Kind("time"), Kind("true/false")
TEXT, EMPTY = Kind("text"), Kind("empty")


@lru_cache(maxsize=REMEMBERED_CELLS)
def readings(cell: str) -> tuple[dict[str, str], Kind]:
    """The cell in plain notation under each decimal mark that fits it, and its kind."""
    cell = cell.partition(" #")[0].strip().translate(PLAIN_SIGNS)  # a comment may follow a number
    bracketed = BRACKETED.fullmatch(cell)
    match = QUANTITY.fullmatch(bracketed[1] + bracketed[2] if bracketed else cell)
    if not match or NOT_A_UNIT.fullmatch(match["suffix"]):
        return {}, TEXT
    signs = match["sign"] + match["late_sign"] + (match["last_sign"] or "")
    if bracketed:
        signs += "-"
    exponent = f"e{match['exponent']}" if match["exponent"] else ""
    plain = {
        mark: signs + re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".") + exponent
        for mark, pattern in DIGITS.items()
        if len(signs) <= 1 and pattern.fullmatch(match["digits"])
    }
    if exponent:  # a number with an exponent has no thousands marks
        plain = {mark: text for mark, text in plain.items() if "." in text} or plain
    return plain, Kind("numeric", match["prefix"], match["suffix"]) if plain else TEXT


@lru_cache(maxsize=REMEMBERED_CELLS)
def kind_of(cell: str, date_format: str | None = None) -> Kind:
    cell = cell.strip()
    if PLAIN_NUMBER.fullmatch(cell):
        return NUMBER
    if MISSING.fullmatch(cell):
        return EMPTY
    if cell.lower() in TRUTHS:
        return TRUTH
    if CLOCK.fullmatch(cell):
        return TIME
    if DATE.fullmatch(cell) or (date_format and moment_of(cell, date_format)):
        return DAY
    return readings(cell)[1]


def common_kind(cells: Sequence[str], date_format: str | None) -> Kind:
    """The kind of a column."""
    kinds = [kind_of(cell, date_format) for cell in cells]
    values = Counter(kind for kind in kinds if kind.is_value)
    words = {cell for cell, kind in zip(cells, kinds) if kind == TEXT}
    if not values:
        return TEXT if words else EMPTY
    kind, count = values.most_common(1)[0]
    numbers = {cell for cell, own in zip(cells, kinds) if own.is_number}
    has_few_gaps = count >= NUMBERS_PER_WORD * kinds.count(TEXT)
    are_categories = len(words) > len(numbers) and not has_few_gaps  # such as f, 4 and r
    if kind.is_number and (are_categories or all(map(IP_ADDRESS.fullmatch, numbers))):
        return TEXT
    if kind == NUMBER or kind.prefix:
        return kind
    # Most cells must share the unit. In labels such as 3B and 12 Oak, the letters differ.
    return kind if 2 * count > sum(values.values()) + len(words) else TEXT


def loose(name: str) -> str:
    """A column's name without letter case, spacing or a leading #, for comparing names."""
    return re.sub(r"^#|[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())


def kinds_of_words(text: str) -> list[Kind]:
    """What the text holds, whichever separator it may have been written with."""
    kinds = []
    for word in re.findall(r"[^\s;|]+", text):
        parts = [word] if kind_of(word).is_value else word.split(",")
        kinds += [kind_of(part) for part in parts if part]
    return kinds
