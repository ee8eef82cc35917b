"""Open a table as the command line says. A refusal keeps only the advice that is seen to work."""

import codecs
import shlex
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from io import StringIO, TextIOWrapper
from itertools import chain, repeat
from typing import TextIO

from ...errors import InvalidInput
from ...host.text import counted
from .arguments import add_columns, add_reading, table_options
from .options import Options, Refusal
from .reader import Table

STANDARD_INPUT = "-"
USUAL_ENCODINGS = ("utf-8", "cp1252", "utf-16")
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
MAX_LINE, CHUNK = 1_000_000, 32_768  # characters
LATEST_CHUNKS = 4
MOST_OPTIONS = 3  # in one piece of advice, for a file with several faults
Reader = Callable[[Iterable[str], Options], Table]


class Lines:
    """A file's lines, read a chunk at a time. The first and the latest are remembered."""

    def __init__(self, file: TextIO) -> None:
        self.file, self.count = file, 0
        self.first: list[str] = []
        self.latest: deque[list[str]] = deque(maxlen=LATEST_CHUNKS)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(iter(self.next_chunk, []))

    def next_chunk(self) -> list[str]:
        text = self.file.read(CHUNK)
        lines = StringIO(text and text + self.file.readline(MAX_LINE + 1), newline="").readlines()
        self.count += len(lines)
        if lines and len(lines[-1]) > MAX_LINE:
            raise InvalidInput(
                f"line {self.count} is longer than the limit of {MAX_LINE:,} characters"
            )
        if self.first:
            self.latest.append(lines)
        else:
            self.first = lines
        return lines

    def remembered(self) -> Iterator[str]:
        """The file so far, with blank lines for those that are forgotten."""
        forgotten = self.count - len(self.first) - sum(map(len, self.latest))
        return chain(self.first, repeat("\n", forgotten), *self.latest)


def source_of(name: str) -> str | int:
    """A path, or standard input's file descriptor."""
    return 0 if name == STANDARD_INPUT else name


@contextmanager
def open_table(
    name: str, arguments: Namespace, reader: Reader, allowed: tuple[str, ...] = ("--",)
) -> Iterator[Table]:
    """Advice is limited to the options that start as one of `allowed` does."""
    try:
        with open(source_of(name), "rb") as data:
            has_byte_order_mark = data.peek().startswith(BYTE_ORDER_MARKS)
            lines = Lines(TextIOWrapper(data, arguments.encoding, newline=""))
            try:
                table = reader(lines, table_options(arguments))
                table.has_byte_order_mark = has_byte_order_mark
                yield table
            except Refusal as refusal:
                raise Trials(lines, arguments, reader, allowed).sifted(refusal) from None
    except UnicodeError as error:
        failed = codecs.lookup(arguments.encoding).name.removesuffix("-sig")
        others = " or ".join(other for other in USUAL_ENCODINGS if other != failed)
        raise InvalidInput(
            f"cannot read {name} as text: {error}."
            f" Give its --encoding, such as {others}. Save a workbook as CSV first"
        ) from None


class Trials:
    """Reads the remembered lines again, with more options."""

    def __init__(
        self, lines: Lines, arguments: Namespace, reader: Reader, allowed: tuple[str, ...]
    ) -> None:
        self.lines, self.arguments, self.reader, self.allowed = lines, arguments, reader, allowed
        self.obstacle = ""  # a later fault that no option gets past
        self.parser = ArgumentParser()
        add_columns(self.parser)
        add_reading(self.parser)

    def result(self, advice: str) -> Table | InvalidInput:
        arguments = self.parser.parse_args(shlex.split(advice), deepcopy(self.arguments))
        try:
            table = self.reader(self.lines.remembered(), table_options(arguments))
            deque(table, maxlen=0)
        except InvalidInput as error:
            return error
        return table

    def sifted(self, refusal: Refusal) -> Refusal:
        remedies = {o: when for o, when in refusal.remedies.items() if o.startswith(self.allowed)}
        # Try the remedies only if the remembered lines are enough to bring on the refusal.
        if remedies and str(self.result("")) == str(refusal):
            remedies = dict(self.working(refusal, []))
        drops_last = sorted(remedies, key=lambda advice: "--drop-missing" in advice)
        problem = refusal.problem
        if not remedies and self.obstacle:
            problem += f"\nOnce that is settled: {self.obstacle}"
        return Refusal(problem, {advice: remedies[advice] for advice in drops_last})

    def working(self, refusal: Refusal, given: list[str]) -> Iterator[tuple[str, str]]:
        """Each remedy that works, alone or with those for the faults that it uncovers."""
        tried = {advice.split()[0] for advice in given} - {"--missing"}
        for remedy, when in refusal.remedies.items():
            if remedy.split()[0] in tried or not remedy.startswith(self.allowed):
                continue
            advice = " ".join([*given, remedy])
            result = self.result(advice)
            if isinstance(result, Table):
                if result.rows:
                    yield advice, when + losses(result)
            elif not isinstance(result, Refusal):
                self.obstacle = str(result)
            elif len(given) + 1 < MOST_OPTIONS:
                later = self.working(result, [*given, remedy])
                for both, then in later if result.problem != refusal.problem else ():
                    yield both, f"{when}, and {then}"


def losses(table: Table) -> str:
    dropped = table.skipped.dropped
    rows = counted(dropped + table.rows, "row")
    return f" (this drops {dropped:,} of the {rows} tried)" if dropped else ""
