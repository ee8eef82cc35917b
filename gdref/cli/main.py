"""Read the arguments and run a command. Exit 0: done. 1: diverged or failed. 2: bad input."""

import argparse
import errno
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from .. import __version__
from ..conformance.options import add_check, add_class, add_vectors, split_off_command
from ..conformance.report.no_verdict import as_error_object
from ..errors import GdrefError
from ..host.arguments import with_starts_as_values
from ..host.text import printable, to_json
from .arguments import add_fit, add_predict

# The last two are what a shell reports for SIGINT and SIGPIPE.
BAD_INPUT, INTERRUPTED, READER_GONE = 2, 130, 141


class UsageError(GdrefError):
    def __init__(self, message: str, parser: argparse.ArgumentParser) -> None:
        super().__init__(message)
        self.parser = parser


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message, self)


def main(argv: list[str] | None = None) -> int:
    prepare_streams()
    try:
        return run(sys.argv[1:] if argv is None else argv)
    except OSError as error:
        # The output has failed, as with `| head`. The flush at exit must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_GONE if is_reader_gone(error) else refuse(error)
    except KeyboardInterrupt:
        return INTERRUPTED


def prepare_streams() -> None:
    for name in "stdout", "stderr":
        stream = getattr(sys, name)
        if stream is None:  # it was closed before the start, as by `>&-`
            stream = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", closefd=False)
            setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def is_reader_gone(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as EINVAL, and a bad path too, but with its name."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


def run(argv: list[str]) -> int:
    is_check = argv[:1] == ["check"]
    words, command = split_off_command(argv) if is_check else (argv, [])
    try:
        options = parse(words, command)
        status: int = import_module(f".{options.action}_command", __package__).run(options)
    except (GdrefError, OSError) as error:
        if isinstance(error, OSError) and is_reader_gone(error):
            raise
        if is_check and "--json" in words:
            print(to_json(as_error_object(str(error))))
        if isinstance(error, UsageError):
            argparse.ArgumentParser.error(error.parser, printable(str(error)))
        return refuse(error)
    finally:
        sys.stdout.flush()
    return status


def refuse(error: Exception) -> int:
    print(f"gdref: {printable(str(error), keep_lines=True)}", file=sys.stderr)
    return BAD_INPUT


def parse(words: list[str], command: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="gdref", description="Linear regression by gradient descent, computed exactly."
    )
    parser.add_argument("--version", action="version", version=f"gdref {__version__}")
    commands = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")
    add_fit(commands.add_parser("fit", help="fit a line to a table"))
    add_predict(commands.add_parser("predict", help="apply a saved line to a table"))
    check = commands.add_parser(
        "check",
        help="validate another implementation",
        usage="gdref check ADAPTER.py [options] [--each FILE ...]\n"
        "       gdref check [options] -- COMMAND [ARG ...]",
    )
    add_check(check)
    add_class(check)
    add_vectors(commands.add_parser("vectors", help="print fixed test cases, as JSON or C"))
    vendor = commands.add_parser("vendor", help="write the library as one file, to copy anywhere")
    vendor.add_argument(
        "out", metavar="OUT.py", help="the module to write, of any name that ends in .py"
    )
    vendor.add_argument("--board", action="store_true", help="leave out what boards never load")

    options, unknown = parser.parse_known_args(with_starts_as_values(words))
    if unknown:
        commands.choices[options.action].error(f"unrecognized arguments: {' '.join(unknown)}")
    options.command = command
    if options.action == "check":
        if options.each and not options.adapter:
            check.error("--each needs a Python adapter, and the adapter goes before it")
        if (options.csv or options.reports) and not options.each:
            check.error("--csv and --reports need --each")
        if bool(options.adapter) == bool(command):
            check.error("give either a Python adapter file, or `--` and a command")
    return options
