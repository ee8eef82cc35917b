"""Stream the chosen columns of a table, a batch of rows at a time."""

from collections.abc import Iterable, Iterator

from ...errors import InvalidInput
from .codes import Codes
from .columns import choose_columns, formats_of, with_numbers_as_dates
from .formats import Dates, Numbers
from .options import Options
from .rows import Batch
from .sieve import Sieve
from .source import Source
from .summaries import LAST_ROWS, Summaries, Tally
from .wraps import Wraps

FEWEST_COLUMNS = 2  # a feature and the target


class Table:
    """Iterating gives batches, some of which may be empty."""

    has_byte_order_mark = False  # whoever opens the file knows

    def __init__(self, sieve: Sieve) -> None:
        self.sieve, self.source, self.skipped = sieve, sieve.source, sieve.skipped
        self.used, self.formats, self.unused = sieve.used, sieve.formats, sieve.unused
        pairs = list(enumerate(zip(self.used, self.formats)))
        tallies = {j: Tally(c, form) for j, (c, form) in pairs if isinstance(form, Numbers)}
        self.summaries = Summaries(self.source, tallies, self.unused)
        self.watches: dict[int, Codes | Wraps] = {}
        if not self.source.is_query:  # the order of rows to predict means nothing
            self.watches |= {j: Wraps(c.name, f) for j, (c, f) in pairs if isinstance(f, Dates)}
        if "none" not in self.source.options.missing:
            self.watches |= {j: Codes(self.used[j].name) for j in tallies}
        self.rows = 0

    def __iter__(self) -> Iterator[Batch]:
        batches = map(self.sieve.data_in, self.source.batches)
        is_all_data = self.source.options.totals == "keep"
        for batch in batches if is_all_data else self.without_summaries(batches):
            for j, watch in self.watches.items() if batch.lines else ():
                watch.include(batch.lines, batch.values[j])
            self.rows += len(batch.lines)
            yield batch
        self.sieve.finish()
        if not self.rows and not self.source.is_query:
            raise InvalidInput("every row is labelled as a summary, so none is left to fit")
        for watch in self.watches.values():
            watch.check()
        self.summaries.check_first()

    def without_summaries(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        held: list[Batch] = []  # the last rows are judged apart, as they may sum up the others
        for batch in batches:
            held += [batch] if batch.lines else []
            while sum(len(later.lines) for later in held[1:]) >= LAST_ROWS:
                yield self.tallied(held.pop(0))
        rows, read = [row for batch in held for row in batch.rows], self.sieve.batch_of
        yield self.tallied(read(rows[:-LAST_ROWS]))
        last, data = rows[-LAST_ROWS:], []
        while last and not self.summaries.start_with(last):
            data += self.tallied(read([last.pop(0)])).rows
        self.sieve.labelled = self.summaries.without_proven(self.sieve.labelled)
        yield read(data + self.summaries.without_last(last))

    def tallied(self, batch: Batch) -> Batch:
        if self.summaries.may_be_labelled(batch.table):
            batch = self.sieve.batch_of(self.summaries.without_labelled(batch.rows))
        self.summaries.include(batch)
        return batch

    def origins(self) -> dict[str, str]:
        """The moment from which each used column of dates counts its days."""
        pairs = zip(self.used, self.formats)
        return {column.name: form.origin for column, form in pairs if isinstance(form, Dates)}

    def labels(self) -> list[str]:
        """The used columns' names, with what their numbers count if that is not plain."""
        since = {name: f" (days since {origin})" for name, origin in self.origins().items()}
        return [column.name + since.get(column.name, "") for column in self.used]


def table_to_fit(lines: Iterable[str], options: Options) -> Table:
    """The used columns are the features, and then the target."""
    source = Source(lines, options, FEWEST_COLUMNS)
    if options.date_format:
        source.columns = with_numbers_as_dates(source.columns, options.date_format)
    used = choose_columns(source.columns, options, source.first_line)
    return Table(Sieve(source, used, formats_of(used, source.separator, options)))
