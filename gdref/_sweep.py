"""Decide whether the sequential update is unstable, for an α past the bound of SEQ-2. [SEQ-2]

A sweep multiplies the error by a matrix G, so each sweep's move is G times the one before. The
moves shrink to zero exactly when every eigenvalue is under 1 in size, apart from the eigenvalue 1
of a redundant column. So this follows the moves from an arbitrary start, in fixed point.
"""

from ._gram import Gram
from ._portable import FULL_PYTHON
from ._types import Any, Callable, Iterator, Optional
from .exact import Ratio, dot, symmetric

DECISIVE_BITS = 64  # moves that shrink by this many bits have settled, and ones that grow diverge
SQUARINGS = 96  # moves that do neither in 2⁹⁶ sweeps are on the boundary, which counts as unstable
SWEEP_GUARD_BITS = 24
FIRST_SWEEPS = 32  # single sweeps, which show strong growth with no matrix product
PRIME = 2**61 - 1  # for a pseudo-random start, which has some part along every eigenvector

# With many features, try floats first. They are far quicker, and decide all but close calls.
MANY_FEATURES = 32
FLOAT_SQUARINGS = 20  # few enough that the floats' rounding errors stay small
FLOAT_SETTLED = 2.0**-32  # a much smaller move would be lost in those errors


def sweep_grows(data: Gram, rate: Ratio) -> bool:
    """Whether the sweep for αH = rate·XᵀX has an eigenvalue of size 1 or more."""
    diagonal = [rate * data.dot(j, j) for j in range(data.y)]
    determinant = Ratio(1)  # of G, and so the product of its eigenvalues
    for entry in diagonal:
        determinant *= Ratio(1) - entry
    if abs(determinant.top) >= determinant.bottom:
        return True

    # Large entries can make even stable moves grow for a while, so allow for that.
    swell = 2 * max(diagonal).exponent()
    bits = SQUARINGS + DECISIVE_BITS + SWEEP_GUARD_BITS + 2 * swell
    scaled = symmetric(
        [[(rate * data.dot(i, j)).floor(bits) for j in range(i + 1)] for i in range(data.y)]
    )
    start = [(((j + 2) ** 99 % PRIME) << bits) // PRIME for j in range(data.y)]

    def fixed_dot(left: list[int], right: list[int]) -> int:
        return dot(left, right) >> bits

    move = [new - old for new, old in zip(swept(start, scaled, fixed_dot), start)]
    one = 1 << bits
    settled, grown = one >> DECISIVE_BITS, max(length_of(move), one) << (DECISIVE_BITS + swell)
    for _ in range(FIRST_SWEEPS):
        move = swept(move, scaled, fixed_dot)
        if length_of(move) >= grown:
            return True

    verdict = None
    if FULL_PYTHON and data.n >= MANY_FEATURES and grown < (one << (2 * DECISIVE_BITS)):
        in_floats = [[value / one for value in row] for row in scaled]
        moves = later_moves([value / one for value in move], in_floats, dot, 1.0, FLOAT_SQUARINGS)
        verdict = outcome(moves, FLOAT_SETTLED, grown / one)
    if verdict is None:
        verdict = outcome(later_moves(move, scaled, fixed_dot, one, SQUARINGS), settled, grown)
    return verdict is None or verdict


def outcome(moves: Iterator[list[Any]], settled: float, grown: float) -> Optional[bool]:
    """Whether the moves grow, or None if they neither grow nor settle."""
    for move in moves:
        if not settled < length_of(move) < grown:
            return not length_of(move) <= settled  # a NaN from overflow counts as growth
    return None


def length_of(move: list[Any]) -> Any:
    return sum(map(abs, move))


def swept(error: list[Any], scaled: list[list[Any]], times: Callable[[Any, Any], Any]) -> list[Any]:
    """G·error, where `times` is the dot product."""
    error = error.copy()
    for j, row in enumerate(scaled):
        error[j] -= times(row, error)
    return error


def later_moves(
    move: list[Any],
    scaled: list[list[Any]],
    times: Callable[[Any, Any], Any],
    one: Any,
    squarings: int,
) -> Iterator[list[Any]]:
    """Yield the move after more and more sweeps, by squaring G."""
    n = len(move)
    units = [[one if j == k else 0 * one for j in range(n)] for k in range(n)]
    columns = [swept(unit, scaled, times) for unit in units]
    for _ in range(squarings):
        rows = list(zip(*columns))
        for _ in range(n // 4 + 1):  # a quarter of a squaring's work, which may save several
            move = [times(row, move) for row in rows]
            yield move
        columns = [[times(row, column) for row in rows] for column in columns]
