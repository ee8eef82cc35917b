"""Choose the separator that explains a table's first lines, header included.

A plain table has one row of names, with rows of as many cells straight below it. It is read as
it stands. The separator is guessed only for a table that is not plain.
"""

import re
import shlex
from typing import NamedTuple

from ...errors import InvalidInput
from .block import Block, Sample
from .cells import DAY, TEXT, kinds_of_words, readings
from .header import Header, check_header, find_headers
from .options import Options, Refusal
from .rows import WIDE_GAP

# The first three are never part of a number, so they come first in a tie.
SEPARATORS = {"\t": "tab", ";": ";", "|": "|", ",": ",", " ": "space"}
NEARLY_ALL = 2 / 3  # of the rows that the best separator finds: the rest may be titles or bad rows
SPACED_COMMA = re.compile(", | ,")
CELLS_COMPARED = 20  # of a column, to see whether it was split too little


class Layout(NamedTuple):
    block: Block
    headers: list[Header]  # the rows that may be the names, from the last

    @property
    def header(self) -> Header | None:
        """None if several rows could be the names, since a wrong name would mislead."""
        return self.headers[0] if len(self.headers) == 1 else None


def find_layout(sample: Sample, options: Options) -> Layout:
    separators = [options.separator] if options.separator else SEPARATORS
    blocks = likely([block_by(separator, sample, options) for separator in separators], sample)
    layouts = [Layout(block, find_headers(block)) for block in blocks]
    most_known = max(map(known_names, layouts))
    layouts = [layout for layout in layouts if known_names(layout) == most_known]
    best, *rivals = plain_layouts(layouts) or guessed_layouts(layouts)
    if best.block.fault:
        raise best.block.fault
    for rival in rivals:
        if differ(best.block, rival.block):
            remedies = dict(map(separator_remedy, (best.block, rival.block)))
            raise Refusal(f"line {best.block.first_line} can be split in two ways", remedies)
    if not options.separator and not best.headers and has_joined_numbers(best.block):
        raise Refusal(
            f"line {best.block.first_line} has numbers that its separator leaves in one cell",
            dict([separator_remedy(best.block)]),
        )
    check_header(*best)
    return best


def plain_layouts(layouts: list[Layout]) -> list[Layout]:
    """The layouts that split the names and all the rows alike, with the likeliest first."""
    tops = [(each.block.plain_header[0], each) for each in layouts if each.block.plain_header]
    # A wrong separator may take a row of data for the names, which then stand too low.
    plain = [layout for line, layout in tops if line == min(top for top, _ in tops)]
    spaced = [layout for layout in plain if layout.block.separator.startswith(" ")]
    others = [layout for layout in plain if layout not in spaced]
    # Commas split `Mass, kg;Price, EUR` and `1,5;2,5` alike too, but they leave `5;2` in one cell.
    others = [layout for layout in others if not has_joined_numbers(layout.block)] or others
    commas = [layout.block for layout in others if layout.block.separator == ","]
    rivals = [each for each in spaced if commas and spaces_compete(each.block, commas[0])]
    return others + rivals


def spaces_compete(by_spaces: Block, by_commas: Block) -> bool:
    """Whether spaces explain the table as fully, as with `I,mA U,mV` above `1,5 2,5`.

    They can compete only with commas, since those may be decimal marks.
    """
    assert by_commas.plain_header
    names, row = (by_commas.texts[n] for n in (by_commas.plain_header[0], by_commas.first_line))
    texts = [cells for cells, kind in zip(by_spaces.columns, by_spaces.kinds) if kind == TEXT]
    return (
        len(by_spaces.typical) >= len(by_commas.typical)
        and any(" " in cell for cell in by_commas.typical[0][1])
        and not any("," in cells[0] for cells in texts)
        and bool(SPACED_COMMA.search(names)) == bool(SPACED_COMMA.search(row))
    )


def guessed_layouts(layouts: list[Layout]) -> list[Layout]:
    """The layout with the fewest flaws, and then any rivals that are as good."""
    best, *others = sorted(layouts, key=flaws)
    return [best, *(other for other in others if is_rival(other, best))]


def block_by(separator: str, sample: Sample, options: Options) -> Block:
    """For spaces, also try splitting only at wide gaps, which keeps `New York` in one cell."""
    block = Block(sample, separator, options)
    if separator != " " or not any(WIDE_GAP in text for _, text in sample.lines):
        return block
    wide = Block(sample, WIDE_GAP, options)
    is_better = len(wide.typical) > len(block.typical) and len(wide.places) >= len(block.places)
    return wide if is_better else block


def likely(blocks: list[Block], sample: Sample) -> list[Block]:
    """The blocks that have enough columns of values, and nearly as many rows as the best."""
    most_values = max(len(block.places) for block in blocks)
    faults = [block.fault for block in blocks if block.fault]
    if faults and most_values < sample.least_values:
        raise faults[0]
    if not most_values:
        raise no_numbers(sample)
    blocks = [b for b in blocks if len(b.places) >= min(most_values, sample.least_values)]
    most_rows = max(len(block.typical) for block in blocks)
    enough_rows = NEARLY_ALL * most_rows
    return [b for b in blocks if b.fault or b.plain_header or len(b.typical) >= enough_rows]


def separator_remedy(block: Block) -> tuple[str, str]:
    cells = block.typical[0][1][:CELLS_COMPARED]
    return f"--separator {shlex.quote(SEPARATORS[block.separator[0]])}", f"for {cells}"


def no_numbers(sample: Sample) -> InvalidInput:
    if not any(text.strip() for _, text in sample.above + sample.lines):
        return InvalidInput("the file is empty")
    if not sample.lines:
        return InvalidInput(f"the data would start past the last line, {sample.above[-1][0]}")
    return InvalidInput(
        f"no rows of numbers in lines {sample.lines[0][0]} to {sample.lines[-1][0]}"
    )


def known_names(layout: Layout) -> int:
    """How many of the names that the options or the model give are in this layout."""
    block, header = layout.block, layout.header
    return block.knows(header.names if header else (f"column {j + 1}" for j in block.places))


def flaws(layout: Layout) -> int:
    """One flaw is to find no header. The other is to leave several numbers in one cell."""
    block, headers = layout
    has_names = bool(headers and headers[0].names)
    return [not has_names, has_joined_numbers(block)].count(True)


def has_joined_numbers(block: Block) -> bool:
    texts = [cells for cells, kind in zip(block.columns, block.kinds) if kind == TEXT]
    return any(all(map(holds_several_values, cells[:CELLS_COMPARED])) for cells in texts)


def holds_several_values(cell: str) -> bool:
    return sum(kind.is_value for kind in kinds_of_words(cell)) > 1


def is_rival(other: Layout, best: Layout) -> bool:
    """Whether the other separator explains the table as well as the best."""
    block = best.block
    if block.separator == " ":  # any title may happen to have a word for each column
        # With no names to go by, `30,2 of 6,61` is as likely to be three cells between commas.
        numbers = [j for j in block.places if block.kinds[j].is_number] or [0]
        has_inner_words = TEXT in block.kinds[numbers[0] : numbers[-1]]
        is_doubtful = has_inner_words and not best.headers and other.block.separator == ","
        return is_doubtful or not has_joined_numbers(other.block)
    if other.block.separator != " ":
        return flaws(other) == flaws(best)
    # Names, dates and thousands have spaces too, so spaces rival only a doubtful comma.
    is_spaced_list = block.texts[block.first_line].count(", ") >= block.width - 1
    is_doubtful = block.separator == "," and DAY not in block.kinds and not is_spaced_list
    # A title with a comma in it may pass for names, while the real ones stand below it.
    may_be_title = best.headers and other.headers and best.headers[0].line < other.headers[0].line
    return is_doubtful and flaws(best) == flaws(other) and bool(flaws(best) or may_be_title)


def differ(one: Block, other: Block) -> bool:
    mine, its = numbers_by_line(one), numbers_by_line(other)
    return any(mine[line] != its[line] for line in mine.keys() & its.keys())


def numbers_by_line(block: Block) -> dict[int, list[dict[str, str]]]:
    places = [j for j in block.places if block.kinds[j].is_number]
    return {line: [readings(cells[j])[0] for j in places] for line, cells in block.typical}
