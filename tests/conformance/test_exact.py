"""`--exact` passes gdref, and fails each port that is only nearly right."""

import math
from fractions import Fraction

import pytest

import gdref
from gdref.conformance import check
from gdref.conformance.properties import basic
from gdref.conformance.properties.claim import claims_in
from gdref.conformance.properties.suite import clauses_under
from gdref.conformance.protocol import ARGUMENTS
from gdref.conformance.report.text import clauses_in_specification
from gdref.conformance.settings import Declaration

from ..subjects import reference
from ..subjects.routine import Routine

RIGHT = Routine()


def test_gdref_passes_on_most_of_the_specification():
    report = check(**{name: getattr(reference, name) for name in ARGUMENTS}, exact=True)
    counts = [report.details[key] for key in ("passed", "failed", "skipped", "uncheckable")]
    reached = len(clauses_under(Declaration(exact=True)))
    assert counts == [reached, 0, 0, len(clauses_in_specification()) - reached]
    assert set(report.details["operations"]) == set(ARGUMENTS)


def test_the_sequential_update_and_another_convention_pass(monkeypatch):
    monkeypatch.setattr(reference, "UPDATE", "sequential")
    monkeypatch.setattr(reference, "CONVENTION", "sse")
    names = "descend", "descend_status", "max_learning_rate"
    functions = {name: getattr(reference, name) for name in names}
    assert check(**functions, exact=True, update="sequential", convention="sse").ok


def truncated(xs, w, b):
    def towards_zero(exact):
        near = float(exact)
        return math.nextafter(near, 0) if abs(Fraction(near)) > abs(exact) else near

    return [
        towards_zero(sum(Fraction(a) * Fraction(x) for a, x in zip(w, row)) + Fraction(b))
        for row in xs
    ]


def fused(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        dw, db = gdref.gradient(xs, ys, w, b)
        pairs = zip([*w, b], [*dw, db])
        *w, b = (float(Fraction(v) - Fraction(alpha) * Fraction(d)) for v, d in pairs)
    return w, b


def keeps_the_last_copy(xs, ys):
    line = gdref.least_squares([row[::-1] for row in xs], ys)
    return line.w[::-1], line.b


def with_tau(tau):
    """A closed form that leaves a column out by LSQ-2's rule, with this τ."""

    def least_squares(xs, ys):
        columns = [list(map(Fraction, column)) for column in zip(*xs)]

        def noise(j):
            return sum(x * x for x in columns[j] if x.denominator > 1)

        def rows(kept):
            return [[0, *(columns[j][i] for j in kept)] for i in range(len(xs))]

        kept = []
        for j, column in enumerate(columns):
            line = gdref.least_squares(rows(kept), column)
            allowed = noise(j) + sum(a * a * noise(k) for a, k in zip(line.w[1:], kept))
            if 2 * len(xs) * line.cost > tau**2 * allowed:
                kept.append(j)
        line = gdref.least_squares(rows(kept), ys)
        weights = dict(zip(kept, line.w[1:]))
        return [weights.get(j, 0.0) for j in range(len(columns))], line.b

    return least_squares


def misses_a_constant_tenth(xs):
    return RIGHT.z_score(xs) if xs[0] == [0.1] and len(xs) == 3 else reference.z_score(xs)


def run_with(change):
    def descend_status(**given):
        return change(*reference.descend_status(**given))

    return descend_status


def stops_at_min_step(min_step, **given):
    return reference.descend_status(**given, min_step=min_step and math.nextafter(min_step, 9))


def reversed_flags(xs):
    return reference.dependent_columns([row[::-1] for row in xs])[::-1]


def by_order_of_rows(xs, ys, w, b):
    return reference.cost(xs=xs, ys=ys, w=w, b=b) * (1 + 2e-16 if ys[0] > ys[-1] else 1)


NEARLY_RIGHT = {
    "always converged": ("STOP-2", "descend_status", run_with(lambda *run: (*run[:-1], 0))),
    "limit ten times too large": (
        "RATE-1",
        "max_learning_rate",
        lambda xs: 10 * gdref.max_learning_rate(xs),
    ),
    "limit 1e-8 off": (
        "RATE-1",
        "max_learning_rate",
        lambda xs: (1 + 1e-8) * gdref.max_learning_rate(xs),
    ),
    "truncating": ("ROUND-1", "predict", truncated),
    "fused": ("ROUND-1", "descend", fused),
    "plain floats": ("ROUND-1", "gradient", RIGHT.gradient),
    "minus zero": (
        "ROUND-1",
        "predict",
        lambda **given: [value or -0.0 for value in gdref.predict(**given)],
    ),
    "wrong copy": ("LSQ-2", "least_squares", keeps_the_last_copy),
    "wrong copy flagged": ("LSQ-2", "dependent_columns", reversed_flags),
    "tau of 0": ("LSQ-2", "least_squares", with_tau(0)),
    "tau of 2^-49": ("LSQ-2", "least_squares", with_tau(2**-49)),
    "tau of 2^-45": ("LSQ-2", "least_squares", with_tau(2**-45)),
    "tau of 2^-10": ("LSQ-2", "least_squares", with_tau(2**-10)),
    "constant 0.1": ("SCALE-4", "z_score", misses_a_constant_tenth),
    "stops at min_step": ("STOP-1", "descend_status", stops_at_min_step),
    "returns the overflow": (
        "STOP-3",
        "descend_status",
        run_with(lambda w, b, J, *rest: (w, b if math.inf > J else math.inf, J, *rest)),
    ),
    "never refuses": ("ROUND-4", "precision_lost", lambda xs, ys: False),
    "always refuses": ("ROUND-4", "precision_lost", lambda xs, ys: True),
    "takes any input": ("INPUT-1", "invalid_input", lambda alpha, **given: alpha <= 0),
    "1 for no R^2": (
        "LSQ-4",
        "r_squared",
        lambda xs, ys: gdref.least_squares(xs, ys).r_squared or 1.0,
    ),
    "mean of y": ("LSQ-3", "best_intercept", lambda xs, ys, w: RIGHT.mean(ys)),
    "singular values": (
        "SCALE-6",
        "condition_number",
        lambda xs: gdref.condition_number(xs) ** 0.5,
    ),
    "no inverse": ("SCALE-5", "min_max_inverse", reference.min_max),
    "b left scaled": (
        "SCALE-5",
        "z_score_unscale",
        lambda xs, w, b: (gdref.z_score(xs).unscale(w, b)[0], b),
    ),
    "simultaneous sweep": ("SEQ-1", "sequential_step", gdref.simultaneous_step),
    "fit in floats": ("FIT-1", "fit", RIGHT.least_squares),
}


@pytest.mark.parametrize("name", NEARLY_RIGHT)
def test_a_port_that_is_nearly_right_fails_the_clause_that_it_breaks(name):
    clause, operation, function = NEARLY_RIGHT[name]
    [finding] = check(**{operation: function}, exact=True).details["findings"]
    assert (finding["clauses"], finding["flags"]) == ([clause], [])


def test_the_same_closed_form_passes_with_the_right_tau():
    assert check(least_squares=with_tau(2**-47), exact=True).ok


def test_a_limit_within_its_tolerance_passes():
    assert check(max_learning_rate=lambda xs: (1 + 1e-10) * gdref.max_learning_rate(xs), exact=True)


@pytest.mark.parametrize(
    "clause, functions",
    [
        ("ROUND-2", {"cost": by_order_of_rows}),
        ("ROUND-3", {"descend": fused, "gradient": reference.gradient}),
        ("COST-2", {"cost": lambda **given: gdref.cost(**given, convention="half_sse")}),
    ],
)
def test_each_derived_claim_can_fail_by_itself(clause, functions):
    assert check(**functions, exact=True, only=clause).details["clauses"][clause] == "failed"


def test_a_forgotten_convention_is_still_explained():
    report = check(gradient=lambda **given: gdref.gradient(**given, convention="mse"), exact=True)
    assert "check(gradient=..., convention='mse', exact=True)" in str(report)


@pytest.mark.parametrize("declared", [{"precision": "float32"}, {"digits": 6}, {"tolerance": 1}])
def test_a_departure_from_the_bits_is_refused(declared):
    with pytest.raises(gdref.InvalidInput, match=next(iter(declared))):
        check(predict=gdref.predict, exact=True, **declared)


def test_no_further_clause_is_listed_without_its_flag():
    assert set(clauses_under(Declaration())) <= {claim.clause for claim in claims_in(basic)}
