"""The command-line arguments that say how to read a table."""

import argparse
import codecs

from ...host.arguments import counting, whole
from .dates import fault_in, without_shorthands
from .options import Options

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def add_columns(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", metavar="COL", help="a name, or a number from 1 (default: last numeric column)")
    add("--features", metavar="A,B", help="default: the other numeric columns, or else the dates")


def add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("missing values").add_argument
    add("--drop-missing", action="store_true", help="pass over and list rows with a bad cell")
    add(
        "--missing",
        action="append",
        default=[],
        metavar="VALUE",
        help="a code such as -999, whose rows are passed over and listed (may repeat), or none",
    )
    add = parser.add_argument_group("when the file is ambiguous").add_argument
    add("--encoding", type=encoding, default="utf-8-sig", metavar="NAME", help="default: UTF-8")
    add("--separator", type=separator, metavar="CHAR", help="one character, or tab, or space")
    add("--decimal", choices=("point", "comma"), help="the decimal mark")
    add(
        "--date-format",
        type=date_format,
        metavar="FORMAT",
        help="as for strptime, such as %%d/%%m/%%Y",
    )
    add("--header", type=whole, metavar="LINE", help="the line of column names, or 0 for none")
    add(
        "--lines",
        type=line_range,
        default=(None, None),
        metavar="FIRST:LAST",
        help="the lines of the data; either may be left out",
    )
    add("--totals", choices=("keep", "drop"), help="for rows that look like totals or means")
    add("--comments", choices=("keep", "drop"), help="for rows of data that start with #")


def table_options(arguments: argparse.Namespace) -> Options:
    first_line, last_line = arguments.lines
    return Options(
        target=arguments.target,
        features=arguments.features,
        drop_missing=arguments.drop_missing,
        missing=tuple(arguments.missing),
        separator=arguments.separator,
        decimal_mark={"point": ".", "comma": ",", None: None}[arguments.decimal],
        date_format=arguments.date_format,
        header=arguments.header,
        first_line=first_line,
        last_line=last_line,
        totals=arguments.totals,
        comments=arguments.comments,
    )


def date_format(text: str) -> str:
    in_full = without_shorthands(text)
    if fault := fault_in(in_full):
        raise argparse.ArgumentTypeError(f"cannot use {text!r}: {fault}")
    return in_full


def separator(text: str) -> str:
    character = SEPARATOR_NAMES.get(text, text)
    if len(character) != 1 or character in '"\r\n':
        raise argparse.ArgumentTypeError(f"must be one character, tab or space, not {text!r}")
    return character


def line_range(text: str) -> tuple[int | None, int | None]:
    ends = [end.strip() for end in text.split(":")]
    if len(ends) != 2 or not all(end.isdecimal() for end in ends if end):
        raise argparse.ArgumentTypeError(f"must be like 2:50, 2: or :50, not {text!r}")
    first, last = (counting(end) if end else None for end in ends)
    if first and last and first > last:
        raise argparse.ArgumentTypeError(f"must not end before it starts, as {text} does")
    return first, last


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise argparse.ArgumentTypeError(error) from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name
