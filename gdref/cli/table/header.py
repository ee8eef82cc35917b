"""Tell a table's header from the titles above it and the data below it."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from ...errors import InvalidInput
from .block import Block
from .cells import NUMBER, TEXT, readings
from .names import could_be_row_names, names_in
from .options import Refusal
from .rows import WIDE_GAP, Row, is_marked, is_setting, trimmed

YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|(°|deg ?)[CFKNEW]?|[kMmchµμun]?(m[23²³]?|[gsVAWNJlLK]|Pa|Hz|Wh|mol|bar)"
    r"(\^\d)?(/\S{1,4})?|h|min|sec|lbs?|ft|pp[mb]|psi|rpm|[mk]ph|dB|USD|EUR|Avg|Smp|(?i:yy|dd|hh)\S*"
    r"|(?i:(milli|centi|kilo)?(second|met(er|re)|gram|volt|amp|watt)s?|degrees?( \w+)?|celsius"
    r"|unitless|percent|knots|inches|feet|pounds|minutes|hours|days|dollars)"
)
LEGEND = re.compile(r"^@|^[^(\[]*=")
SENTENCE = re.compile(rf"{LEGEND.pattern}|:$|(?<!\S)(the|of|by|for|and|with|is|was)(?!\S)")
LONGEST_NAME = 3  # words, where a title could stand in its place
FEWEST_ROWS_OF_A_TABLE = 3  # fewer rows under a heading above the table are taken for settings
LARGEST_SMALL_NUMBER = 20  # in a table of these, a first row of 0, 1 is no surprise
MOST_SETTINGS = 3  # rows of them that have the data's shape, as instruments write


class Header(NamedTuple):
    line: int
    names: list[str]


def find_header(block: Block) -> Header | None:
    """The best row of names above the data, or else names in the last comment there."""
    if block.options.header == 0 or not block.typical:
        return None
    if block.options.header:
        row = next((row for row in block.above if row[0] == block.options.header), None)
        return Header(row[0], names_in(row, block)) if row else None

    above = [row for row in block.above + block.every_row if row[0] < block.first_line]
    labels = last_labels([row for row in above if not block.is_comment(row[1])], block)
    if labels := [header for header in labels if not is_prose(header, above, block)]:
        return best_header(labels, block)
    # numpy.savetxt and others write the names as a comment.
    comments = [row for row in above if is_marked(row[1]) and block.texts[row[0]].strip("#/ \r\n")]
    header = Header(comments[-1][0], names_in(comments[-1], block)) if comments else Header(0, [])
    is_header = is_label(header.names, block) and len(header.names) == block.width
    return header if is_header and not is_prose(header, above, block) else None


def is_prose(header: Header, above: list[Row], block: Block) -> bool:
    """Whether a line that splits into names is something else. No names are better than those."""
    line, names = header
    text = block.texts[line].strip("#/ \r\n")
    if block.knows(names):
        return False
    if are_units(names) and has_a_unit(names):
        return any(n == line - 1 and len(trimmed(cells)) > 1 for n, cells in above)
    if len(trimmed(names)) > block.width:
        return is_title(header, block)
    if not is_spaced_as_prose(line, block):
        return block.separator == " " and bool(LEGEND.search(text))
    before, after = (block.texts.get(n, "").strip() for n in (line - 1, line + 1))
    is_address = before[:1].isalnum() and WIDE_GAP in block.texts[block.first_line]
    is_apart = text[:1].isupper() and (is_address or not after)
    between = [
        cells for n, cells in above if n > line and (block.separator != " " or not is_marked(cells))
    ]
    is_cut_off = any(len(row) > block.width or not any(map(UNIT.fullmatch, row)) for row in between)
    return is_apart or is_cut_off or bool(SENTENCE.search(text))


def are_units(names: list[str]) -> bool:
    return 2 * len(list(filter(UNIT.fullmatch, names))) > len(list(filter(None, names)))


def has_a_unit(names: list[str]) -> bool:
    """Single letters, as V and m, are as often names."""
    return any(UNIT.fullmatch(name) for name in names if len(name) > 1)


def is_spaced_as_prose(line: int, block: Block) -> bool:
    """With single spaces between words, or a space after a separator where the data has none."""
    text, spaced = block.texts[line].strip(), f"{block.separator} "
    if block.separator == " ":
        return not re.search(r'  |[\t"]', text)
    return spaced in text and '"' not in text and spaced not in block.texts[block.first_line]


def is_title(header: Header, block: Block) -> bool:
    is_long = any(len(name.split()) > LONGEST_NAME for name in header.names)
    return is_long or is_spaced_as_prose(header.line, block)


def last_labels(rows: list[Row], block: Block) -> list[Header]:
    """The rows that could be names, from the last of them up to any setting or other data."""
    labels: list[Header] = []
    settings = 0
    for line, cells in reversed(rows):
        names = names_in((line, cells), block)
        # One pair of cells with a value may be a bad row, but more make a list of settings.
        is_pair = is_setting(cells) or (settings > 1 and len(trimmed(cells)) == 2)
        if is_pair:
            settings += 1
        if is_label(names, block) and not is_pair:
            labels.append(Header(line, names))
        elif labels and (is_pair or block.counts[line]):
            break
    return labels


def is_label(names: list[str], block: Block) -> bool:
    words = len(block.words_in(names))
    # A padded title or setting stops short of the last column.
    is_enough = len(trimmed(names)) > block.places[-1] or 2 * words > len(block.places)
    return words > block.values_in(names) and is_enough


def best_header(found: list[Header], block: Block) -> Header | None:
    """All give the same numbers, so this choice is no cause to refuse."""
    complete = {header.line: header for header in found if block.is_named_by(header.names)}

    def merit(header: Header) -> tuple[int, ...]:
        line, names = header
        upper = complete.get(line - 1, Header(0, []))
        # A setting has two cells. Other rows below names describe them.
        is_wide = block.separator != " " and 2 < len(set(upper.names) - {""}) <= block.width
        is_units = are_units(names) and bool({line - 1, line - 2} & complete.keys())
        describes = is_units or (is_wide and not is_title(upper, block))
        is_words = sum(block.kind(name).is_number for name in names) < block.least_values
        return block.knows(names), is_words, line in complete, not describes, line

    best = max(found, key=merit)
    upper = complete.get(best.line - 1)
    may_be_units = upper and has_a_unit(best.names) and not is_title(upper, block)
    return None if may_be_units and not block.knows(best.names) else best


def check_header(block: Block, header: Header | None) -> None:
    """Refuse where another choice of header would give other numbers."""
    given, top = block.options.header, block.first_line
    if given and not header:
        raise InvalidInput(f"--header: line {given} has no column names")
    if header and not header.names:
        refuse_too_few_names(next(row for row in block.above if row[0] == given), block)
    check_one_table(block, header)
    if given is not None or block.options.first_line:
        return
    if not (header and block.is_named_by(header.names)) and has_numbers_for_names(block):
        raise Refusal(
            f"line {top} could be column names or data",
            {f"--header {top}": "for names", f"--lines {top}:": "for data"},
        )
    for line, cells in [row for row in block.rows if row[0] < top and not header][-1:]:
        is_title = line < top - 1 and " " in block.texts[line].strip()
        is_prose = is_title or cells[-1].endswith((":", ".")) or is_setting(cells)
        if 1 < len(cells) < block.width and not block.counts[line] and not is_prose:
            refuse_too_few_names((line, cells), block)


def refuse_too_few_names(row: Row, block: Block) -> None:
    line, cells = row
    remedies = {"--header 0": "if that line is only a title"}
    if len(cells) == block.width - 1 and could_be_row_names(block) and len(block.places) > 2:
        remedies[f"--header {line}"] = "if each row starts with its own number"
    raise Refusal(
        f"line {line} has {len(cells)} names, but most rows have {block.width} cells."
        " Quote any cell that holds the separator",
        remedies,
    )


def has_numbers_for_names(block: Block) -> bool:
    """Whether the first row, unlike the rest, holds years, or counts 0, 1, 2 as pandas does."""
    rows = [[cell for cell in cells if block.kind(cell) == NUMBER] for _, cells in block.typical]
    first, rest = rows[0], [row for row in rows[1:] if row]
    if len(set(first)) < 2 or not rest:
        return False
    if all(map(YEAR.fullmatch, first)):
        return not all(map(YEAR.fullmatch, rest[0]))
    if first != [str(j) for j in range(len(first))]:
        return False
    # Data often starts at 0 too, but then it has other whole numbers, which rise or stay small.
    columns = [
        [abs(float(readings(cell)[0].get(".", 0))) for cell in cells] for cells in zip(*rest)
    ]
    has_fractions = any(not any(map(str.isdecimal, cells)) for cells in zip(*rest))
    is_unlikely = columns[0] != sorted(columns[0]) and max(map(max, columns)) > LARGEST_SMALL_NUMBER
    return not block.typical[0][1][0] or has_fractions or is_unlikely


def check_one_table(block: Block, header: Header | None) -> None:
    """Refuse if other names head other rows: there are two tables, or settings above one."""
    top = block.first_line
    own_line, own_names = header or (0, [])
    for i, (line, cells) in enumerate(block.rows):
        if trimmed(cells) == trimmed(own_names):
            continue
        size = rows_headed_by(i, block)
        if size >= FEWEST_ROWS_OF_A_TABLE and block.rows[i + 1][0] < own_line:
            raise two_tables(own_line)
        if line > top and size:
            is_inside = len(cells) == block.width and block.rows[i - 1][0] == line - 1
            may_be_bad = is_inside and (bool(header) or block.options.header == 0)
            # Settings are few, and must not be offered as the data.
            above = sum(number < line for number, _ in block.typical)
            may_end = above >= size or above > MOST_SETTINGS
            if not (may_be_bad and block.options.drop_missing):
                raise two_tables(line, may_end)


def two_tables(line: int, may_end: bool = True) -> Refusal:
    remedies = {f"--header {line}": "if the table starts there"}
    if may_end:
        remedies[f"--lines :{line}"] = "if it ends there"
    return Refusal(f"line {line} seems to head a table, but there is data above it", remedies)


def rows_headed_by(i: int, block: Block) -> int:
    """If row i holds distinct names, how many rows of values as wide come straight after it."""
    line, cells = block.rows[i]
    names = trimmed(cells)
    if block.counts[line] or len(set(names)) < len(names):
        return 0
    if len(names) < 2 or any(block.kind(name) != TEXT for name in names[1:]):
        return 0

    def belongs(row: Row) -> bool:
        is_as_wide = len(trimmed(row[1])) <= len(names) <= len(row[1])
        return is_as_wide and block.counts[row[0]] >= block.least_values

    return len(list(takewhile(belongs, block.rows[i + 1 :])))
