"""The options of `gdref check` and `gdref vectors`. test_implementation.py uses them too."""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

from ..host.arguments import counting, positive
from .settings import SETTINGS, flag_for


def add_settings(parser: ArgumentParser, names: Iterable[str]) -> None:
    for name in names:
        parser.add_argument(flag_for(name), **SETTINGS[name]["flag"])


def add_check(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("adapter", nargs="?", metavar="ADAPTER.py", help="a file that defines the functions")
    add_settings(parser, SETTINGS)
    add("--timeout", type=positive, metavar="SECONDS", help="time for one call (default: 3)")
    add("--verbose", action="store_true", help="list each clause, and accuracy on hard cases")
    add("--json", action="store_true", help="print one JSON object")


def add_vectors(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=("json", "c"), default="json", help="c: a C99 header (default: json)")
    add_settings(parser, ["convention", "precision", "update", "exact"])
    add("--max-rows", type=counting, metavar="N", help="leave out cases with more rows")
    add("--max-features", type=counting, metavar="N", help="leave out cases with more features")


def split_off_command(words: list[str]) -> tuple[list[str], list[str]]:
    """Split the words at `--`. Some versions of argparse drop the `--`, and others keep it."""
    cut = words.index("--") if "--" in words else len(words)
    return words[:cut], words[cut + 1 :]


def add_class(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--each", nargs="+", metavar="FILE", help="import each in turn as `submission`")
    add("--csv", type=Path, metavar="FILE", help="with --each, write a row for each submission")
    add("--reports", type=Path, metavar="FOLDER", help="with --each, write a report for each")
