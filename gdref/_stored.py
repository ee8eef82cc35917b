"""The state in a pickled `Moments`. docs/arithmetic.md describes the formats."""

from ._batches import BatchingTally
from ._labels import names_of
from ._portable import isqrt
from ._totals import NO_ROWS, NOISE_BITS, Totals
from ._types import Any
from .errors import InvalidInput

FORMAT_1_NOISE_BITS = 94


class Stored:
    """The part of `Moments` that pickles."""

    _tally: BatchingTally

    def __getstate__(self) -> dict[str, Any]:
        totals = self._tally.totals()
        sums = totals.m, totals.bottoms, totals.sums, totals.noise
        return {"format 2": sums, "names": names_of(self), "in doubt": totals.in_doubt}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._tally = BatchingTally(totals_in(state))
        self._column_names = state.get("names", ())


def totals_in(state: dict[str, Any]) -> Totals:
    if "format 2" in state:
        m, bottoms, sums, noise = state["format 2"]
        return Totals(m, bottoms, sums, noise, in_doubt=state.get("in doubt", False))
    if "_totals" in state:
        return from_format_1(*state["_totals"])
    raise InvalidInput("these moments were stored by a later release of gdref")


def from_format_1(m: int, n: int, values: list[int], squared_bottom: int) -> Totals:
    if not m:
        return NO_ROWS
    size = n + 2
    sums = [values[i * size : i * size + i + 1] for i in range(size)]
    # Format 1 had larger units of noise. For y it stored τ = 32ε, which cancels the change of unit.
    noise = [value << (NOISE_BITS - FORMAT_1_NOISE_BITS) for value in values[-size:-1]]
    noise.append(values[-1])
    return Totals(m, [isqrt(squared_bottom)] * size, sums, noise)
