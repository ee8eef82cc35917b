"""`--predict`: apply the fitted line to the rows of another table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TextIO

from .._columns import Column as Values
from ..errors import InvalidInput
from ..hypothesis import predict
from .measures import is_finite
from .sampling import exact_rows
from .table.options import Refusal
from .table.reader import Table, table_to_predict
from .table.source import UNREADABLE

MOST_FEATURES_SHOWN = 4  # beside each prediction: more would not fit a terminal
SHARED_OPTIONS = ("--drop-missing", "--decimal", "--date-format", "--comments")


@dataclass(frozen=True)
class Queries:
    """The rows to predict. They are read before the fit, so that a bad one is refused early."""

    table: Table
    shown: list[str]  # the names of the features that are printed with the predictions
    cells: dict[int, list[str]]  # of those, by line
    batches: list[list[Values]]

    def answers(self, point: list[float]) -> dict[int, float | None]:
        """By line, in order. A row that was dropped has None, so that the rest stay in place."""
        answers: dict[int, float | None] = dict.fromkeys(self.cells)
        if is_finite(point):
            *w, b = point
            found = (y for columns in self.batches for y in predict(exact_rows(columns), w, b))
            answers.update(zip(self.cells, found))
        answers.update(dict.fromkeys(self.table.skipped.lines.get(UNREADABLE, ())))
        return dict(sorted(answers.items()))


def read_queries(file: TextIO, fitted: Table) -> Queries:
    cells, batches = {}, []
    try:
        table = table_to_predict(file, fitted)
        shown = table.used if len(table.used) <= MOST_FEATURES_SHOWN else []
        for rows, columns in table:
            batches.append(columns)
            for line, row in rows:
                cells[line] = [column.cells_in([row])[0].strip() for column in shown]
    except InvalidInput as error:
        refusal = Refusal.of(error, "--predict")
        # The other options describe the fitted table alone.
        remedies = {o: when for o, when in refusal.remedies.items() if o.startswith(SHARED_OPTIONS)}
        raise Refusal(refusal.problem, remedies) from None
    return Queries(table=table, shown=[c.name for c in shown], cells=cells, batches=batches)
