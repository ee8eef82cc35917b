"""Write cells that are safe to open in a spreadsheet."""

import re

# Some spreadsheets pass over leading space, and take the full-width signs for the plain ones.
FORMULA = re.compile(r"[\t\r]|\s*[-+=@－＋＝＠]")
HARMLESS = re.compile(r"\s*(?:-+|[-+][\d.,]+(?:[eE][-+]?\d+)?%?)\s*")


def kept_as_text(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would run it as a formula.

    >>> kept_as_text("=1+2"), kept_as_text("-1.5")
    ("'=1+2", '-1.5')
    """
    return "'" + cell if FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell
