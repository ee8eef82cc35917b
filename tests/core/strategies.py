import math
from decimal import Decimal

from hypothesis import strategies as st

CONVENTIONS = st.sampled_from(["half_mse", "mse", "half_sse", "sse"])
UPDATES = st.sampled_from(["simultaneous", "sequential"])
SMALL = st.integers(-9, 9)
MODEST = st.integers(-1000, 1000).map(lambda k: k / 100)
# Few bits at a handful of places make exact ties, overflows and subnormals common.
SPARSE = st.builds(
    math.ldexp, st.integers(-3, 3), st.sampled_from([-1074, -54, -53, -1, 0, 1, 53, 1022])
)
FLOATS = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    SPARSE,
    MODEST,
    st.sampled_from([1e300, -1e-300]),
)
NUMBERS = st.one_of(
    FLOATS,
    st.integers(-(2**70), 2**70),
    st.fractions(max_denominator=1000),
    st.builds(
        lambda digits, power: Decimal(digits).scaleb(power),
        st.integers(-(10**20), 10**20),
        st.integers(-30, 9),
    ),
)


def vectors(values, size):
    return st.lists(values, min_size=size, max_size=size)


@st.composite
def tables(draw, *kinds, rows=(1, 6), features=(1, 3)):
    """xs and ys, all drawn from one of the kinds of number."""
    values = draw(st.sampled_from(kinds))
    m, n = draw(st.integers(*rows)), draw(st.integers(*features))
    return draw(vectors(vectors(values, n), m)), draw(vectors(values, m))


@st.composite
def problems(draw, *kinds, **shape):
    """xs, ys, w and b."""
    values = draw(st.sampled_from(kinds))
    xs, ys = draw(tables(values, **shape))
    return xs, ys, draw(vectors(values, len(xs[0]))), draw(values)
