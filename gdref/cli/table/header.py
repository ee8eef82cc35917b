"""Tell a table's header from the titles above it and the data below it."""

import re
from itertools import takewhile
from typing import NamedTuple

from ...errors import InvalidInput
from .block import Block
from .cells import NUMBER, TEXT, readings
from .names import could_be_row_names, is_commented, names_in
from .options import Refusal
from .rows import LINE_BREAK, Row, is_marked, is_setting, trimmed

YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|(°|deg ?)[CFKNEW]?|h|min|sec|lbs?|ft|pp[mb]|psi|rpm|[mk]ph|dB|USD|EUR"
    r"|[kMmchµμun]?(m[23²³]?|[gsVAWNJlLK]|Pa|Hz|Wh|mol|bar)(\^\d)?(/\S{1,4})?"
)
LEGEND = re.compile(r"^@|^[^(\[]*=")
TITLE = re.compile(rf"{LEGEND.pattern}|:$|\s\d+(?![^\s,])")  # the last as in `spring 2023`
FEWEST_ROWS_OF_A_TABLE = 3  # above the header, a shorter list is taken for settings
LARGEST_SMALL_NUMBER = 20  # among numbers this small, a first row of 0, 1 is likely data
MOST_SETTINGS = 3  # instruments may write this many settings in the shape of the data


class Header(NamedTuple):
    line: int
    names: list[str]

    @property
    def last_line(self) -> int:
        """A quoted name may hold a line break."""
        return self.line + len(LINE_BREAK.findall(" ".join(self.names)))


def find_headers(block: Block) -> list[Header]:
    """The rows above the data that may be its names, or else the last comment there."""
    if block.options.header == 0 or not block.typical:
        return []
    if given := block.options.header:
        return [Header(given, names_in(row, block)) for row in block.above if row[0] == given]

    above = [row for row in block.above + block.every_row if row[0] < block.first_line]
    is_plain = above and above[0] == block.plain_header and not block.separator.startswith(" ")
    if is_plain and not is_commented(above[0], block):
        return [Header(*above[0])]

    found = last_labels([row for row in above if not block.is_comment(row[1])], block)
    found = [header for header in found if not is_prose(header, above, block)]
    # numpy.savetxt and others write the names as a comment, perhaps with units in another.
    top = found[0].line if found else 0
    comments = [(n, cells) for n, cells in above if n > top and is_marked(cells)]
    comments = [row for row in comments if block.texts[row[0]].strip("#/ \r\n")][-2:]
    commented = [h for h in last_labels(comments, block) if len(h.names) == block.width]
    if commented and commented[0].line == comments[-1][0]:
        found[:0] = [header for header in commented if not is_prose(header, above, block)]
    return likeliest(found, block) if found else []


def likeliest(found: list[Header], block: Block) -> list[Header]:
    """The rows that look most like a header, by their place and form and not by their words."""
    blanks = (n for n, text in block.texts.items() if not text.strip(",; \t\r\n"))
    last_blank = max((n for n in blanks if n < found[0].line), default=0)

    def merit(header: Header) -> tuple[int, ...]:
        line, names = header
        return (
            block.knows(names),
            sum(block.kind(name).is_number for name in names) < block.least_values,
            block.is_named_by(names),
            not is_spaced_as_prose(line, block),
            not is_marked([block.texts[line]]),
            line > last_blank,
        )

    best = max(map(merit, found))
    found = [header for header in found if merit(header) == best]
    is_settled = block.knows(found[0].names) or all(h.names == found[0].names for h in found)
    return found[:1] if is_settled else found


def is_prose(header: Header, above: list[Row], block: Block) -> bool:
    """Whether a line that could be the names is really a title, a credit or a row of units."""
    line, names = header
    if block.knows(names):
        return False
    before, text, after = (block.texts.get(n, "").strip() for n in (line - 1, line, line + 1))
    # Single letters such as V and m prove nothing, since they are often names too.
    if are_units(names) and any(UNIT.fullmatch(name) for name in names if len(name) > 1):
        upper = [trimmed(cells) for n, cells in above if n < line]
        return bool(before and upper) and len(upper[-1]) > 1
    if not is_spaced_as_prose(line, block):
        return block.separator == " " and bool(LEGEND.search(text))
    is_credit = block.separator != " " and is_marked([text]) and names[0][:1].isupper()
    # Prose runs on, in lines of any width.
    below = [trimmed(cells) for n, cells in above if n > line and not is_marked(cells)]
    runs_on = any(len(row) not in (1, block.width) and not are_units(row) for row in below)
    ends_a_paragraph = before[:1].isalnum() and not after
    is_wider = len(trimmed(names)) > block.width
    return is_credit or runs_on or ends_a_paragraph or is_wider or bool(TITLE.search(text))


def are_units(names: list[str]) -> bool:
    return 2 * len(list(filter(UNIT.fullmatch, names))) > len(list(filter(None, names)))


def is_spaced_as_prose(line: int, block: Block) -> bool:
    """Whether the line is spaced as a sentence is, such as `Leeds, UK` above rows like `1,3`."""
    text, spaced = block.texts[line].strip(), f"{block.separator} "
    if block.separator == " ":
        return not re.search(r'  |[\t"]', text)
    return spaced in text and '"' not in text and spaced not in block.texts[block.first_line]


def last_labels(rows: list[Row], block: Block) -> list[Header]:
    """The rows that could be names, going upwards until a setting or other data is met."""
    labels: list[Header] = []
    settings = 0
    for line, cells in reversed(rows):
        names = names_in((line, cells), block)
        # One pair of cells with a value may be a bad row, but more make a list of settings.
        is_pair = is_setting(cells) or (settings > 1 and len(trimmed(cells)) == 2)
        if is_pair:
            settings += 1
        if block.could_be_names(names) and not is_pair:
            labels.append(Header(line, names))
        elif labels and (is_pair or block.counts.get(line)):
            break
    return labels


def check_header(block: Block, headers: list[Header]) -> None:
    """Refuse where another choice of header would give other numbers."""
    given, top = block.options.header, block.first_line
    header = headers[0] if headers else None
    if given and not header:
        raise InvalidInput(f"--header: line {given} has no column names")
    if header and not header.names:
        refuse_too_few_names(next(row for row in block.above if row[0] == given), block)
    check_one_table(block, headers)
    if given is not None or block.options.first_line:
        return
    if not (header and block.is_named_by(header.names)) and has_numbers_for_names(block):
        first = block.typical[0][0]
        raise Refusal(
            f"line {first} could be column names or data",
            {f"--header {first}": "for names", f"--lines {first}:": "for data"},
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


def check_one_table(block: Block, headers: list[Header]) -> None:
    """Refuse if other names head other rows: there are two tables, or settings above one."""
    top = block.first_line
    own_line = headers[0].line if headers else 0
    for i, (line, cells) in enumerate(block.rows):
        if any(trimmed(cells) == trimmed(names) for _, names in headers):
            continue
        size = rows_headed_by(i, block)
        if size >= FEWEST_ROWS_OF_A_TABLE and block.rows[i + 1][0] < own_line:
            raise two_tables(own_line)
        if line > top and size:
            is_inside = len(cells) == block.width and block.rows[i - 1][0] == line - 1
            may_be_bad = is_inside and (bool(headers) or block.options.header == 0)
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
