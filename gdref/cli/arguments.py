"""The arguments of `gdref fit` and `gdref predict`."""

import argparse
import math

from ..host.arguments import Values, positive, whole
from ..mse import CONVENTIONS
from ..update import UPDATES
from .table.arguments import add_columns, add_reading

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
