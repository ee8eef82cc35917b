"""The arguments of `gdref fit`."""

import argparse
import codecs

from ..host.arguments import positive, whole
from ..mse import CONVENTIONS
from ..update import UPDATES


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


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise argparse.ArgumentTypeError(error) from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name
