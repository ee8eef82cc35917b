"""The sums as a line of text. This is a stored format, which docs/arithmetic.md describes.

Its numbers are hexadecimal, because CPython refuses to print or read a long int in decimal.
"""

from ._inputs import refusal
from ._totals import NO_ROWS, Totals, check_width
from .errors import InvalidInput

TITLE = "gdref-moments 1"  # the format's name and version
SPACES_WITH_NO_FEATURE = 4  # one each before the version, the ones, y and the checksum
CHECKSUM_PRIME = 1000000000000000003
MAX_DIGITS = 200000  # of one number. Data within the limits of INPUT-1 needs fewer


def text_of(totals: Totals) -> str:
    totals = totals.narrowed()  # so that equal sums have equal text
    words = [TITLE]
    for bottom, noise, sums in zip(totals.bottoms, totals.noise, totals.sums):
        words.append(":".join([f"{number:x}" for number in [bottom, noise] + sums]))
    body = " ".join(words)
    return body + " " + checksum_of(body)


def checksum_of(body: str) -> str:
    return f"{int.from_bytes(body.encode(), 'big') % CHECKSUM_PRIME:x}"


def totals_from(text: str) -> Totals:
    if not isinstance(text, str):
        raise refusal("text", "a str", text)
    text = text.strip()
    if not text.startswith(TITLE + " "):
        cause = "it is damaged, is not from to_text, or is from a later release of gdref"
        raise InvalidInput(f"the text does not start with '{TITLE}': {cause}")
    check_width(text.count(" ") - SPACES_WITH_NO_FEATURE)
    try:
        columns = columns_in(text)
    except ValueError:
        raise InvalidInput("the text is cut short or damaged") from None
    if not columns:
        return NO_ROWS
    sums = [column[2:] for column in columns]
    bottoms, noise = [column[0] for column in columns], [column[1] for column in columns]
    return Totals(sums[-2][-1], bottoms, sums, noise).vetted()


def columns_in(text: str) -> list[list[int]]:
    """Each column's denominator, noise and sums. Any fault in the text is a `ValueError`."""
    body, checksum = text.rsplit(" ", 1)
    if checksum != checksum_of(body):
        raise ValueError
    columns = []
    for j, word in enumerate(body.split(" ")[2:]):
        numbers = word.split(":")
        if len(numbers) != j + 3 or max(map(len, numbers)) > MAX_DIGITS:
            raise ValueError
        columns.append([int(number, 16) for number in numbers])
        if columns[j][0] <= 0:
            raise ValueError
    if columns and (len(columns) < 3 or columns[-2][0] != 1):  # the ones have denominator 1
        raise ValueError
    return columns
