"""`cost_history`: the costs before each step, after each step, or both."""

import json
import sys

import pytest

from gdref.conformance import check

from ..subjects.gallery import GALLERY
from ..subjects.harness import offering, verdict_on
from ..subjects.routine import Routine
from ..support import ADAPTERS, ROOT
from .commands import gdref_here

RIGHT = Routine()


def changed(change):
    return lambda **given: change(RIGHT.cost_history(**given))


@pytest.mark.parametrize("kept", [slice(None), slice(1, None), slice(-1)], ids=str)
def test_each_of_the_three_histories_passes(kept):
    report = check(cost_history=changed(lambda costs: costs[kept]))
    assert report.ok and report.details["operations"] == ["cost_history"]


WRONG = {
    "zeros": lambda costs: [0.0] * len(costs),
    "empty": lambda costs: [],
    "the first throughout": lambda costs: costs[:1] * len(costs),
    "one too few": lambda costs: costs[1:-1],
    "one too many": lambda costs: [*costs, costs[-1]],
    "the last left at 0": lambda costs: [*costs[1:-1], 0.0],
    "reversed": lambda costs: costs[::-1],
    "ends after 40 steps": lambda costs: costs[:41],
    "ends after 1,000 steps": lambda costs: costs[:1001],
    "slightly off": lambda costs: [cost * (1 + 1e-10) for cost in costs],
}


@pytest.mark.parametrize("name", WRONG)
def test_any_other_history_fails(name):
    verdict = verdict_on(descend=RIGHT.descend, cost_history=changed(WRONG[name]))
    assert verdict.outcomes == {"descend": "passed", "cost_history": "failed"}


def test_a_history_that_grows_from_call_to_call_is_not_repeatable():
    kept = []
    verdict = verdict_on(cost_history=changed(lambda costs: kept.extend(costs[1:]) or kept))
    assert verdict.observations == ["not-repeatable"]


def test_the_history_of_a_wrong_run_is_not_a_second_finding():
    verdict = verdict_on(offering(GALLERY["ascent"][0], "descend", "cost_history"))
    assert verdict.outcomes == {"descend": "failed", "cost_history": "not checked"}


def test_a_history_with_another_factor_is_declared_only_if_the_cost_has_it_too():
    doubled = changed(lambda costs: [2 * cost for cost in costs])
    [alone] = verdict_on(cost_history=doubled).findings
    assert alone.declare == {"cost_convention": "mse"} and alone.passing
    [beside] = verdict_on(cost_history=doubled, cost=RIGHT.cost).findings
    assert (beside.declare, beside.passing) == ({}, None)


def test_a_history_may_end_where_a_declared_rule_stops_the_run():
    def until_flat(costs):
        ends = (k for k in range(1, len(costs)) if costs[k - 1] - costs[k] < 1e-3)
        return costs[1 : next(ends, len(costs)) + 1]

    assert check(cost_history=changed(until_flat), min_cost_change=1e-3).ok
    assert not check(cost_history=changed(until_flat), min_cost_change=1e-6).ok


@pytest.mark.parametrize(
    "line",
    [
        "cost_history = []",
        "def cost_history(run): pass",
        "def loss_history(xs, ys, w, b, alpha, steps): pass",
    ],
)
def test_an_adapter_may_use_the_name_for_something_else(tmp_path, line):
    (tmp_path / "mine.py").write_text((ADAPTERS / "adapter.py").read_text() + line)
    assert gdref_here("check", "mine.py", "--only", "STEP-1", cwd=tmp_path).returncode == 0


PROGRAM = """
import sys
from gdref.conformance.protocol import BASIC_OPERATIONS
from gdref.conformance.subjects.host import answer
from tests.subjects.routine import Routine
for line in sys.stdin:
    name, numbers = line.split(maxsplit=1)
    if name in BASIC_OPERATIONS:
        reply = answer(Routine(), line) if name == "descend" else "unsupported"
    else:
        reply = {}
    print("gdref:", reply, flush=True)
"""


@pytest.mark.parametrize(
    "otherwise, status, is_checked",
    [
        ("answer(Routine(), line)", 0, True),
        ("'0 0' if name == 'cost_history' else 'unsupported'", 1, True),
        ("'error oops' if name == 'cost_history' else 'unsupported'", 1, True),
        ("'error unknown operation'", 0, False),
        ("sys.exit(1)", 0, False),
        ("answer(Routine(), 'z_score ' + numbers)", 0, False),
    ],
)
def test_a_program_is_held_to_it_only_if_it_knows_of_it(monkeypatch, otherwise, status, is_checked):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    program = sys.executable, "-c", PROGRAM.format(otherwise)
    result = gdref_here("check", "--json", "--only", "LOOP-1", "--timeout", 20, "--", *program)
    operations = json.loads(result.stdout)["operations"]
    assert (result.returncode, "cost_history" in operations) == (status, is_checked)
