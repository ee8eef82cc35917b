"""Recognise dates and times, and read them exactly."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import product
from typing import NamedTuple

NANOSECONDS_A_SECOND = 10**9
NANOSECONDS_AN_HOUR = 3600 * NANOSECONDS_A_SECOND
NANOSECONDS_A_DAY = 24 * NANOSECONDS_AN_HOUR
REMEMBERED_DATES = 2048  # a date may be read more than once
EPOCH = datetime(1904, 1, 1)  # what has no year is put in a leap year

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
HOURS = r"\d\d?:\d\d?(?::\d\d?(?:\.\d{1,9})?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?))?"
CLOCK = re.compile(HOURS, re.IGNORECASE)
DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|\d{4}-(?:0\d|1[012])"
    rf"|(?:\d\d?[-. ]{{0,2}})?{MONTH}(?:[-. ]{{0,2}}|, )(?:\d\d?,? )?(?:\d\d){{1,2}})"
    rf"(?:,?[T ]{HOURS})?",
    re.IGNORECASE,
)
# `datetime.fromisoformat` drops nanoseconds, and refuses forms such as 2024-01 and 8:5:3.
ISO = re.compile(
    r"(?:(\d{4})-(\d\d?)(?:-(\d\d?))?(?:[T ]|$))?"
    r"(?:(\d\d?):(\d\d|\d(?=:))(?::(\d\d?)(?:\.(\d{1,9}))?)? ?(Z|UTC|([-+])(\d\d):?(\d\d)?)?)?"
)
ISO_MONTH = re.compile(r"\d{4}-\d\d?")
# The directives whose values all count. `strptime` takes %Z too, but ignores the zone.
KNOWN_LETTERS = set("YyGmbBdjUWVaAuwHIpMSfzcxX%")
# These are written out, so that each part of a date has one letter to look for.
SHORTHANDS = {"F": "%Y-%m-%d", "D": "%m/%d/%y", "T": "%H:%M:%S", "R": "%H:%M", "r": "%I:%M:%S %p"}
SHORTHANDS |= {"e": "%d", "k": "%H", "l": "%I", "P": "%p", "n": " ", "t": " "}
DIRECTIVE = re.compile(r"%[-_0^#]*\d*[OE]?:?(.)")
# The largest unit that a format holds, by the letters of its directives.
UNITS = {"YGc": "century", "yx": "year", "mbBj": "month", "d": "day", "HIX": "hour", "M": "minute"}
# Formats for strptime, less the % before each letter.
USUAL_DAYS = [
    *(mark.join(order) for order in ("dmY", "mdY", "Ymd", "dmy", "mdy") for mark in "/.-"),
    *("d b Y", "d B Y", "d-b-Y", "d-b-y", "dbY", "b d, Y", "B d, Y", "b d Y", "b Y", "B Y", "b-y"),
    *("d/m", "m/d", "d.m.", "d b", "b d", "d-b", "b", "B", ""),
]
USUAL_TIMES = ["", "H:M", "H:M:S", "H:M:S.f", "I:M p", "I:M:S p"]


class Moment(NamedTuple):
    nanoseconds: int  # since the epoch
    has_zone: bool


class Cycle(NamedTuple):
    """A time that leaves out this unit starts again after each one."""

    length: int  # in nanoseconds
    name: str


# By the largest unit that is written. A `year` has two digits.
CYCLES = {
    "year": Cycle(length=36_525 * NANOSECONDS_A_DAY, name="century"),
    "month": Cycle(length=366 * NANOSECONDS_A_DAY, name="year"),
    "day": Cycle(length=31 * NANOSECONDS_A_DAY, name="month"),
    "hour": Cycle(length=NANOSECONDS_A_DAY, name="day"),
    "minute": Cycle(length=NANOSECONDS_AN_HOUR, name="hour"),
    "second": Cycle(length=60 * NANOSECONDS_A_SECOND, name="minute"),
}


def without_shorthands(date_format: str) -> str:
    """The same format, with only the basic directives and no flags such as the - in %-d.

    >>> without_shorthands("%-d %b %Y %R")
    '%d %b %Y %H:%M'
    """
    return DIRECTIVE.sub(lambda found: SHORTHANDS.get(found[1], f"%{found[1]}"), date_format)


def largest_unit(date_format: str) -> str:
    used = set(re.findall("%(.)", date_format))
    return next((unit for letters, unit in UNITS.items() if used & set(letters)), "second")


def parsed(cell: str, date_format: str) -> datetime:
    """`strptime` reads no day without a year, so a leap year is added where there is none."""
    if largest_unit(date_format) in ("century", "year"):
        return datetime.strptime(cell, date_format)
    return datetime.strptime(f"{cell} {EPOCH.year}", f"{date_format} %Y")


@lru_cache(maxsize=REMEMBERED_DATES)
def moment_of(cell: str, date_format: str | None) -> Moment | None:
    """With no format, the cell must be in ISO form."""
    try:
        if not date_format:
            return iso_moment(cell)
        found = parsed(cell, date_format)
    except ValueError:
        return None
    span = found.replace(tzinfo=None) - EPOCH - (found.utcoffset() or timedelta())
    return Moment(span // timedelta(microseconds=1) * 1000, found.tzinfo is not None)


def iso_moment(cell: str) -> Moment | None:
    match = ISO.fullmatch(cell)
    if not match or not cell:
        return None
    year, month, day, hour, minute, second, fraction, zone, sign, hours, minutes = match.groups(0)
    parts = map(int, (year or EPOCH.year, month or 1, day or 1, hour, minute, second))
    span = datetime(*parts) - EPOCH  # type: ignore[arg-type]  # none of them is a zone
    offset = 60 * (60 * int(hours) + int(minutes))
    seconds = span.days * 86_400 + span.seconds + (offset if sign == "-" else -offset)
    return Moment(seconds * NANOSECONDS_A_SECOND + int(str(fraction).ljust(9, "0")), bool(zone))


def fault_in(date_format: str) -> str | None:
    """Why `strptime` cannot use the format, or would ignore a part of it."""
    used = set(re.findall("%(.)", date_format))
    if "Z" in used:
        return "%Z would ignore the zone. Write its name, such as UTC, or use %z for +01:00"
    if unknown := used - KNOWN_LETTERS:
        return f"%{min(unknown)} is not a directive that gdref reads"
    weekday, week, year, day = (used & set(letters) for letters in ("aAuw", "UWV", "YyG", "djcx"))
    if (weekday or week) and not day and not (weekday and week and year):
        return "a weekday or a week counts only with the other and a year, as in %G-W%V-%u"
    if "p" in used and "I" not in used:
        return "%p counts only with %I for the hour"
    try:
        parsed("", date_format)
    except (ValueError, re.error) as error:  # the latter for a directive that repeats
        return None if "does not match format" in str(error) else str(error)
    return None


def formats_for(cells: Sequence[str]) -> list[str]:
    """The usual `strptime` formats that read all of these cells."""
    orders = [f"{day} {time}".strip() for day, time in product(USUAL_DAYS, USUAL_TIMES)]
    orders += ["M:S", "M:S.f"]
    usual = (re.sub(r"(?=\w)", "%", order) for order in orders if order)
    return [form for form in usual if all(moment_of(cell, form) for cell in cells)]


def spelled_out(cell: str, date_format: str) -> str:
    shown = {"century": "%d %B %Y", "year": "%d %B %Y", "month": "%d %B"}
    return parsed(cell, date_format).strftime(shown.get(largest_unit(date_format), "%H:%M:%S"))
