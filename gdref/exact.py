"""Exact numbers and vectors. A float is an integer over a power of two, so ints hold it all."""

from math import frexp, ldexp, trunc

from .errors import InvalidInput
from .portable import BITS, bit_length, divide, float_ratio, gcd, isqrt, mul, quotients

if False:  # for type checkers only
    from collections.abc import Callable, Iterable, Sequence


class Ratio:
    """The exact number top / bottom, with bottom > 0. MicroPython has no `Fraction`."""

    def __init__(self, top: int, bottom: int = 1) -> None:
        self.top = top
        self.bottom = bottom

    def __add__(self, x: "Ratio") -> "Ratio":
        return Ratio(self.top * x.bottom + x.top * self.bottom, self.bottom * x.bottom)

    def __sub__(self, x: "Ratio") -> "Ratio":
        return self + x * -1

    def __mul__(self, x: "Ratio | int") -> "Ratio":
        if isinstance(x, int):
            x = Ratio(x)
        return Ratio(self.top * x.top, self.bottom * x.bottom)

    def __truediv__(self, x: "Ratio") -> "Ratio":
        return self * Ratio(x.bottom, x.top)

    def __gt__(self, x: "Ratio") -> bool:
        return (self - x).top > 0

    def __bool__(self) -> bool:
        return self.top != 0

    def floor(self) -> int:
        return self.top // self.bottom

    def round(self) -> float:
        return quotients([self.top], self.bottom)[0]

    def sqrt(self) -> "Ratio":
        """The square root to twice a float's bits. It rounds as the exact root does."""
        unit = 1 << 2 * BITS + max(bit_length(self.bottom) - bit_length(self.top), 0)
        square = self * unit**2
        root = isqrt(square.floor())
        # An odd last bit marks an inexact root, so that it cannot pass for a tie.
        return Ratio(2 * root + (square > Ratio(root**2)), 2 * unit)


class Vector:
    """Exact numbers as a list of ints over one denominator."""

    noise: "int | list[int]" = 0  # how coarsely the caller's numbers were rounded: all, or each

    def __init__(self, tops: list[int], bottom: int = 1) -> None:
        self.tops = tops
        self.bottom = bottom

    def __len__(self) -> int:
        return len(self.tops)

    def __add__(self, x: "Vector | Ratio") -> "Vector":
        bottom = lcm((self.bottom, x.bottom))
        more = x.over(bottom) if isinstance(x, Vector) else [(x * bottom).floor()] * len(self)
        return Vector([a + b for a, b in zip(self.over(bottom), more)], bottom)

    def __sub__(self, x: "Vector | Ratio") -> "Vector":
        return self + x * Ratio(-1)

    def __mul__(self, x: Ratio) -> "Vector":
        return Vector(self.over(self.bottom * x.top), self.bottom * x.bottom)

    def over(self, bottom: int) -> list[int]:
        """The numerators over a multiple of the denominator."""
        factor = bottom // self.bottom
        return self.tops if factor == 1 else [top * factor for top in self.tops]

    def dot(self, x: "Vector") -> Ratio:
        return Ratio(dot(self.tops, x.tops), self.bottom * x.bottom)

    def sum(self) -> Ratio:
        return Ratio(sum(self.tops), self.bottom)

    def mean(self) -> Ratio:
        return self.sum() / Ratio(len(self))

    def round(self) -> list[float]:
        return quotients(self.tops, self.bottom)


def dot(x: "Iterable[int]", y: "Iterable[int]") -> int:
    """Σ xᵢyᵢ, as far as the shorter one goes."""
    return sum(map(mul, x, y))


def diagonal(rows: list[list[int]]) -> list[int]:
    return [row[j] for j, row in enumerate(rows)]


def lcm(values: "Iterable[int]") -> int:
    multiple = 1
    for value in set(values):
        multiple *= value // gcd(multiple, value)
        if multiple >> 131072 > multiple & -multiple:  # powers of two cannot pile up
            raise InvalidInput("a common denominator is past 131072 bits")
    return multiple


def vector(values: "Sequence[Ratio]") -> Vector:
    bottom = lcm([x.bottom for x in values])
    return Vector([x.top * (bottom // x.bottom) for x in values], bottom)


def floats(values: "Sequence[float]") -> Vector:
    """Finite floats, exactly."""
    smallest = min(filter(None, map(abs, values)), default=1.0)
    shift = max(BITS - frexp(smallest)[1], 0)
    try:
        # Scaling by a power of two is exact, and this one makes every float whole.
        scale = ldexp(1, shift)
        tops = [trunc(x * scale) for x in values]
    except (OverflowError, ValueError):
        tops = [(top << shift) // bottom for top, bottom in map(float_ratio, values)]
    return Vector(tops, 1 << shift)


def weighted_sum(w: list[Ratio], x: list[Vector]) -> Vector:
    """Σ wⱼ · xⱼ"""
    factors = vector([w_j / Ratio(x_j.bottom) for w_j, x_j in zip(w, x)])
    tops = [0] * len(x[0])
    for factor, x_j in zip(factors.tops, x):
        tops = [top + factor * value for top, value in zip(tops, x_j.tops)]
    return Vector(tops, factors.bottom)


def products(x: list[Vector], bottom: int) -> list[int]:
    """The dot product of every pair of vectors over `bottom`, as a square matrix in one list."""
    n = len(x)
    sums = [0] * n**2
    # Several entries of a row are packed into one int, so that one multiplication gives many
    # products. The widest vectors go first, so each slot need only hold its own square.
    # With few vectors that does not pay, and each has a slot to itself, wider than any product.
    size = 24 if n > 4 else 1
    slots = [
        (bit_length(max(map(abs, x[j].tops)) ** 2 * len(x[j])) if size > 1 else 1 << 29, j)
        for j in range(n)
    ]
    slots.sort(reverse=True)
    while slots:
        rows = x[slots[0][1]].tops
        for k, (bits, i) in enumerate(slots):
            if 0 < k < size:
                rows = [(row << bits + 1) + top for row, top in zip(rows, x[i].tops)]
            total = dot(rows, x[i].tops)
            for bits, j in slots[:size][k::-1]:
                rest = (total >> bits) + 1 >> 1
                top = total - (rest << bits + 1)
                sums[i * n + j] = sums[j * n + i] = top * (bottom // x[i].bottom // x[j].bottom)
                total = rest
        del slots[:size]
    return sums


def affine(rows: list[list[int]], x: Ratio) -> "Callable[[list[float]], list[float]]":
    """The function from a point to x · row·[*point, −1] for each row, rounded once.

    It is all the work of a descent step, hence the plain loops. It may raise OverflowError.
    """
    whole = ldexp(1, BITS)
    shift = 0  # points are taken over 2^(BITS + shift), and a smaller parameter raises it
    table = [((Vector(row) * x).tops, -row[-1] * x.top << BITS) for row in rows]
    bottom = x.bottom << BITS

    def apply(values: list[float]) -> list[float]:
        nonlocal shift, table, bottom
        tops = []
        for value in values:
            fraction, place = frexp(value)
            if place + shift < 0:
                more = 8 - place - shift
                table = [(row, constant << more) for row, constant in table]
                shift += more
                bottom <<= more
                return apply(values)
            tops.append(trunc(fraction * whole) << place + shift)
        results = []
        for row, constant in table:
            results.append(divide(sum(map(mul, row, tops), constant), bottom))
        return results

    return apply
