"""`gdref vendor`: write the core as one file."""

import shlex
from argparse import Namespace
from pathlib import Path

from .. import __version__
from ..errors import InvalidInput
from ..host.text import printable
from .vendor.joining import one_module

# A later release knows by this opening that it may replace the file, so it must never change.
OPENING = "# gdref in one file: linear regression by gradient descent."
HEADER = """\
{opening}
# Version {version}, {audience}.
# Made by: {command}
# Running that again replaces this file, and any edits with it.
"""


def run(options: Namespace) -> int:
    path = Path(options.out)
    if path.suffix != ".py":
        raise InvalidInput(f"{path} could not be imported: give a file name that ends in .py")
    if path.exists() and not is_ours(path):
        raise InvalidInput(f"{path} was not made by `gdref vendor`: move it, or give another name")
    words = ["gdref", "vendor", path.name] + (["--board"] if options.board else [])
    header = HEADER.format(
        opening=OPENING,
        version=__version__,
        audience="with only what boards load" if options.board else "whole",
        command=printable(shlex.join(words)),
    )
    text = header + one_module(for_board=options.board)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())  # as bytes, for the same line ends on every system
    print(printable(f"wrote gdref {__version__} to {path}"))
    return 0


def is_ours(path: Path) -> bool:
    return path.is_file() and path.read_bytes().startswith(OPENING.encode())
