"""What the suite says about a fault is true, and nearly every fault has something said about it."""

import itertools
import random
from functools import cache
from types import SimpleNamespace

import pytest

from gdref.conformance.diagnosis import explain
from gdref.conformance.diagnosis.formulas.notation import as_text
from gdref.conformance.diagnosis.mistakes import ADVICE
from gdref.conformance.diagnosis.observations import OBSERVATIONS
from gdref.conformance.in_process import Call
from gdref.conformance.protocol import ARGUMENTS, flattened
from gdref.conformance.report.text import full_report

from ..subjects import routine, variants
from ..subjects.coursework import COURSEWORK
from ..subjects.gallery import GALLERY
from ..subjects.harness import offering, printing, verdict_on

RIGHT = routine.Routine()
STEPS = ["STEP-1", "LOOP-1"]
HABITS_IN_GALLERY = {
    "second-step": ["carries-state"],
    "ignores-the-start": ["ignores-start"],
    "step-cap": ["stops-early"],
    "three-steps": ["stops-early"],
    "constant-to-nan": ["divides-by-zero-spread"],
    "deviation-of-0": ["misses-constant-column"],
}


UNEXPLAINED = """clipped z-clipped integer-division not-a-number waits-at-minimum negative-x zero-ys
    stops-on-db stops-on-dw maximum-from-0 flags-unscaled large-values""".split()
# The other faults, in the gallery and in the course work, must each get a true formula.
WITHOUT_FORMULA = """stochastic stochastic-over-m running-sums running-means
    stochastic-in-turn stochastic-over-m-in-turn running-sums-in-turn
    running-means-in-turn db-first b-first step-divides-in-loop gradient-divides-in-loop
    cost-divides-in-loop sample whole-table whole-table-range along-rows along-rows-range
    variance 17-rows 257-rows large-values negative-x ten-rows zero-ys maximum-from-0
    flags-unscaled z-clipped integer-division not-a-number one-feature-closed-form
    constant-to-nan deviation-of-0 own-batch starts_at_random
    has_no_guard replaces_a_sigma_of_zero has_its_own_settings climbs_row_by_row""".split()
SENTENCES = {
    "17-rows": "Your descend is right with 16 rows, but wrong with 17.",
    "ten-rows": "Your cost is right with 10 rows, but wrong with 11.",
    "three-features": "right with two features, but wrong with three.",
    "three-steps": "stops-early: it takes at most 3 steps.",
    "b-first": "it returns b's result first.",
    "theta-is-temp": "from the second step on",
    "whole-table": "it scales the whole table as one column.",
    "along-rows": "it scales each row, not each column.",
    "mse": "your step is twice the expected one",
    "sse": "your step is 2*m times the expected one",
    "sequential-mse": "the factor in your step is twice the expected one",
    "gradient-is-mse": "your cost is half the one that goes with your gradient",
    "own-batch": "affected by the other rows",
}


def is_explained(verdict):
    [finding] = verdict.findings
    said = [entry.wrong or entry.extent for entry in verdict.explanations.values()]
    return bool(finding.mistakes or finding.observations or finding.declare or any(said))


def assert_formulas_are_true(verdict, operation, function):
    """Evaluate `computes` as a user would, on data of this test's own."""
    generator = random.Random(1)
    rows = [(generator.uniform(0, 5), generator.uniform(-9, 9)) for _ in range(10)]
    given = {"xs": [[x] for x, _ in rows], "ys": [y for _, y in rows], "alpha": 0.003}

    def call(w=1.7, b=-0.6, steps=1):
        arguments = given | {"w": [w], "b": b, "steps": steps}
        return flattened(function(**{name: arguments[name] for name in ARGUMENTS[operation]}))

    w, b = 1.7, -0.6
    if operation == "descend":
        is_shifted = "step-count" in verdict.diagnoses or "ignores-start" in verdict.observations
        old, new = (call(steps=1), call(steps=2)) if is_shifted else ([w, b], call())
        w, b = old
        actual = {name: (a - z) / given["alpha"] for name, a, z in zip(["dw", "db"], old, new)}
    else:
        actual = dict(zip(["dw", "db"] if operation == "gradient" else [operation], call()))
    names = {"rows": rows, "m": 10, "w": w, "b": b, "alpha": given["alpha"], "x": rows[0][0]}
    rounding = 1e-4 / given["alpha"] if "rounds-output" in verdict.observations else 1e-11
    is_float32 = verdict.findings[0].declare.get("precision")
    shown = actual.keys() & verdict.computes.keys()
    assert shown
    for name in shown:
        value = eval(verdict.computes[name], dict(names))
        assert value == pytest.approx(actual[name], rel=1e-6 if is_float32 else 1e-12, abs=rounding)


@cache
def gallery_verdict(name):
    adapter, diagnoses, shown_by = GALLERY[name]
    also = ["descend"] if "cost-gradient-mismatch" in diagnoses else []
    return verdict_on(offering(adapter, shown_by, *also))


def test_the_faults_cover_every_id():
    assert {name for _, names, _ in GALLERY.values() for name in names} == set(ADVICE)
    assert {name for _, _, ids, *_ in COURSEWORK.values() for name in ids} > set(OBSERVATIONS)


@pytest.mark.parametrize("name", GALLERY)
def test_a_gallery_fault_gets_its_own_ids_and_true_formulas(name):
    adapter, diagnoses, shown_by = GALLERY[name]
    verdict = gallery_verdict(name)
    assert is_explained(verdict) == (name not in UNEXPLAINED)
    assert (verdict.diagnoses, len(verdict.findings)) == (diagnoses, 1)
    assert ("precision" in verdict.findings[0].declare) == (name == "float32-inside")
    assert verdict.observations == HABITS_IN_GALLERY.get(name, [])
    if name in WITHOUT_FORMULA:
        assert verdict.computes == {}
    else:
        assert_formulas_are_true(verdict, shown_by, getattr(adapter, shown_by))


@pytest.mark.parametrize("name", SENTENCES)
def test_a_gallery_fault_gets_its_sentence(name):
    assert SENTENCES[name] in full_report(gallery_verdict(name), Call([]))


@pytest.mark.parametrize("name", COURSEWORK)
def test_a_coursework_fault_gets_its_own_ids_and_true_formulas(name):
    operation, function, ids, says, declared = COURSEWORK[name]
    verdict = verdict_on(**{operation: function}, **declared)
    assert len(verdict.findings) == 1 and {*verdict.diagnoses, *verdict.observations} == ids
    assert says in full_report(verdict, Call([operation])) if says else ids
    if name in WITHOUT_FORMULA:
        assert verdict.computes == {}
    else:
        assert_formulas_are_true(verdict, operation, function)


@pytest.mark.parametrize(
    "name",
    ["mse", "cost-is-mse", "gradient-is-mse", "m-minus-1", "n-for-m", "ascent", "first-row"],
)
def test_one_cause_in_several_operations_is_one_finding(name):
    adapter, diagnoses, _ = GALLERY[name]
    verdict = verdict_on(offering(adapter, "predict", "cost", "gradient", "descend"))
    assert (verdict.diagnoses, len(verdict.findings)) == (diagnoses, 1)


@pytest.mark.parametrize(
    "declared",
    [
        {"precision": "float32", "digits": 6},
        {"zero_start": True, "max_features": 1},
        {"decimals": 3, "min_cost_change": 1e-3},
        {"min_features": 2},
    ],
    ids=str,
)
def test_diagnoses_survive_declared_limits(declared):
    names = "w-then-b mse m-plus-1 ascent stale sums-kept stochastic last-row missing-step b-by-dw"
    for name in names.split():
        adapter, diagnoses, _ = GALLERY[name]
        form = ".3f" if "decimals" in declared else ".6g" if "digits" in declared else ""
        verdict = verdict_on(descend=printing(adapter.descend, form), only=STEPS, **declared)
        assert verdict.diagnoses == diagnoses, name


def descent_by(slopes, narrow=float, more_steps=0):
    def descend(xs, ys, w, b, alpha, steps):
        [w] = w
        rows = [(x, y) for [x], y in zip(xs, ys)]
        for _ in range(steps + more_steps):
            dw, db = map(narrow, slopes(rows, len(rows), w, b))
            w, b = narrow(w - alpha * dw), narrow(b - alpha * db)
        return w, b

    return descend


def from_y(rows, m, w, b):
    dw = sum((w * y + b - y) * x for x, y in rows) / m
    return dw, sum(w * x + b - y for x, y in rows) / m


def from_zero(descend):
    return lambda w, b, **given: descend(w=[0.0], b=0.0, **given)


@pytest.mark.parametrize(
    "descend, declared",
    [
        (descent_by(from_y), {}),
        (descent_by(from_y, variants.float32), {"precision": "float32"}),
        (descent_by(from_y, variants.float32), {}),
        (printing(descent_by(from_y), ".6g"), {"digits": 6}),
        (printing(descent_by(from_y), ".4f"), {}),
        (descent_by(from_y, more_steps=-1), {}),
        (from_zero(descent_by(from_y)), {"zero_start": True}),
        (from_zero(descent_by(from_y)), {}),
    ],
)
def test_a_formula_shows_through_rounding_and_other_habits(descend, declared):
    assert verdict_on(descend=descend, max_features=1, **declared).computes == {
        "dw": "sum((w*y + b - y)*x for x, y in rows) / m",
        "db": "sum(w*x + b - y for x, y in rows) / m",
    }


@pytest.mark.parametrize(
    "source, text",
    [
        ("sum((w*x - y)**2 for x, y in rows) / (2*m)", "J = Σ (w·x − y)² / (2·m)"),
        ("sum((w + b*x + y)**2 for x, y in rows) / 12", "J = Σ (w + b·x + y)² / 12"),
        ("sum(w*x + (b - y)**2 for x, y in rows) / m", "J = Σ (w·x + b² − 2·b·y + y²) / m"),
        (
            "sum((w*x + b - y)**2 for x, y in rows) / m + 0.01*w*w / m",
            "J = Σ (w·x + b − y)² / m + 0.01·w² / m",
        ),
        ("sum((w*x + b - y)**2 for x, y in rows) / m + 3", "J = Σ (w·x + b − y)² / m + 3"),
        ("(sum((w*x + b - y)**2 for x, y in rows) / m)**0.5", "J = √(Σ (w·x + b − y)² / m)"),
    ],
)
def test_a_cost_is_written_as_its_author_would(source, text):
    def cost(xs, ys, w, b):
        rows = [(x, y) for [x], y in zip(xs, ys)]
        return eval(source, {"rows": rows, "m": len(rows), "w": w[0], "b": b})

    verdict = verdict_on(cost=cost, max_features=1)
    assert as_text("cost", verdict.explanations["cost"].formulas["cost"]) == text
    assert_formulas_are_true(verdict, "cost", cost)


def test_a_prediction_has_a_formula():
    verdict = verdict_on(predict=lambda xs, w, b: [w[0] * (x[0] + b) for x in xs])
    assert verdict.computes == {"predict": "w*(b + x)"}


def test_dividing_by_the_parameters_is_not_taken_for_a_fixed_divisor():
    class OverParameters(routine.Routine):
        def divisor(self, xs):
            return len(xs[0]) + 1

    [finding] = verdict_on(gradient=OverParameters().gradient).findings
    assert finding.mistakes == {"wrong-divisor": "it divides by the number of parameters"}


def test_a_formula_must_give_the_answer_that_failed():
    def wrong_on_whole_numbers(xs, ys, w, b):
        is_whole = len(xs) > 2 and all(y.is_integer() for y in ys)
        return RIGHT.cost(xs, ys, w, b) + (1 if is_whole else 0)

    assert verdict_on(cost=wrong_on_whole_numbers, max_features=1).computes == {}


def test_a_formula_that_sees_a_move_with_no_formula_is_not_shown():
    class ClipsThenMovesB(routine.Routine):
        def step(self, xs, ys, w, b, alpha):
            w = [v - alpha * max(-5, min(d, 5)) for v, d in zip(w, self.gradient(xs, ys, w, b)[0])]
            return w, RIGHT.step(xs, ys, w, b, alpha)[1]

    assert verdict_on(descend=ClipsThenMovesB().descend).computes == {}


def test_a_clipped_error_has_no_formula():
    class Clipped(routine.Routine):
        def errors(self, *given):
            return [max(-5, min(error, 5)) for error in super().errors(*given)]

    verdict = verdict_on(offering(Clipped(), "cost", "descend"))
    assert (verdict.ok, verdict.computes, verdict.diagnoses) == (False, {}, [])


def test_a_sound_subject_computes_the_right_formulas():
    assert verdict_on(offering(RIGHT, "predict", "cost", "gradient")).computes == {
        "predict": "w*x + b",
        "cost": "sum((w*x + b - y)**2 for x, y in rows) / (2*m)",
        "dw": "sum((w*x + b - y)*x for x, y in rows) / m",
        "db": "sum(w*x + b - y for x, y in rows) / m",
    }


def test_two_mistakes_are_both_named():
    def uphill_b(rows, m, w, b):
        [dw], db = RIGHT.gradient([[x] for x, _ in rows], [y for _, y in rows], [w], b)
        return dw, -db

    verdict = verdict_on(descend=descent_by(uphill_b, more_steps=-1))
    assert (verdict.diagnoses, verdict.observations) == (["step-count", "wrong-sign"], [])


class WeightsInTurn(routine.Routine):
    def step(self, xs, ys, w, b, alpha):
        [w[0], *_], b = RIGHT.step(xs, ys, w, b, alpha)
        for j in range(1, len(w)):
            w[j] = RIGHT.step(xs, ys, w, b, alpha)[0][j]
        return w, b


class InterceptForEachWeight(routine.Routine):
    def move(self, w, b, dw, db, alpha):
        return RIGHT.move(w, b, dw, len(w) * db, alpha)


@pytest.mark.parametrize(
    "adapter, name",
    [(WeightsInTurn(), "sequential-update"), (InterceptForEachWeight(), "intercept-update")],
)
def test_a_fault_that_needs_two_features_is_named_and_not_excused(adapter, name):
    verdict = verdict_on(descend=adapter.descend)
    assert (verdict.diagnoses, verdict.findings[0].declare) == ([name], {})
    assert verdict.explanations["descend"].extent == "right with one feature, but wrong with two"


def test_a_mistake_is_named_in_code_that_mixes_up_several_features():
    def descend(xs, ys, w, b, alpha, steps):
        for _ in range(steps):
            w = [v - alpha * sum(RIGHT.gradient(xs, ys, w, b)[0]) for v in w]
            b -= alpha * RIGHT.gradient(xs, ys, w, b)[1]
        return w, b

    assert verdict_on(descend=descend).diagnoses == ["sequential-update"]


def test_a_closed_form_that_skips_a_row_is_named():
    verdict = verdict_on(least_squares=lambda xs, ys: RIGHT.least_squares(xs[1:], ys[1:]))
    assert verdict.findings[0].mistakes == {"skipped-row": "the first row is left out"}


def test_a_guard_against_divergence_stops_early():
    descend = variants.stopping(lambda J, start, old, new: J(new) > 1.01 * J(old) + 1e-9)
    assert verdict_on(descend=descend, only="RATE-1").observations == ["stops-early"]


def test_momentum_carries_state_and_has_no_name():
    def descend(xs, ys, w, b, alpha, steps):
        speed = [0.0] * (len(w) + 1)
        for _ in range(steps):
            speed = [0.9 * v + d for v, d in zip(speed, flattened(RIGHT.gradient(xs, ys, w, b)))]
            w, b = RIGHT.move(w, b, speed[:-1], speed[-1], alpha)
        return w, b

    verdict = verdict_on(descend=descend)
    assert (verdict.diagnoses, verdict.observations) == ([], ["carries-state"])


def test_a_random_start_shows_even_if_the_run_converges():
    def descend(xs, ys, w, b, alpha, steps):
        return RIGHT.descend(xs, ys, [random.random() for _ in w], 0.0, alpha=0.1, steps=1000)

    verdict = verdict_on(descend=descend, max_features=1)
    assert verdict.observations == ["ignores-start", "not-repeatable"]


def test_running_out_of_time_leads_to_no_false_statement(monkeypatch):
    ticks = itertools.count()  # each probe takes a second
    monkeypatch.setattr(explain, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    extents = set()
    for timeout in [*range(0, 200, 8), 1000]:
        verdict = verdict_on(descend=GALLERY["eight-features"][0].descend, timeout=timeout)
        [finding] = verdict.findings
        assert (finding.mistakes, finding.observations, finding.declare) == ({}, {}, {})
        extents.add(verdict.explanations["descend"].extent)
    assert extents == {"", "right with 7 features, but wrong with 8"}


def test_a_run_to_convergence_ignores_only_its_steps():
    verdict = verdict_on(descend=lambda steps, **given: RIGHT.descend(**given, steps=300))
    assert verdict.observations == ["ignores-steps"]


@pytest.mark.parametrize("operation", ["gradient", "descend"])
@pytest.mark.parametrize("decimals", [0, 1, 2, 3, 6])
def test_a_formula_is_shown_only_if_the_printed_digits_tell_it_from_others(operation, decimals):
    class StartsAtOne(routine.Routine):
        def gradient(self, xs, ys, w, b):
            [dw], db = RIGHT.gradient(xs, ys, w, b)
            return [dw + 1 / len(xs)], db + 1 / len(xs)

    function = printing(getattr(StartsAtOne(), operation), f".{decimals}f")
    verdict = verdict_on(**{operation: function}, decimals=decimals, max_features=1)
    true = (
        "sum(w*x + b - y + 1 for x, y in rows) / m",
        "sum(w*x + b - y for x, y in rows) / m + 1 / m",
    )
    shown = verdict.computes.get("db")
    assert not verdict.ok and (shown in true or (shown is None and decimals < 6))


@pytest.mark.parametrize("alpha", [0.01, 0.047, 0.094])
@pytest.mark.parametrize("name", ["half-sse", "mse"])
def test_an_alpha_of_its_own_is_not_taken_for_a_factor(name, alpha):
    verdict = verdict_on(
        descend=lambda **given: GALLERY[name][0].descend(**given | {"alpha": alpha})
    )
    assert (verdict.diagnoses, verdict.observations) == ([], ["ignores-alpha"])


def test_a_mistake_is_named_in_code_that_sets_b_to_0():
    verdict = verdict_on(descend=lambda b, **given: GALLERY["w-then-b"][0].descend(**given, b=0.0))
    assert (verdict.diagnoses, verdict.observations) == (["sequential-update"], ["ignores-start"])
