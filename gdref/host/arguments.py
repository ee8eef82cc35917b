"""Kinds of number. Each checks a keyword's value, and serves as `type=` for argparse."""

import argparse
import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

NEGATIVE_NUMBER = re.compile(r"-[\d.]")


@dataclass(frozen=True)
class Values:
    wanted: str  # in words
    admits: Callable[[Any], bool]
    read: Callable[[str], Any] = str

    def __call__(self, text: str) -> Any:
        with suppress(ValueError):
            if self.admits(value := self.read(text)):
                return value
        raise argparse.ArgumentTypeError(f"must be {self.wanted}, not {text}")


def whole_from(least: int) -> Values:
    return Values(
        wanted=f"a whole number, {least} or more",
        admits=lambda value: isinstance(value, int) and value >= least,
        read=int,
    )


positive = Values(
    wanted="a finite number above 0",
    admits=lambda value: isinstance(value, (int, float)) and 0 < value < math.inf,
    read=float,
)
whole = whole_from(0)
counting = whole_from(1)


def with_starts_as_values(words: list[str]) -> list[str]:
    """argparse takes -1e-05 for an option, unless a space comes first. `float` ignores that."""
    marked, is_in_start = [], False
    for word in words:
        if is_in_start and NEGATIVE_NUMBER.match(word):
            word = " " + word
        elif word.startswith("-"):
            is_in_start = word == "--start"
        marked.append(word)
    return marked
