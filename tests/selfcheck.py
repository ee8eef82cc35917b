"""Check a copy of gdref on this interpreter, bit for bit. It needs nothing else.

    python selfcheck.py [PACKAGE]       or:  import selfcheck; selfcheck.run("vendor.gdref")

Inputs are ints and quotients of ints, since interpreters do not all parse decimals alike.
"""

import sys
from math import frexp, ldexp

WIDE = ldexp(1, -30) + 1 > 1
BITS, TOP = (53, 1024) if WIDE else (24, 128)
INF = float("inf")

# A digest of each function's results, for 64-bit and for 32-bit floats.
DIGESTS = {
    "predict": (889222503, 139922599),
    "cost": (198155533, 574474700),
    "gradient": (356286963, 571605938),
    "simultaneous_step": (458504675, 59230296),
    "sequential_step": (315243503, 379653707),
    "descend": (654806144, 269825639),
    "minimize": (141757287, 209669623),
    "fit": (687817706, 791506204),
    "least_squares": (711691806, 852479261),
    "best_intercept": (472002509, 704929571),
    "max_learning_rate": (707571577, 303723380),
    "condition_number": (565554291, 221453892),
    "Moments": (476090198, 677756847),
    "z_score": (506534582, 510946001),
    "min_max": (308498267, 417951180),
    "mean_normalization": (308959795, 843174940),
}


def spelled(value):
    """Text that has every bit of every float, the sign of zero included."""
    if isinstance(value, (list, tuple)):
        return "[" + " ".join(spelled(item) for item in value) + "]"
    if not isinstance(value, float) or value in (0, INF, -INF):
        return str(value)
    fraction, exponent = frexp(value)
    return f"{int(ldexp(fraction, BITS))}p{exponent - BITS}"


def digest(text):
    total = 0
    for byte in text.encode():
        total = (total * 257 + byte) % 1000000007
    return total


def raised(error, function, *arguments):
    try:
        function(*arguments)
    except error as caught:
        return caught
    raise AssertionError("no error was raised")


def known_answers(gdref):
    """Hard cases, each beside the answer that follows from the rounding rule."""
    ulp, tiny = ldexp(1, 1 - BITS), ldexp(1, 3 - TOP - BITS)
    largest = ldexp(2 - ulp, TOP - 1)

    def total(*terms):
        return gdref.predict([terms], [1] * len(terms), 0)[0]

    yield "a tie goes down to even", total(1, ulp / 2), 1.0
    yield "a tie goes up to even", total(1 + ulp, ulp / 2), 1 + 2 * ulp
    yield "just past a tie", total(1, ulp / 2, tiny), 1 + ulp
    yield "just short of a tie", total(1 + ulp, ulp / 2, -tiny), 1 + ulp
    yield "cancellation", total(largest, tiny, -largest), tiny
    yield "a tie overflows", total(largest, ldexp(ulp, TOP - 2)), INF
    yield "just short of overflow", total(-largest, -ldexp(ulp, TOP - 2), 1), -largest
    halves = gdref.predict([tiny, -tiny, 3 * tiny, 5 * tiny], [1 / 2], 0)
    yield "subnormal ties", halves, [0.0, 0.0, 2 * tiny, 2 * tiny]
    yield "a long int", total((1 << 99) + (1 << 99 - BITS) + 1), ldexp(1 + ulp, 99)
    yield "huge ints", gdref.least_squares([10**399, 0], [10**400, 0]).w, [10.0]
    tie = (1 << BITS) + 1
    xs = [[1, 0, 3], [2, 5, 9], [4, 1, 21], [7, 2, 6], [9, 9, 0]]
    line = gdref.least_squares(xs, [tie * a + c // 3 for a, _, c in xs])
    yield (
        "a tie and zeros in the closed form",
        [line.w, line.b],
        [[ldexp(1, BITS), 0.0, 1 / 3], 0.0],
    )
    yield "a tie in a square root", gdref.z_score([-tie, tie]).spreads, [ldexp(1, BITS)]
    celsius = [k / 10 for k in (31, 77, 124, 159, 236)]
    rows = [[c, c * (9 / 5) + 32] for c in celsius]
    yield "dependent columns", gdref.fit(rows, celsius).dependent, [1]

    # Readings a minute apart in 32-bit floats, or their like in 64: no intercept holds this line.
    start = 1700000000 << BITS - 24
    times, readings = [start + 60 * i for i in range(100)], [20 + 3 * i for i in range(100)]
    lost = raised(gdref.PrecisionLost, gdref.fit, times, readings)
    yield "the slope against Unix time", [lost.result.w, lost.offset], [[1 / 20], start + 2970]
    line = gdref.fit([t - lost.offset for t in times], readings)
    yield "the line without the offset", [line.w, line.b], [[1 / 20], 337 / 2]
    refusal = raised(gdref.InvalidInput, gdref.fit, [1, INF, 3], [1, 2, 4])
    yield "InvalidInput", isinstance(refusal, gdref.GdrefError), True


def results(gdref):
    """Every public function, on irregular numbers."""
    xs = [[(i * 37 % 101) / 7, (i * i % 53 - 20) / 9, i % 4] for i in range(23)]
    ys = [(i * 59 % 103) / 11 for i in range(23)]
    w, b, alpha = [1 / 3, -2 / 7, 5 / 9], -1 / 13, 1 / 99
    moments = gdref.Moments()
    for x, y in zip(xs[:9], ys):
        moments.add(x, y)

    yield "predict", gdref.predict(xs, w, b)
    yield (
        "cost",
        [gdref.cost(xs, ys, w, b, convention=c) for c in ("half_mse", "mse", "half_sse", "sse")],
    )
    yield "gradient", gdref.gradient(xs, ys, w, b)
    yield "simultaneous_step", gdref.simultaneous_step(xs, ys, w, b, alpha)
    yield "sequential_step", gdref.sequential_step(xs, ys, w, b, alpha)
    runs = [
        (alpha, "simultaneous"),
        (9, "simultaneous"),
        (alpha, "sequential"),
        (1 / 9, "sequential"),
    ]
    yield "descend", [gdref.descend(xs, ys, alpha=a, steps=150, update=u) for a, u in runs]
    yield "minimize", gdref.minimize(lambda p: [p[0] * p[0] - 2], [3], alpha=alpha, steps=99)
    yield "fit", gdref.fit(xs, ys)
    yield "least_squares", [gdref.least_squares(xs, ys, intercept=flag) for flag in (True, False)]
    yield "best_intercept", gdref.best_intercept(xs, ys, w)
    yield "max_learning_rate", gdref.max_learning_rate(xs)
    yield "condition_number", gdref.condition_number(xs)
    yield "Moments", gdref.least_squares(gdref.Moments(xs[9:], ys[9:]) + moments)
    for name in "z_score", "min_max", "mean_normalization":
        s = getattr(gdref, name)(xs)
        yield (
            name,
            [s.centers, s.spreads, s.transform(xs), s.inverse_transform(xs), s.unscale(w, b)],
        )


def run(package="gdref"):
    __import__(package)
    gdref = sys.modules[package]
    checks = [(name, spelled(a), spelled(a) == spelled(b)) for name, a, b in known_answers(gdref)]
    for name, value in results(gdref):
        found = digest(spelled(value))
        checks.append((name, f"digest {found}", found == DIGESTS[name][0 if WIDE else 1]))
    failures = [f"{name}: {text}" for name, text, ok in checks if not ok]
    if failures:
        raise AssertionError("\n".join(failures))
    print(f"{len(checks)} checks passed with {BITS}-bit significands on {sys.implementation.name}")


if __name__ == "__main__":
    run(*sys.argv[1:])
