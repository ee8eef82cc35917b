"""The suite misses no fault and raises no false alarm. GDREF_SEEDS sets how many seeds run."""

import math
import os
from functools import reduce
from operator import mul

import pytest

from gdref.conformance.in_subprocess import judge_program
from gdref.conformance.properties.search import random_cases
from gdref.conformance.properties.suite import claims_under
from gdref.conformance.protocol import BASIC_OPERATIONS
from gdref.conformance.settings import Declaration, Plan, plan_from
from gdref.conformance.subjects.host import answer
from gdref.conformance.subjects.program import Target
from gdref.conformance.subjects.replies import numbers_in
from gdref.conformance.verdict import judge

from ..subjects import reference, routine, variants
from ..subjects.gallery import GALLERY
from ..subjects.harness import assert_passes, fails, offering, printing, verdict_on
from ..support import ADAPTERS, run, tool

every_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("GDREF_SEEDS", 1))))
RIGHT = routine.Routine()


def printed(form):
    operations = "predict", "cost", "gradient", "descend", "least_squares", "z_score"
    return {name: printing(getattr(RIGHT, name), form) for name in operations}


SOUND = {name: (routine.InOrder(name), {}) for name in routine.ORDERS} | {
    "on-moments": (routine.OnMoments(), {}),
    "accumulating": (routine.Accumulating(), {}),
    "sequential": (routine.Sequential(), {"update": "sequential"}),
    "stopping": (routine.Stopping(), {"min_step": 1e-3}),
    "stopping-on-the-cost": (
        None,
        {"descend": variants.stopping(variants.on_cost_fall(1e-6)), "min_cost_change": 1e-6},
    ),
    "six-digits": (None, {**printed(".6g"), "digits": 6}),
    "six-decimals": (None, {**printed(".6f"), "decimals": 6}),
    "zero-start": (GALLERY["ignores-the-start"][0], {"zero_start": True}),
    "own-start": (None, {"descend": variants.starting_at(0.3, -1.0), "start": (0.3, -1)}),
    "black-box": (None, {"fit": variants.usual_fit, "tolerance": 0.001}),
    "two-features": (GALLERY["three-features"][0], {"max_features": 2}),
    "three-or-more-features": (RIGHT, {"min_features": 3}),
    "split-conventions": (GALLERY["cost-is-mse"][0], {"cost_convention": "mse"}),
    "sample-deviation": (GALLERY["sample"][0], {"ddof": 1}),
}
if os.environ.get("GDREF_PEERS"):
    from ..subjects.peers import PEERS

    SOUND |= PEERS


def verdict_by_protocol(adapter=None, command=(), **settings):
    return judge_program(Target(adapter, command, timeout=30), plan_from(settings))


@every_seed
@pytest.mark.parametrize("name", SOUND)
def test_sound_implementations_pass(name, seed):
    adapter, declared = SOUND[name]
    assert_passes(verdict_on(adapter, seed=seed, **declared))


@every_seed
@pytest.mark.parametrize("real, precision", [("double", "float64"), ("float", "float32")])
def test_the_documented_c_adapter_passes(tmp_path, real, precision, seed):
    program = tmp_path / "adapter"
    flags = "-O2", "-Wall", "-Werror", f"-DREAL={real}"
    built = run(tool("cc"), *flags, ADAPTERS / "adapter.c", "-o", program)
    assert built.returncode == 0, built.stderr
    assert_passes(verdict_by_protocol(command=[str(program)], precision=precision, seed=seed))


@every_seed
@pytest.mark.parametrize("name", ["adapter.js", "adapter.py", "numpy_adapter.py"])
def test_the_other_documented_adapters_pass(name, seed):
    path = str(ADAPTERS / name)
    if "numpy" in name:
        pytest.importorskip("numpy", reason="needs NumPy: see `tox -e numpy`")
    target = {"command": [tool("node"), path]} if name.endswith("js") else {"adapter": path}
    assert_passes(verdict_by_protocol(**target, seed=seed))


@pytest.mark.parametrize(
    "convention, update",
    [
        ("half_mse", "simultaneous"),
        ("sse", "simultaneous"),
        ("mse", "sequential"),
        ("half_sse", "sequential"),
    ],
)
def test_gdref_is_the_first_subject(monkeypatch, convention, update):
    monkeypatch.setattr(reference, "CONVENTION", convention)
    monkeypatch.setattr(reference, "UPDATE", update)
    verdict = verdict_on(reference, convention=convention, update=update)
    assert_passes(verdict)
    obstacles = {result.obstacle for result in verdict.by_clause.values()} - {""}
    assert obstacles == (set() if update == "simultaneous" else {"is about gradient descent only"})
    assert set(verdict.grades.values()) == {15}


def test_the_most_features_that_can_be_required_are_checked():
    verdict = verdict_on(RIGHT, min_features=20, only=["STEP-1", "RATE-4", "LSQ-1"])
    assert (verdict.ok, verdict.count("passed")) == (True, 3)


@pytest.mark.parametrize("name, m, n", [("w-then-b", 2, 1), ("three-features", 1, 3)])
def test_the_example_is_small_and_is_not_zeros(name, m, n):
    [finding] = verdict_on(descend=GALLERY[name][0].descend).findings
    case = finding.faults[0].failure.case
    assert (case.m, case.n, case.steps) == (m, n, 1)
    assert all(value in range(1, 10) for value in [*case.xs[0], *case.ys, *case.point])


@pytest.mark.parametrize(
    "clause, adapter",
    [
        ("GRAD-2", GALLERY["gradient-0.01%-off"][0]),
        ("STEP-2", GALLERY["ascent"][0]),
        ("STEP-3", GALLERY["ridge"][0]),
        ("RATE-1", GALLERY["stochastic-over-m"][0]),
        ("RATE-2", GALLERY["ascent"][0]),
        ("RATE-3", GALLERY["ascent"][0]),
        ("RATE-4", GALLERY["b-fixed"][0]),
        ("COST-3", type("Concave", (), {"cost": lambda _, **given: -RIGHT.cost(**given)})()),
    ],
)
def test_each_derived_property_can_fail_by_itself(clause, adapter):
    assert fails(adapter, only=[clause])


@pytest.mark.parametrize("size", [1e20, 1e200, 1.7e308])
@pytest.mark.parametrize("clause", ["STEP-3", "RATE-1", "RATE-2", "RATE-4"])
def test_a_huge_answer_earns_no_huge_allowance(clause, size):
    assert fails(descend=lambda w, **given: ([size] * len(w), size), only=clause)


@pytest.mark.parametrize("features", [1, 20])
@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_no_claim_is_left_without_random_cases(features, precision):
    declared = Declaration(min_features=features, precision=precision)
    for claim in filter(lambda claim: claim.random, claims_under(declared)):
        assert len(random_cases(claim, declared, claim.operations[0], seed=0)) >= 2, claim.clause


def in_a_column(test):
    return lambda case: any(map(test, zip(*case.xs)))


REAL_DATA = {
    "centred": in_a_column(lambda c: any(c) and sorted(c) == sorted(-x for x in c)),
    "a zero": in_a_column(lambda c: 0 in c),
    "negative": in_a_column(lambda c: max(c) < 0),
    "large": in_a_column(lambda c: min(c) > 1000),
    "tiny": in_a_column(lambda c: 0 < min(c) < max(c) < 0.01),
    "0 or 1": in_a_column(lambda c: set(c) == {0, 1}),
    "within [0, 1]": in_a_column(lambda c: 0.1 < min(c) < max(c) < 1),
    "repeated rows": lambda case: case.m > 2 and case.xs[0] == case.xs[1],
    "an outlier": in_a_column(lambda c: len(c) > 2 and sorted(c)[-1] > 100 * sorted(c)[-2] > 0),
    "as many rows as features": lambda case: case.m == case.n > 1,
    "fewer rows": lambda case: case.m < case.n,
    "one row": lambda case: case.m == 1,
}


@pytest.mark.parametrize("operation", BASIC_OPERATIONS)
def test_every_operation_meets_the_shapes_of_real_data(operation):
    asked = set()

    def ask(case):
        asked.add(case)
        adapter = offering(RIGHT, operation)
        return numbers_in(answer(adapter, case.request), case)

    assert judge(ask, Plan()).ok
    missing = [name for name, is_in in REAL_DATA.items() if not any(map(is_in, asked))]
    # The closed form has no one answer on these.
    assert missing == (list(REAL_DATA)[-3:] if operation == "least_squares" else [])


def flat_if_the_spread_is_tiny(xs, ys):
    spread = RIGHT.deviation([x for [x] in xs]) ** 2 * len(xs)
    return ([0.0], RIGHT.mean(ys)) if spread < 1e-12 else RIGHT.least_squares(xs, ys)


@pytest.mark.parametrize(
    "functions",
    [
        {"least_squares": flat_if_the_spread_is_tiny, "max_features": 1},
        {"descend": variants.stopping(lambda J, start, old, new: max(map(abs, new)) > 1e12)},
        {
            "z_score": lambda xs: xs if {x for [x] in xs} == {-1, 1} else RIGHT.z_score(xs),
            "max_features": 1,
        },
    ],
    ids=["a tiny spread", "a distant guard", "signs"],
)
def test_a_guard_that_real_data_would_meet_fails(functions):
    assert fails(**functions)


def z_score_guarded_by(is_constant, mean=RIGHT.mean, narrow=float):
    def scaled(column):
        center = narrow(mean(column))
        deviation = math.sqrt(RIGHT.mean([(x - center) ** 2 for x in column]))
        return [(x - center) / (1 if is_constant(column, deviation) else deviation) for x in column]

    return lambda xs: list(zip(*(scaled(list(map(narrow, column))) for column in zip(*xs))))


def mean_in_float32(column):
    return reduce(lambda total, x: variants.float32(total + x), column) / len(column)


@pytest.mark.parametrize(
    "mean, precision",
    [
        *((routine.InOrder(order).mean, "float64") for order in routine.ORDERS),
        (lambda column: routine.forwards(x / len(column) for x in column), "float64"),
        (mean_in_float32, "float32"),
    ],
)
def test_a_constant_column_is_found_by_its_ends_and_not_by_a_deviation_of_0(mean, precision):
    narrow = variants.float32 if precision == "float32" else float
    by_deviation = z_score_guarded_by(lambda _, deviation: deviation == 0, mean, narrow)
    by_ends = z_score_guarded_by(lambda column, _: max(column) == min(column), mean, narrow)
    assert fails(z_score=by_deviation, precision=precision, only="SCALE-4")
    assert not fails(z_score=by_ends, precision=precision)


@pytest.mark.parametrize("precision", ["float64", "float32"])
@pytest.mark.parametrize("features", [1, 2])
def test_a_numpy_guard_on_the_deviation_fails_and_the_advised_one_passes(precision, features):
    np = pytest.importorskip("numpy", reason="needs NumPy: see `tox -e numpy`")

    def guarded_by(is_constant):
        def z_score(xs):
            table = np.array(xs, dtype=precision)
            return (table - table.mean(axis=0)) / np.where(is_constant(table), 1, table.std(axis=0))

        return {"z_score": z_score, "precision": precision, "min_features": features}

    assert fails(**guarded_by(lambda table: table.std(axis=0) == 0))
    assert not fails(**guarded_by(lambda table: table.max(axis=0) == table.min(axis=0)))


def test_a_nearly_constant_column_is_asked_of_64_bits_only():
    z_score = z_score_guarded_by(lambda c, _: math.isclose(max(c), min(c), rel_tol=1e-5))
    assert fails(z_score=z_score) and not fails(z_score=z_score, precision="float32")


@pytest.mark.parametrize("summed, features", [(slice(None), 1), (slice(None), 3), (slice(-1), 3)])
def test_a_loop_that_stops_when_its_derivatives_sum_to_0_fails(summed, features):
    def descend(xs, ys, w, b, alpha, steps):
        for _ in range(steps):
            shares = [error / len(xs) for error in RIGHT.errors(xs, ys, w, b)]
            columns = [*zip(*xs), [1] * len(xs)]
            slopes = [routine.forwards(map(mul, shares, column)) for column in columns]
            if all(slopes) and sum(slopes[summed]) == 0:
                break
            w, b = RIGHT.move(w, b, slopes[:-1], slopes[-1], alpha)
        return w, b

    assert fails(descend=descend, max_features=features)
