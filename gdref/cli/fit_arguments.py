"""The arguments of `gdref fit` and `gdref predict`."""

from __future__ import annotations

import argparse
import codecs
import math

from ..host.arguments import Values, counting, positive, whole
from ..mse import CONVENTIONS
from ..update import UPDATES
from .table.dates import fault_in, without_shorthands

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}

finite = Values(wanted="a finite number", admits=math.isfinite, read=float)


def add_fit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a table, or - for standard input")
    add_columns(parser)
    add("--method", choices=("fit", "least-squares"), help="default: fit, which descends")
    add("--no-intercept", action="store_true", help="fit through the origin, by the closed form")
    add("--predict", metavar="FILE", help="predict each row of another table")
    add("--json", action="store_true", help="print one JSON object")
    add("--plot", metavar="OUT.svg", help="draw the fit, and the descent or the residuals")
    add_descent(parser)
    add_reading(parser)


def add_predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "model",
        metavar="MODEL.json",
        help="what `gdref fit --json` printed, or - for standard input",
    )
    add("file", metavar="FILE", help="a table with the model's features, or - for standard input")
    add_reading(parser)
    parser.set_defaults(target=None, features=None)  # the model names the columns


def add_columns(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", metavar="COL", help="a name, or a number from 1 (default: last numeric column)")
    add("--features", metavar="A,B", help="default: the other numeric columns, or else the dates")


def add_descent(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("descent with your own settings").add_argument
    add(
        "--alpha",
        action="append",
        type=positive,
        metavar="A",
        help="the learning rate (may repeat, to compare runs)",
    )
    add("--steps", type=whole, metavar="N", help="the most steps to take")
    add(
        "--start",
        nargs="+",
        type=finite,
        metavar="X",
        help="each weight and then the intercept, after any --scale (default: zeros)",
    )
    add("--convention", choices=CONVENTIONS, help="the cost's factor (default: half_mse)")
    add(
        "--update",
        action="append",
        choices=UPDATES,
        help="sequential is not gradient descent (may repeat)",
    )
    add("--min-step", type=positive, metavar="S", help="stop once no parameter moves by S")
    add(
        "--scale",
        type=lambda kind: kind.replace("_", "-"),
        choices=("z-score", "min-max", "mean-normalization"),
        help="scale the features first",
    )
    add("--trace", action="store_true", help="print every step")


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
