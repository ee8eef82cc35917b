"""Match the words of one line to a table's columns."""

import re

from .block import Block
from .cells import EMPTY
from .rows import COMMENT_MARK, WORD, Row, is_marked

# A leading # means "number of" in `"# beds"`, in `# of rooms` and in `# beds,# baths`.
COUNT = re.compile(r'\s*("# \w|# of |# \w.*[,;\t] ?# \w)', re.IGNORECASE)


def is_commented(row: Row, block: Block) -> bool:
    """Whether a row of names starts with a comment mark, as `numpy.savetxt` writes them."""
    line, cells = row
    return is_marked(cells) and not COUNT.match(block.texts[line])


def names_in(row: Row, block: Block) -> list[str]:
    """The row as one name for each column, or nothing if it cannot be that."""
    line, cells = row
    text = block.texts[line].rstrip()
    if is_commented(row, block):
        text, first = (COMMENT_MARK.sub("", part, count=1).strip() for part in (text, cells[0]))
        is_alone = not first and (block.separator == " " or len(cells) > block.width)
        cells = cells[1:] if is_alone else [first, *cells[1:]]
    elif block.separator == " " and (names := names_by_place(text, block)):
        return names
    needed = max((j + 1 for j, kind in enumerate(block.kinds) if kind != EMPTY), default=0)
    if block.separator == " ":
        for names in spellings(text.strip(), cells):
            if needed <= len(names) <= block.width:
                return names
    elif len(cells) >= needed:
        return cells
    if len(cells) == needed - 1 and len(cells) >= block.least_values and has_row_names(text, block):
        return ["", *cells]
    return []


def spellings(text: str, cells: list[str]) -> list[list[str]]:
    """Ways to split names between spaces, as in `Data: y x`, `x (m) y (kg)` or `top speed  y`."""
    with_units = re.findall(r"[^\s,]+(?: [(\[]\S+)?", text)
    return [unlabelled(cells), cells, with_units, re.split(r"\s{2,}|\t", text)]


def unlabelled(words: list[str]) -> list[str]:
    """As in NIST's `Data: y x`."""
    return words[1:] if words and words[0].endswith(":") else words


def names_by_place(text: str, block: Block) -> list[str]:
    """In a table padded into straight columns, the words that line up with an edge of each."""
    if "  " not in text or not block.spans:
        return []
    above: list[list[re.Match[str]]] = [[] for _ in block.spans]
    j = 0
    for word in WORD.finditer(text):
        while j + 1 < len(above) and block.spans[j][1] <= word.start():
            j += 1
        above[j].append(word)
    for words, (start, end) in zip(above, block.spans):
        if words and words[0].start() != start and words[-1].end() != end:
            return []
    first, *rest = ([word[0] for word in words] for words in above)
    return [" ".join(words) for words in (unlabelled(first) or first, *rest)]


def has_row_names(heading: str, block: Block) -> bool:
    """Whether the first column is one of those that R and pandas print with no heading."""
    is_quoted = heading.startswith('"') and block.texts[block.typical[0][0]].startswith('"')
    if not block.kinds[0].is_number:
        return is_quoted or block.separator.isspace()
    first = list(block.columns[0])
    is_counted = first in ([str(start + i) for i in range(len(first))] for start in (0, 1))
    # Between spaces, a title could pass for such a heading. A real one is indented.
    is_separated = block.separator == "\t" or heading.startswith(block.separator)
    is_index = is_counted and is_separated and (block.kinds[-1].is_number or heading[:1] == " ")
    return (is_quoted or is_index or bool(block.options.header)) and could_be_row_names(block)


def could_be_row_names(block: Block) -> bool:
    first = block.columns[0]
    return all(map(str.isdecimal, first)) and len(set(first)) == len(first)
