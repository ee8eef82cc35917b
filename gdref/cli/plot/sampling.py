"""Take a fair sample of the rows to draw, from batches of columns."""

import heapq
import random
from collections.abc import Sequence

from ...exact import Ratio, Vector

MAX_DOTS = 1000


class RowSample:
    """Each row draws a lot, and the highest stay. A fixed stride would alias periodic data."""

    def __init__(self) -> None:
        self.lots = random.Random(0)  # seeded, so that a table always gives the same picture
        self.kept: list[tuple[float, list[float]]] = []  # a heap, with the lowest lot first

    def offer(self, columns: Sequence[Vector]) -> None:
        for i in range(len(columns[0])):
            lot, is_full = self.lots.random(), len(self.kept) == MAX_DOTS
            if is_full and lot <= self.kept[0][0]:
                continue
            if is_full:
                heapq.heappop(self.kept)
            heapq.heappush(self.kept, (lot, [Ratio(x.tops[i], x.bottom).round() for x in columns]))

    def rows(self) -> list[list[float]]:
        return [row for _, row in self.kept]
