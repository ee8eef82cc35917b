"""Read the arguments and run a command. Exit 0: done. 1: diverged or failed. 2: bad input."""

from __future__ import annotations

import argparse
import codecs
import io
import math
import os
import sys
from importlib import import_module

from .. import __version__
from ..errors import GdrefError
from .text import printable

CONVENTIONS = ("half_mse", "mse", "half_sse", "sse")
UPDATES = ("simultaneous", "sequential")


def main(argv: list[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = parse(sys.argv[1:] if argv is None else argv)
    try:
        status: int = import_module(f".{options.action}_command", __package__).run(options)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as with `| head`; the flush at exit must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (GdrefError, OSError) as error:
        print(f"gdref: {printable(str(error), keep_lines=True)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gdref", description="Linear regression by gradient descent, computed exactly."
    )
    parser.add_argument("--version", action="version", version=f"gdref {__version__}")
    commands = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")
    add_fit(commands.add_parser("fit", help="fit a line to a table"))
    check = commands.add_parser(
        "check",
        help="validate another implementation",
        usage="gdref check [options] ADAPTER.py\n       gdref check [options] -- COMMAND [ARG ...]",
    )
    add_check(check)
    vectors = commands.add_parser("vectors", help="print fixed test cases as JSON")
    add_arithmetic(vectors)

    # argparse drops or keeps `--` depending on its version, so the command is cut off here.
    cut = argv.index("--") if argv[:1] == ["check"] and "--" in argv else len(argv)
    options, unknown = parser.parse_known_args(argv[:cut])
    if unknown:
        commands.choices[options.action].error(f"unrecognized arguments: {' '.join(unknown)}")
    options.argv, options.command = argv, argv[cut + 1 :]
    if options.action == "check" and bool(options.adapter) == bool(options.command):
        check.error("give either a Python adapter file, or `--` and a command")
    return options


def add_fit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a table, or - for standard input")
    add("--target", metavar="COL", help="a name, or a number from 1 (default: last numeric column)")
    add("--features", metavar="A,B", help="default: the other numeric columns")
    add("--drop-missing", action="store_true", help="drop and count rows with an unreadable cell")
    add("--method", choices=("fit", "least-squares"), help="default: fit, which descends")
    add("--json", action="store_true", help="print one JSON object")
    add("--plot", metavar="OUT.svg", help="draw the fit, the cost and the path")

    add = parser.add_argument_group("descent with your own settings").add_argument
    add("--alpha", type=positive, metavar="A", help="the learning rate")
    add("--steps", type=whole, metavar="N", help="the most steps to take")
    add("--convention", choices=CONVENTIONS, help="the cost's factor (default: half_mse)")
    add("--update", choices=UPDATES, help="sequential is not gradient descent")
    add("--min-step", type=positive, metavar="S", help="stop once no parameter moves by S")
    add(
        "--scale",
        type=lambda kind: kind.replace("_", "-"),
        choices=("z-score", "min-max", "mean-normalization"),
        help="scale the features first",
    )
    add("--trace", action="store_true", help="print every step")

    add = parser.add_argument_group("when the file is ambiguous").add_argument
    add("--encoding", type=encoding, default="utf-8-sig", metavar="NAME", help="default: UTF-8")
    add("--separator", metavar="CHAR", help="one character, or tab, or space")
    add("--decimal", choices=("point", "comma"), help="the decimal mark")
    add("--header", type=whole, metavar="LINE", help="the line of column names, or 0 for none")
    add("--totals", choices=("keep", "drop"), help="what to do with rows that look like totals")


def add_arithmetic(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--precision", choices=("float64", "float32"), default="float64", help="default: float64")
    add("--convention", choices=CONVENTIONS, default="half_mse", help="default: half_mse")


def add_check(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("adapter", nargs="?", metavar="ADAPTER.py", help="a file that defines descend or others")
    add_arithmetic(parser)
    add("--cost-convention", choices=CONVENTIONS, help="if the cost's differs from the gradient's")
    add("--digits", type=counting, metavar="N", help="significant digits printed (default: all)")
    add("--max-features", type=counting, metavar="N", help="the most features that it takes")
    add("--zero-start", action="store_true", help="it cannot set the starting point")
    add("--min-step", type=positive, metavar="S", help="it may stop once no parameter moves by S")
    add("--update", choices=UPDATES, default="simultaneous", help="default: simultaneous")
    add("--ddof", type=int, choices=(0, 1), default=0, help="z-scores divide by m - ddof")
    add("--timeout", type=positive, default=3.0, metavar="SECONDS", help="a request (default: 3)")
    add("--seed", type=whole, default=0, metavar="N", help="try other random inputs")
    add("--only", metavar="CLAUSE", help="check one clause, such as STEP-1")
    add("--json", action="store_true", help="print one JSON object")


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise argparse.ArgumentTypeError(error) from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"must be a finite number above 0, not {text}")
    return float(text)


def whole(text: str, least: int = 0) -> int:
    if int(text) < least:
        raise argparse.ArgumentTypeError(f"must be {least} or more, not {text}")
    return int(text)


def counting(text: str) -> int:
    return whole(text, least=1)
