"""A flag is suggested only if the code behaves that way, and a false declaration still fails."""

import math
from statistics import mean, pstdev

import pytest

from gdref.conformance import check
from gdref.conformance.protocol import flattened
from gdref.conformance.settings import differences

from ..subjects import routine
from ..subjects.gallery import GALLERY
from ..subjects.harness import fails, printing, verdict_on
from ..subjects.variants import (
    Float32,
    on_cost_change,
    on_cost_fall,
    on_step,
    on_step_length,
    starting_at,
    stopping,
    with_features,
)

RIGHT = routine.Routine()
STEPS = ["STEP-1", "LOOP-1"]
# Stopping rules for which there is no flag.
OTHER_RULES = {
    "fall-since-the-start": lambda J, start, old, new: J(start) - J(new) < 1e-3,
    "root-of-the-cost": lambda J, start, old, new: abs(J(old) ** 0.5 - J(new) ** 0.5) < 1e-12,
    "relative-change": lambda J, start, old, new: abs(J(old) - J(new)) <= 1e-9 * J(old),
    "root-of-the-sum": lambda J, start, old, new: (
        abs((10 * J(old)) ** 0.5 - (10 * J(new)) ** 0.5) < 1e-12
    ),
    "small-cost": lambda J, start, old, new: J(new) < 1e-8,
    "relative-step": lambda J, start, old, new: math.dist(old, new) < 1e-6 * math.hypot(*new),
}


@pytest.mark.parametrize(
    "descend, declare",
    [
        (GALLERY["ignores-the-start"][0].descend, {"zero_start": True}),
        (GALLERY["float32-inside"][0].descend, {"precision": "float32"}),
        (Float32().descend, {"precision": "float32"}),
        (printing(Float32().descend, ".9g"), {"digits": 9, "precision": "float32"}),
        (printing(RIGHT.descend, "g"), {"digits": 6}),
        (printing(RIGHT.descend, ".14g"), {"digits": 14}),
        (printing(RIGHT.descend, "f"), {"decimals": 6}),
        (printing(RIGHT.descend, ".2f"), {"decimals": 2}),
        (with_features(1, 1), {"max_features": 1}),
        (with_features(2, 2), {"min_features": 2, "max_features": 2}),
        (starting_at(1.0, 1.0), {"start": (1.0, 1.0)}),
        (starting_at(0.0, -0.3), {"start": (0.0, -0.3)}),
        (starting_at(0.5, 0.0, Float32()), {"start": (0.5, 0.0), "precision": "float32"}),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_a_forgotten_declaration_is_found_and_passes(descend, declare):
    verdict = verdict_on(descend=descend, only=STEPS)
    [finding] = verdict.findings
    assert (verdict.diagnoses, finding.declare) == ([], declare)
    assert differences(finding.passing.declared) == declare


def test_the_wrong_update_is_found():
    [finding] = verdict_on(descend=RIGHT.descend, update="sequential").findings
    assert finding.declare == {"update": "simultaneous"} and finding.passing


@pytest.mark.parametrize(
    "descend, declared",
    [
        (stopping(on_step(1e-3)), {"min_step": 1e-3}),
        (stopping(on_step_length(1e-8), before_moving=True), {"min_step": 1e-8}),
        (stopping(on_step(1e-12)), {"min_step": 1e-12}),
        (stopping(on_cost_change(1e-9)), {"min_cost_change": 1e-9}),
        (stopping(on_cost_fall(5e-3), before_moving=True), {"min_cost_change": 5e-3}),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_a_threshold_is_asked_for_and_not_guessed_and_the_true_one_passes(descend, declared):
    report = check(descend=descend, only=STEPS)
    [finding] = report.details["findings"]
    assert (list(finding["observations"]), finding["flags"]) == (["stops-early"], [])
    assert "Does it stop on purpose?" in report.text
    assert check(descend=descend, only=STEPS, **declared).ok


def test_a_start_that_differs_between_the_weights_gets_no_flag():
    def descend(w, b, **given):
        return RIGHT.descend(**given, w=[float(j) for j in range(len(w))], b=0.0)

    [finding] = verdict_on(descend=descend).findings
    assert (list(finding.observations), finding.declare) == (["ignores-start"], {})


@pytest.mark.parametrize("name", ["w-then-b", "m-plus-1", "stale", "missing-step"])
@pytest.mark.parametrize("declared", [{}, {"start": (1, 2)}], ids=str)
def test_a_start_of_its_own_hides_no_fault(name, declared):
    adapter, diagnoses, _ = GALLERY[name]
    assert verdict_on(descend=starting_at(1.0, 2.0, adapter), **declared).diagnoses == diagnoses


@pytest.mark.parametrize("rule", OTHER_RULES)
def test_another_rule_for_stopping_gets_no_flag(rule):
    [finding] = verdict_on(descend=stopping(OTHER_RULES[rule])).findings
    assert (list(finding.observations), finding.declare) == (["stops-early"], {})


@pytest.mark.parametrize("name", ["gradient-0.01%-off", "gradient-1e-11-off", "ridge", "17-rows"])
def test_a_small_fault_is_not_put_down_to_rounding(name):
    [finding] = verdict_on(descend=GALLERY[name][0].descend).findings
    assert (finding.declare, finding.passing) == ({}, None)


@pytest.mark.parametrize(
    "is_done, declared",
    [
        (OTHER_RULES["fall-since-the-start"], {"min_step": 1e-12}),
        (OTHER_RULES["root-of-the-cost"], {"precision": "float32"}),
        (OTHER_RULES["relative-change"], {"precision": "float32"}),
        (on_step(1e-12), {"digits": 6}),
        (on_cost_change(1e-3), {"min_step": 1e-3}),
        (on_cost_change(1e-3), {"decimals": 6}),
        (on_step(1e-3), {"min_cost_change": 1e-3}),
        (on_step(1e-3), {"min_step": 1e-4}),
        (on_cost_change(1e-3), {"min_cost_change": 1e-4}),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_a_false_declaration_fails(is_done, declared):
    assert fails(descend=stopping(is_done), only=STEPS, **declared)


@pytest.mark.parametrize("declared", [(1, 2), (2, 1), (1, 1.000001)])
def test_a_false_start_fails(declared):
    assert fails(descend=starting_at(1.0, 1.0), only=STEPS, start=declared)


def saturating(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        dw, db = RIGHT.gradient(xs, ys, w, b)
        w, b = RIGHT.move(w, b, [d / (abs(d) + 1e-8) for d in dw], db, alpha)
    return w, b


@pytest.mark.parametrize(
    "functions",
    [
        {"cost": lambda **given: 1.5},
        {"min_max": lambda xs: [[float(x > 0) for x in row] for row in xs]},
        {"descend": saturating},
        {"descend": lambda **given: list(map(math.trunc, flattened(RIGHT.descend(**given))))},
        {"descend": lambda w, b, **given: ([1e300 * v for v in w], 1e300 * b)},
        {"descend": lambda w, b, **given: (list(map(int, w)), int(b))},
        {"z_score": lambda xs: [[(x - mean(row)) / pstdev(row) for x in row] for row in xs]},
    ],
    ids=["constant", "thresholded", "saturating", "truncated", "huge", "never moves", "along rows"],
)
def test_a_likeness_to_a_habit_gets_no_flag(functions):
    assert [finding.declare for finding in verdict_on(**functions).findings] == [{}]


def test_too_many_decimals_fail():
    assert fails(cost=printing(RIGHT.cost, ".5f"), decimals=6)


def test_a_real_fault_beside_a_habit_is_named_and_gets_no_passing_command():
    descend = stopping(on_cost_change(1e-6), GALLERY["w-then-b"][0])
    [finding] = verdict_on(descend=descend).findings
    assert list(finding.mistakes) == ["sequential-update"]
    assert (list(finding.observations), finding.passing) == (["stops-early"], None)


def test_a_declared_stop_is_no_observation():
    descend = stopping(on_step(1e-3), GALLERY["m-plus-1"][0])
    verdict = verdict_on(descend=descend, min_step=1e-3)
    assert (verdict.diagnoses, verdict.observations) == (["wrong-divisor"], [])
