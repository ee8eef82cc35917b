"""The suite misses no fault and raises no false alarm. GDREF_SEEDS sets how many seeds run."""

import os

import pytest

from gdref.conformance.in_subprocess import judge_program
from gdref.conformance.settings import plan_from
from gdref.conformance.subjects.program import Target

from ..subjects import routine, variants
from ..subjects.gallery import GALLERY
from ..subjects.harness import assert_passes, printing, verdict_on
from ..support import ADAPTERS, SUBJECTS, run, tool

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
    monkeypatch.setenv("SUBJECT_CONVENTION", convention)
    monkeypatch.setenv("SUBJECT_UPDATE", update)
    adapter = str(SUBJECTS / "reference.py")
    verdict = verdict_by_protocol(adapter, convention=convention, update=update)
    assert_passes(verdict)
    assert verdict.count("not checked") == (0 if update == "simultaneous" else 4)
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
    assert verdict_on(adapter, only=[clause]).by_clause[clause].status == "failed"
