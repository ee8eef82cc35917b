"""Check a copy of gdref on this interpreter, bit for bit. It needs nothing else.

    python selfcheck.py [NAME ...]      or:  import selfcheck; selfcheck.run("vendor.gdref")

Inputs are made from ints, since interpreters do not all parse decimals or divide floats alike.
"""

import sys
from math import frexp, ldexp

INF = float("inf")
BITS = next(bits for bits in range(1, 99) if 1 + ldexp(1, -bits) == 1)
TOP = 128 if ldexp(1, 127) * 2 == INF else 1024  # 2 to this power overflows
HAS_SUBNORMALS = ldexp(1, 2 - TOP) / 2 > 0

# A digest of each function's results, for floats of these many bits. A step ends in the
# interpreter's own arithmetic, and boards with 22 bits round that in more than one way. So there,
# `step_answers` alone checks the steps.
WIDTHS = 53, 24, 22
DIGESTS = {
    "predict": (422794359, 665102400, 713284304),
    "cost": (852052589, 505274880, 955533789),
    "gradient": (13027068, 391447216, 952322135),
    "simultaneous_step": (893464746, 148583978, None),
    "sequential_step": (118505711, 702758782, None),
    "descend": (405496265, 580095415, None),
    "minimize": (626162835, 815539669, None),
    "fit": (397924158, 803559506, 918536064),
    "least_squares": (620264240, 118184060, 699672301),
    "best_intercept": (392550320, 600438940, 105617172),
    "max_learning_rate": (309701707, 613133282, 824223569),
    "condition_number": (4403621, 190153590, 726013125),
    "Moments": (376236378, 262457468, 76986046),
    "z_score": (282749897, 219501893, 196092722),
    "min_max": (663306848, 608539461, 218972345),
    "mean_normalization": (239926264, 423616813, 63957034),
}


def quotient(top, bottom):
    """A float just under top / bottom in size, with all its bits in use."""
    shift = 0
    while top and (abs(top) << shift) // bottom < 1 << (BITS - 1):
        shift += 1
    size = ldexp((abs(top) << shift) // bottom, -shift)
    return -size if top < 0 else size


def digest(value, total=0):
    """A hash of every bit of every float, the sign of zero included."""
    if isinstance(value, (list, tuple)):
        for item in value:
            total = digest(item, total)
        text = "]"
    elif isinstance(value, float) and value not in (0, INF, -INF):
        fraction, exponent = frexp(value)
        text = f"{int(ldexp(fraction, BITS))}p{exponent} "
    else:
        text = f"{value} "
    for byte in text.encode():
        total = (total * 257 + byte) % 1000000007
    return total


def is_all_zero(value):
    return all(map(is_all_zero, value)) if isinstance(value, (list, tuple)) else value == 0


def raised(error, function, *arguments):
    try:
        function(*arguments)
    except error as caught:
        return caught
    raise AssertionError("no error was raised")


def rounding_answers(gdref):
    """Hard sums and quotients, each beside the answer that follows from the rounding rule."""
    ulp = ldexp(1, 1 - BITS)
    tiny = ldexp(ulp if HAS_SUBNORMALS else 1, 2 - TOP)
    largest = ldexp((1 << BITS) - 1, TOP - BITS)

    def total(*terms):
        return gdref.predict([terms], [1] * len(terms), 0)[0]

    def after_one(ulps):
        return ldexp((1 << (BITS - 1)) + ulps, 1 - BITS)

    half = ldexp(1, -BITS)
    yield "a tie goes down to even", total(1, half), 1.0
    yield "a tie goes up to even", total(after_one(1), half), after_one(2)
    yield "just past a tie", total(1, half, tiny), after_one(1)
    yield "just short of a tie", total(after_one(1), half, -tiny), after_one(1)
    yield "cancellation", total(largest, tiny, -largest), tiny
    yield "a tie overflows", total(largest, ldexp(ulp, TOP - 2)), INF
    yield "just short of overflow", total(-largest, -ldexp(ulp, TOP - 2), 1), -largest
    quarters = [gdref.best_intercept([0] * 4, [tiny * k, 0, 0, 0], [0]) for k in (2, -2, 3, -3, 6)]
    last = 2 * tiny if HAS_SUBNORMALS else ldexp(3, 1 - TOP)
    yield "underflow", quarters, [0.0, 0.0, tiny, -tiny, last]
    long = (1 << 99) + (1 << (99 - BITS)) + 1
    yield "a long int", total(long), ldexp(after_one(1), 99)
    tie, bottom = (1 << BITS) + 1, 3**20
    slopes = [gdref.least_squares([0, bottom], [0, tie * bottom + k]).w for k in (-1, 0, 1)]
    down, up = [ldexp(1, BITS)], [ldexp(after_one(1), BITS)]
    yield "a quotient near a tie", slopes, [down, down, up]
    yield "a tie in a square root", gdref.z_score([-tie, tie]).spreads, down


def line_answers(gdref):
    """Lines that are known exactly."""
    tie = (1 << BITS) + 1
    xs = [[1, 0, 3], [2, 5, 9], [4, 1, 21], [7, 2, 6], [9, 9, 0]]
    third = gdref.best_intercept([0, 0, 0], [1, 0, 0], [0])
    for solve in gdref.least_squares, gdref.fit:
        yield "huge ints", solve([10**399, 0], [10**400, 0]).w, [10.0]
        line = solve(xs, [tie * a + c // 3 for a, _, c in xs])
        yield "a tie and zeros in a line", [line.w, line.b], [[ldexp(1, BITS), 0.0, third], 0.0]
    celsius = [quotient(k, 10) for k in (31, 77, 124, 159, 236)]
    rows = [[c, c * quotient(9, 5) + 32] for c in celsius]
    yield "dependent columns", gdref.fit(rows, celsius).dependent, [1]

    # No float intercept is accurate enough here. In 32 bits, these are readings a minute apart.
    start = 425000000 << (BITS - 22)
    times, readings = [start + 60 * i for i in range(20)], [20 + 15 * i for i in range(20)]
    lost = raised(gdref.PrecisionLost, gdref.fit, times, readings)
    yield "the slope against Unix time", [lost.result.w, lost.offset], [[1 / 4], start + 570]
    line = gdref.fit([t - lost.offset for t in times], readings)
    yield "the line without the offset", [line.w, line.b], [[1 / 4], 325 / 2]
    refusal = raised(gdref.InvalidInput, gdref.fit, [1, INF, 3], [1, 2, 4])
    yield "InvalidInput", isinstance(refusal, gdref.GdrefError), True


def moments_answers(gdref):
    """A text from a desktop, which must come through removals unchanged."""
    text = "gdref-moments 1 1:0:5 1:0:3:2 2:1:11:9:41 8b74033d0cbc9bd"
    moments = gdref.Moments.from_text(text)
    for x in ldexp(1, 60), ldexp(1, -120):
        moments.add(x, x)
        moments.remove(x, x)
    yield "a text, after outliers have come and gone", moments.to_text(), text
    yield "the line of a text", gdref.least_squares(moments).w, [7 / 2]
    raised(gdref.InvalidInput, moments.remove, 9, 4)
    yield "a refused removal", moments.to_text(), text


def problem():
    """Irregular numbers: xs, ys, w, b and alpha."""
    xs = [[quotient(i * 37 % 101, 7), quotient(i * i % 53 - 20, 9), i % 4] for i in range(13)]
    ys = [quotient(i * 59 % 103, 11) for i in range(13)]
    w = [quotient(1, 3), quotient(-2, 7), quotient(5, 9)]
    return xs, ys, w, quotient(-1, 13), quotient(1, 99)


def step_answers(gdref):
    """Steps, beside the same steps made from `gradient` in this interpreter's own floats."""
    # A short run comes first, as it loads a module, and long runs leave a board's heap in pieces.
    sweep = gdref.descend([1, 2], [3, 5], alpha=3, steps=1, update="sequential")
    yield "a sweep past its limit", sweep.status, "diverged"
    xs, ys, w, b, alpha = problem()

    def slopes(theta):
        dw, db = gdref.gradient(xs, ys, theta[:-1], theta[-1])
        return dw + [db]

    for update in "simultaneous", "sequential":
        theta = w + [b]
        for steps in 1, 2, 3:
            old = list(theta)
            for j in range(len(theta)):
                theta[j] -= alpha * slopes(theta if update == "sequential" else old)[j]
            if steps == 1:
                lone_w, lone_b = getattr(gdref, update + "_step")(xs, ys, w, b, alpha)
                yield f"one {update} step", lone_w + [lone_b], theta
        run = gdref.descend(xs, ys, w=w, b=b, alpha=alpha, steps=3, update=update)
        yield f"three {update} steps", run.w + [run.b], theta
        if update == "simultaneous":
            yield "any cost", gdref.minimize(slopes, w + [b], alpha=alpha, steps=3).point, theta


def results(gdref):
    """Every public function."""
    xs, ys, w, b, alpha = problem()
    conventions = "half_mse", "mse", "half_sse", "sse"
    runs = [(rate, update) for rate in (alpha, 1) for update in ("simultaneous", "sequential")]
    moments = gdref.Moments()
    for x, y in zip(xs[:9], ys):
        moments.add(x, y)

    yield "predict", gdref.predict(xs, w, b)
    yield "cost", [gdref.cost(xs, ys, w, b, convention=c) for c in conventions]
    yield "gradient", gdref.gradient(xs, ys, w, b)
    yield "simultaneous_step", gdref.simultaneous_step(xs, ys, w, b, alpha)
    yield "sequential_step", gdref.sequential_step(xs, ys, w, b, alpha)
    yield "descend", [gdref.descend(xs, ys, alpha=a, steps=200, update=u) for a, u in runs]
    yield "minimize", gdref.minimize(lambda p: [p[0] * p[0] - 2], [3], alpha=alpha, steps=99)
    yield "fit", gdref.fit(xs, ys)
    yield "least_squares", [gdref.least_squares(xs, ys, intercept=flag) for flag in (True, False)]
    yield "best_intercept", gdref.best_intercept(xs, ys, w)
    yield "max_learning_rate", gdref.max_learning_rate(xs)
    yield "condition_number", gdref.condition_number(xs)
    yield "Moments", gdref.least_squares(gdref.Moments(xs[9:], ys[9:]) + moments)
    for name in "z_score", "min_max", "mean_normalization":
        scaler = getattr(gdref, name)(xs)
        both_ways = scaler.transform(xs), scaler.inverse_transform(xs)
        yield name, [scaler.centers, scaler.spreads, both_ways, scaler.unscale(w, b)]


def verdicts(gdref):
    """Each check's name, what it found, and whether that is right."""
    for answers in rounding_answers, line_answers, step_answers, moments_answers:
        for name, found, wanted in answers(gdref):
            yield name, found, digest(found) == digest(wanted) and not is_all_zero(wanted)
    for name, value in results(gdref):
        wanted = DIGESTS[name][WIDTHS.index(BITS)]
        if wanted is not None:
            yield name, f"digest {digest(value)}", digest(value) == wanted


def run(package="gdref"):
    if BITS not in WIDTHS:
        raise AssertionError(f"there are no known answers for floats of {BITS} bits")
    __import__(package)
    count, failures = 0, []
    for name, found, is_right in verdicts(sys.modules[package]):
        count += 1
        if not is_right:
            failures.append(f"{name}: {found}")
    if failures:
        raise AssertionError("\n".join(failures))
    subnormals = "with subnormals" if HAS_SUBNORMALS else "which flushes subnormals to zero"
    print(
        f"{count} checks passed with {BITS}-bit significands on {sys.implementation.name},",
        subnormals,
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ["gdref"]:
        run(name)
