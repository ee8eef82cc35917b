"""Hard numerical cases, on which a textbook-correct routine loses digits."""

from collections.abc import Iterator
from dataclasses import replace

from ..case import Case, on_data

CELSIUS = (3.1, 7.7, 12.4, 15.9, 18.2, 23.6, 27.3, 31.8)


def hard_cases() -> Iterator[tuple[str, Case]]:
    ys = [10.3, 13.1, 15.8, 19.4, 22.2, 24.9, 28.1, 31.3]
    times = [[1_700_000_000.0 + 60 * i] for i in range(8)]
    yield "Unix times", on_data("least_squares", times, ys)
    apart = [[1e7 * (i + 1), float(i * i % 3)] for i in range(8)]
    yield "scales 1e7 apart", on_data("least_squares", apart, ys)
    powers = [[float(x**k) for k in range(1, 6)] for x in range(20, 28)]
    yield "powers up to x^5", on_data("least_squares", powers, ys)
    temperatures = [[c, c * 1.8 + 32] for c in CELSIUS]
    yield "dependent columns", on_data("least_squares", temperatures, ys)
    for operation in "cost", "gradient":
        yield "Unix times", replace(on_data(operation, times, ys), w=[0.05], b=-84_999_990.0)
    yield "Unix times", on_data("z_score", [[1_700_000_000 + i / 10] for i in range(8)])
    yield "a constant 0.1", on_data("z_score", [[0.1]] * 3)
    yield "a range of 3e-16", on_data("min_max", [[1e-16], [2e-16], [4e-16]])
