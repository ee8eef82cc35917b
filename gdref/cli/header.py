"""Tell a table's header from the titles above it and the data below it."""

from __future__ import annotations

import re
from collections import Counter

from ..errors import InvalidInput
from .cells import is_missing, is_number, readings, unit_of
from .rows import Row, trimmed

YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(r"[(\[].*[)\]]|-?")


def find_header(rows: list[Row], guess: bool) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the data. A row that may be data is never skipped."""
    filled = [cells for _, cells in rows if any(readings(cell)[0] for cell in cells)]
    if not filled:
        return None, []
    width = Counter(map(len, filled)).most_common(1)[0][0]
    typical = [cells for cells in filled if len(cells) == width]
    numeric = [j for j, cells in enumerate(zip(*typical)) if unit_of(cells)]

    def numbers(cells: list[str]) -> int:
        return sum(bool(readings(cells[j])[0]) for j in numeric if j < len(cells))

    def is_label(cells: list[str]) -> bool:
        cells = trimmed(cells)
        above_numbers = [cells[j] for j in numeric if j < len(cells)]
        named = sum(not is_missing(cell) for cell in above_numbers)
        is_wordy = 2 * named >= max(len(above_numbers), 1)
        return len(cells) > 1 and is_wordy and not any(map(is_number, above_numbers))

    def is_title(cells: list[str]) -> bool:
        is_words = not (is_missing(cells[0]) or numbers(cells))
        return len(cells) == 1 or (is_words and 0 in numeric and not any(cells[1:]))

    # The header comes before the first complete row.
    most = max(numbers(cells) for _, cells in rows)
    complete = [i for i, (_, cells) in enumerate(rows) if numbers(cells) == most]
    top = next((i for i in complete if not is_label(rows[i][1])), complete[0])
    labels: list[Row] = []
    for row in rows[:top] if guess else ():
        cells = row[1]
        if is_label(cells):
            labels.append(row)
        elif len(cells) == width and (
            all(is_number(cell) or is_missing(cell) for cell in cells)
            or (numbers(cells) and any(len(trimmed(names)) == width for _, names in labels))
        ):
            break  # a row with gaps, so any words further down are bad cells

    if not labels:
        start = next(i for i, (_, cells) in enumerate(rows) if not is_title(cells) or i == top)
        if guess and has_numbers_for_names([cells for _, cells in rows[start:]]):
            line = rows[start][0]
            raise InvalidInput(
                f"line {line} could be column names or data."
                f" Give --header {line}, or --header 0 for data"
            )
        return None, rows[start:]
    return choose_header(labels), rows[rows.index(labels[-1]) + 1 :]


def choose_header(labels: list[Row]) -> Row:
    """The last row of words, unless it gives units."""
    if len(labels) > 1 and all(map(UNIT.fullmatch, labels[-1][1])):
        labels = labels[:-1]
    line, names = labels[-1]
    for line_above, above in labels[-2:-1]:
        count, count_above = (len(set(cells) - {""}) for cells in (names, above))
        # Names of groups are fewer than the names below them, and notes stand apart.
        if count_above >= count and (line_above + 1 == line or count < len(trimmed(names))):
            raise InvalidInput(
                f"lines {line_above} and {line} could both be the column names. Give the"
                " right one with --header, and add --drop-missing if a row of units follows it"
            )
    return line, names


def has_numbers_for_names(rows: list[list[str]]) -> bool:
    """Whether the first row, unlike the rest, holds years, or counts 0, 1, 2 as pandas does."""
    first, second = ([cell for cell in cells if is_number(cell)] for cells in (rows + [[]])[:2])
    if len(set(first)) > 1 and all(map(YEAR.fullmatch, first)):
        return not all(map(YEAR.fullmatch, second))
    if len(first) < 2 or first != [str(j) for j in range(len(first))]:
        return False
    return not rows[0][0] or len(first) > 2 and all("." in cells[0] for cells in rows[1:])
