"""Recognise dates and times, and read them exactly."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import product

NANOSECONDS_A_DAY = 86_400 * 10**9
REMEMBERED_DATES = 2048  # each date of a batch is read twice
EPOCH = datetime(1900, 1, 1)  # the day that strptime gives to a bare time

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
HOURS = r"\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?))?"
CLOCK = re.compile(HOURS, re.IGNORECASE)
DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|\d{4}-(?:0\d|1[012])"
    rf"|(?:\d\d?[-. ]{{0,2}})?{MONTH}[-., ]{{0,2}}(?:\d\d?,? )?(?:\d\d){{1,2}})(?:,?[T ]{HOURS})?",
    re.IGNORECASE,
)
# `datetime.fromisoformat` takes other forms on each version of Python, and drops nanoseconds.
ISO = re.compile(
    r"(?:(?P<year>\d{4})-(?P<month>\d\d?)(?:-(?P<day>\d\d?))?(?:[T ]|$))?"
    r"(?:(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<fraction>\d{1,9}))?)?"
    r" ?(?:Z|UTC|(?P<sign>[-+])(?P<hours>\d\d)(?::?(?P<minutes>\d\d))?)?)?"
)
# Formats for strptime, less the % before each letter.
USUAL_DAYS = [
    *(mark.join(order) for order in ("dmY", "mdY", "Ymd", "dmy", "mdy") for mark in "/.-"),
    *("d b Y", "d B Y", "d-b-Y", "d-b-y", "dbY", "b d, Y", "B d, Y", "b d Y", "b Y", "B Y", "b-y"),
    "",
]
USUAL_TIMES = ["", "H:M", "H:M:S", "H:M:S.f", "I:M p", "I:M:S p"]


@lru_cache(maxsize=REMEMBERED_DATES)
def nanoseconds(cell: str, date_format: str | None) -> int | None:
    """The time since the epoch, or None. With no format, the cell must be in ISO form."""
    try:
        if not date_format:
            return iso_nanoseconds(cell)
        moment = datetime.strptime(cell, date_format)
    except (ValueError, re.error):  # the latter for a format that repeats a directive
        return None
    zone = moment.utcoffset() or timedelta()
    return in_nanoseconds(moment.replace(tzinfo=None) - EPOCH - zone)


def iso_nanoseconds(cell: str) -> int | None:
    match = ISO.fullmatch(cell)
    if not match or not cell:
        return None
    year, month, day = (
        int(match[part] or getattr(EPOCH, part)) for part in ("year", "month", "day")
    )
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    zone = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
    span = datetime(year, month, day, hour, minute, second) - EPOCH
    span += zone if match["sign"] == "-" else -zone
    return in_nanoseconds(span) + int((match["fraction"] or "").ljust(9, "0"))


def in_nanoseconds(span: timedelta) -> int:
    return span // timedelta(microseconds=1) * 1000


def formats_for(cells: Sequence[str]) -> list[str]:
    """The usual `strptime` formats that read all of these cells."""
    orders = [f"{day} {time}".strip() for day, time in product(USUAL_DAYS, USUAL_TIMES)]
    orders += ["M:S", "M:S.f"]
    usual = (re.sub(r"(?=\w)", "%", order) for order in orders if order)
    return [form for form in usual if all(nanoseconds(cell, form) is not None for cell in cells)]


def spelled_out(cell: str, date_format: str) -> str:
    moment = datetime.strptime(cell, date_format)
    return f"{moment:%d %B %Y}" if "%y" in date_format.lower() else f"{moment:%H:%M:%S}"
