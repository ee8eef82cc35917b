"""Exact numbers and vectors, made of ints. Every float is an integer over a power of two."""

from math import frexp, ldexp, trunc

from ._portable import (
    BITS,
    FULL_PYTHON,
    bit_length,
    dot as dot,
    float_ratio,
    gcd,
    isqrt,
    nearest_each,
)
from ._types import Ints, Iterable, Matrix, Sequence, Union
from .errors import InvalidInput

MAX_NUMBER_BITS = 32768  # far more than any measurement has, and still quick to multiply
MAX_DENOMINATOR_BITS = 131072  # not counting powers of two, whose lcm is simply the largest


class Ratio:
    """The exact number top / bottom, with bottom > 0. MicroPython has no `Fraction`.

    Do not rename this class or its two attributes: pickled scalers refer to them.
    """

    def __init__(self, top: int, bottom: int = 1) -> None:
        self.top = top
        self.bottom = bottom

    def __repr__(self) -> str:
        return f"Ratio({self.top}, {self.bottom})"

    def __add__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: "Ratio") -> "Ratio":
        # Written out, as going through + and * is too deep for a thread's stack on rp2.
        return Ratio(self.top * other.bottom - other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Union["Ratio", int]) -> "Ratio":
        if isinstance(other, int):
            return Ratio(self.top * other, self.bottom)
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    __rmul__ = __mul__

    def __truediv__(self, other: Union["Ratio", int]) -> "Ratio":
        """The divisor must be above 0."""
        if isinstance(other, int):
            return Ratio(self.top, self.bottom * other)
        return Ratio(self.top * other.bottom, self.bottom * other.top)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and not self - other

    def __lt__(self, other: "Ratio") -> bool:
        return self.top * other.bottom < other.top * self.bottom

    def __gt__(self, other: "Ratio") -> bool:
        return other < self

    def __le__(self, other: "Ratio") -> bool:
        return not other < self

    def __bool__(self) -> bool:
        return self.top != 0

    def floor(self, bits: int = 0) -> int:
        """The number in fixed point: ⌊self · 2^bits⌋. The bits may be negative."""
        return (self.top << bits if bits >= 0 else self.top >> -bits) // self.bottom

    def exponent(self) -> int:
        """The e for which 2^(e − 1) ≤ self < 2^e, for a number above 0."""
        guess = bit_length(self.top) - bit_length(self.bottom)
        return guess + 1 if self.floor(-guess) else guess

    def round(self) -> float:
        """The nearest float: the one rounding."""
        return nearest_each([self.top], self.bottom)[0]

    def sqrt(self) -> "Ratio":
        """The square root, with twice a float's bits. It rounds as the exact root does."""
        leading_zeros = max(bit_length(self.bottom) - bit_length(self.top), 0)
        unit = 1 << (2 * BITS + leading_zeros)
        square = self * unit**2
        root = isqrt(square.floor())
        # An odd last bit marks an inexact root, so that rounding never takes it for a tie.
        last_bit = 1 if square > Ratio(root**2) else 0
        return Ratio(2 * root + last_bit, 2 * unit)


class Vector:
    """Exact numbers, as a list of ints over one denominator."""

    def __init__(self, tops: list[int], bottom: int = 1) -> None:
        self.tops = tops
        self.bottom = bottom

    def __len__(self) -> int:
        return len(self.tops)

    def __add__(self, other: Union["Vector", Ratio]) -> "Vector":
        """Entry by entry. A lone number is added to each."""
        if isinstance(other, Ratio):
            other = Vector([other.top] * len(self), other.bottom)
        bottom = lcm((self.bottom, other.bottom))
        return Vector([a + b for a, b in zip(self.over(bottom), other.over(bottom))], bottom)

    def __sub__(self, other: Union["Vector", Ratio]) -> "Vector":
        return self + other * Ratio(-1)

    def __mul__(self, factor: Ratio) -> "Vector":
        return Vector(scaled(self.tops, factor.top), self.bottom * factor.bottom)

    def __truediv__(self, divisor: Ratio) -> "Vector":
        return self * (Ratio(1) / divisor)

    def over(self, bottom: int) -> list[int]:
        """The numerators that these numbers have over `bottom`, a multiple of their denominator."""
        return scaled(self.tops, bottom // self.bottom)

    def dot(self, other: "Vector") -> Ratio:
        return Ratio(dot(self.tops, other.tops), self.bottom * other.bottom)

    def min(self) -> Ratio:
        return Ratio(min(self.tops), self.bottom)

    def max(self) -> Ratio:
        return Ratio(max(self.tops), self.bottom)

    def mean(self) -> Ratio:
        return Ratio(sum(self.tops), self.bottom * len(self))

    def round(self) -> list[float]:
        return nearest_each(self.tops, self.bottom)


def scaled(values: list[int], factor: int) -> list[int]:
    return values if factor == 1 else [value * factor for value in values]


def quadratic_form(matrix: Iterable[Ints], v: Ints) -> int:
    """vᵀ·M·v, over as many rows and columns of M as v has entries."""
    return sum(v_j * dot(row, v) for v_j, row in zip(v, matrix) if v_j)


def symmetric(triangle: Matrix) -> Matrix:
    """The whole matrix, from its entries up to the diagonal."""
    return [row + [below[i] for below in triangle[i + 1 :]] for i, row in enumerate(triangle)]


def lcm(values: Iterable[int]) -> int:
    multiple = 1
    for value in values:
        if value % multiple == 0:
            multiple = value
        elif multiple % value != 0:
            multiple *= value // gcd(multiple, value)
            power_of_two = multiple & -multiple
            if (multiple >> MAX_DENOMINATOR_BITS) > power_of_two:
                raise InvalidInput(f"a common denominator has over {MAX_DENOMINATOR_BITS} bits")
    return multiple


def from_float(value: float) -> Ratio:
    return Ratio(*float_ratio(value))


def from_ratios(values: Sequence[Ratio]) -> Vector:
    bottom = lcm({value.bottom for value in values})
    return Vector([value.top * (bottom // value.bottom) for value in values], bottom)


def from_floats(values: Sequence[float]) -> Vector:
    """Finite floats, exactly."""
    if FULL_PYTHON:  # with a board's 22-bit floats, even this product may gain stray low bits
        smallest = min(map(abs, values)) or min(filter(None, map(abs, values)), default=1.0)
        shift = max(BITS - frexp(smallest)[1], 0)
        try:
            # Scaling by a power of two is exact, and this one makes every float whole.
            scale = ldexp(1, shift)
            return Vector([trunc(value * scale) for value in values], 1 << shift)
        except OverflowError:
            pass
    pairs = list(map(float_ratio, values))
    common = max([bottom for _, bottom in pairs])  # they are all powers of two
    return Vector([top * (common // bottom) for top, bottom in pairs], common)
