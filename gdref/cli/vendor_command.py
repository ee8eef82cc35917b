"""`gdref vendor`: write the core as one file."""

import os
import shlex
import shutil
from argparse import Namespace
from keyword import iskeyword
from pathlib import Path
from tempfile import TemporaryDirectory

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
# Only `python -m` gives the main module a spec, so the file's text can still be run in a notebook.
FOOTER = """

if __name__ == "__main__" and globals().get("__spec__"):
    # Under the name gdref.py, this file hides the package from `python -m gdref`.
    raise SystemExit("this one-file gdref has no commands: run gdref from another folder")
"""


def run(options: Namespace) -> int:
    path = Path(options.out)
    if not path.name.endswith(".py"):
        raise InvalidInput(f"{path} is not the name of a Python file: give one that ends in .py")
    place = Path(os.path.realpath(path))  # build/../mine.py is mine.py, even with no build
    if place.exists() and not is_ours(place):
        raise InvalidInput(f"{path} was not made by `gdref vendor`: move it, or give another name")
    words = ["gdref", "vendor", path.name] + (["--board"] if options.board else [])
    header = HEADER.format(
        opening=OPENING,
        version=__version__,
        audience="with only what boards load" if options.board else "whole",
        command=printable(shlex.join(words)),
    )
    text = header + one_module(for_board=options.board) + FOOTER
    write_whole(place, text.encode())  # as bytes, for the same line ends on every system
    print(printable(f"wrote gdref {__version__} to {path}"))
    name = path.name.removesuffix(".py")
    if not name.isidentifier() or iskeyword(name):
        print(printable(f"an `import` statement cannot take the name {name!r}"))
    return 0


def is_ours(path: Path) -> bool:
    return path.is_file() and path.read_bytes().startswith(OPENING.encode())


def write_whole(path: Path, data: bytes) -> None:
    """If writing fails, as on a full disk, the old file is left as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
