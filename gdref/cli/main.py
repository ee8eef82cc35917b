"""Read the arguments and run a command. Exit 0: done. 1: diverged or failed. 2: bad input."""

from __future__ import annotations

import argparse
import io
import os
import sys
from importlib import import_module

from .. import __version__
from ..errors import GdrefError
from ..host.arguments import counting, positive, whole
from ..host.text import printable
from ..mse import CONVENTIONS
from ..update import UPDATES
from .fit_arguments import add_fit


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
