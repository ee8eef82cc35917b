"""The extreme eigenvalues of a matrix of moments, in ints so that every interpreter agrees."""

from .exact import Ratio, diagonal, dot
from .portable import isqrt


def extremes(rows: list[list[int]], bits: int = 88) -> list[Ratio]:
    """λmin and λmax of a positive semi-definite matrix, to about n²/2^bits of its trace.

    Columns past the last row's number are ignored. λmin is never given as 0.
    """
    n = len(rows)
    trace = sum(diagonal(rows))
    rows = [[(value << bits) // trace for value in row[:n]] for row in rows]

    # Householder's reflections leave a tridiagonal matrix with the same eigenvalues.
    bands, square = [], 0
    while sum(diagonal(rows)) > n * n:
        entry, *v = rows.pop(0)
        bands.append((entry, square))
        square = dot(v, v)
        for row in rows:
            del row[0]
        if square:
            v[0] += isqrt(square) * (1 if v[0] > 0 else -1)
            length = dot(v, v)
            p = [(dot(row, v) << bits + 1) // length for row in rows]
            along = dot(p, v)
            q = [p_i - along * v_i // length for p_i, v_i in zip(p, v)]
            for row, v_i, q_i in zip(rows, v, q):
                row[:] = [x - (v_i * q_j + q_i * v_j >> bits) for x, v_j, q_j in zip(row, v, q)]
    bands += [(0, 0)] * len(rows)  # the rank is used up, as with more features than rows

    # Bisect: there are as many negative pivots as eigenvalues below the guess.
    found = []
    for rank in 0, n - 1:
        low, step = 0, 1 << bits
        while step:
            pivot, below = 1, 0
            for entry, square in bands:
                pivot = entry - low - step - square // pivot or 1
                below += pivot < 0
            low += step * (below <= rank)
            step >>= 1
        found.append(Ratio((low or 1) * trace, 1 << bits))
    return found


def grows(rows: list[list[int]], x: Ratio) -> bool:
    """Whether a sequential sweep with alpha·H = x·rows has an eigenvalue of size 1 or more."""
    x *= Ratio(1000000001, 1000000000)  # so that a size of exactly 1 grows too
    sweep = []
    for k in range(len(rows)):
        error = [0] * len(rows)
        error[k] = 1 << 90
        for j in range(len(rows)):
            error[j] -= (x * dot(rows[j], error)).floor()
        sweep.append(error)
    for _ in range(40):  # each squaring doubles the number of sweeps
        sweep = [[dot(row, column) >> 90 for column in zip(*sweep)] for row in sweep]
        if sum(map(dot, sweep, sweep)) >> 300:
            return True
    return False
