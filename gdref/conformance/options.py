"""The options of `gdref check` and `gdref vectors`. The pytest route shares the former."""

from __future__ import annotations

from argparse import ArgumentParser

from ..host.arguments import counting, positive, whole
from ..mse import CONVENTIONS
from ..update import UPDATES
from .declaration import DDOFS, UNIT_ROUNDOFF


def add_arithmetic(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--convention", choices=CONVENTIONS, help="the cost's factor (default: half_mse)")
    add("--precision", choices=UNIT_ROUNDOFF, help="default: float64")
    add("--update", choices=UPDATES, help="default: simultaneous")
    add("--exact", action="store_true", help="demand gdref's own bits, and all that a port offers")


def add_check(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("adapter", nargs="?", metavar="ADAPTER.py", help="a file that defines descend or others")
    add_arithmetic(parser)
    add("--cost-convention", choices=CONVENTIONS, help="if the cost's differs from the gradient's")
    add("--digits", type=counting, metavar="N", help="significant digits printed (default: all)")
    add("--decimals", type=whole, metavar="N", help="decimals printed, as 6 by %%f (default: all)")
    add("--min-features", type=counting, metavar="N", help="the fewest features that it takes")
    add("--max-features", type=counting, metavar="N", help="the most features that it takes")
    add("--zero-start", action="store_true", help="it always starts from zeros")
    add("--min-step", type=positive, metavar="S", help="it may stop once no parameter moves by S")
    add(
        "--min-cost-change",
        type=positive,
        metavar="D",
        help="it may stop once the cost falls by less than D",
    )
    add(
        "--tolerance",
        type=positive,
        metavar="T",
        help="check fit(xs, ys) as a black box, to within T of y's standard deviation",
    )
    add("--ddof", type=int, choices=DDOFS, help="z-scores divide by m - ddof (default: 0)")
    add("--only", action="append", metavar="CLAUSE", help="check just this clause (may repeat)")
    add("--skip", action="append", metavar="CLAUSE", help="leave this clause out (may repeat)")
    add("--require", action="append", metavar="OPERATION", help="it must offer this (may repeat)")
    add("--timeout", type=positive, metavar="SECONDS", help="for one request (default: 3)")
    add("--seed", type=whole, metavar="N", help="try other random inputs")
    add("--json", action="store_true", help="print one JSON object")


def add_vectors(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=("json", "c"), default="json", help="c: a C99 header (default: json)")
    add_arithmetic(parser)
    add("--max-rows", type=counting, metavar="N", help="leave out cases with more rows")
    add("--max-features", type=counting, metavar="N", help="leave out cases with more features")


def split_off_command(words: list[str]) -> tuple[list[str], list[str]]:
    """Done here, because argparse drops or keeps `--` depending on its version."""
    cut = words.index("--") if "--" in words else len(words)
    return words[:cut], words[cut + 1 :]
