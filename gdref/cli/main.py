"""Read the arguments and run a command. Exit 0: done. 1: diverged or failed. 2: bad input."""

from __future__ import annotations

import argparse
import io
import os
import sys
from importlib import import_module

from .. import __version__
from ..conformance.options import add_arithmetic, add_check, split_off_command
from ..errors import GdrefError
from ..host.text import printable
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

    words, command = split_off_command(argv) if argv[:1] == ["check"] else (argv, [])
    options, unknown = parser.parse_known_args(words)
    if unknown:
        commands.choices[options.action].error(f"unrecognized arguments: {' '.join(unknown)}")
    options.command = command
    if options.action == "check" and bool(options.adapter) == bool(options.command):
        check.error("give either a Python adapter file, or `--` and a command")
    return options
