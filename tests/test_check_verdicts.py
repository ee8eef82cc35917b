"""The suite misses no fault and raises no false alarm. GDREF_SEEDS sets how many seeds run."""

import os
from contextlib import closing
from types import SimpleNamespace

import pytest

from gdref.conformance.adapter_host import answer, flattened
from gdref.conformance.cases import Declaration
from gdref.conformance.mistakes import ADVICE
from gdref.conformance.subject import Subject, numbers_in
from gdref.conformance.suite import check

from .subjects import routine
from .subjects.gallery import GALLERY
from .support import ADAPTERS, SUBJECTS, run, tool

every_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("GDREF_SEEDS", 1))))
SOUND = {name: (routine.InOrder(name), {}) for name in routine.ORDERS} | {
    "on-moments": (routine.OnMoments(), {}),
    "accumulating": (routine.Accumulating(), {}),
    "sequential": (routine.Sequential(), {"update": "sequential"}),
    "stopping": (routine.Stopping(), {"min_step": 1e-3}),
    "six-digits": (routine.Routine(), {"digits": 6}),
    "zero-start": (GALLERY["ignores-the-start"][0], {"zero_start": True}),
    "two-features": (GALLERY["three-features"][0], {"max_features": 2}),
    "split-conventions": (GALLERY["cost-is-mse"][0], {"cost_convention": "mse"}),
    "sample-deviation": (GALLERY["sample"][0], {"ddof": 1}),
}
if os.environ.get("GDREF_PEERS"):
    from .subjects.peers import PEERS

    SOUND |= PEERS


def verdict_on(adapter, *operations, seed=0, shrink=False, **declared):
    if operations:
        adapter = SimpleNamespace(**{name: getattr(adapter, name) for name in operations})

    def ask(case):
        numbers = numbers_in(answer(adapter, case.request()), case)
        return [float(f"{number:.{declared.get('digits', 17)}g}") for number in numbers]

    return check(ask, Declaration(**declared), seed, shrink=shrink)


def assert_passes(verdict):
    assert [finding.failure.args for finding in verdict.findings] == []
    assert verdict.count("passed") > 0


@every_seed
@pytest.mark.parametrize("name", SOUND)
def test_sound_implementations_pass(name, seed):
    adapter, declared = SOUND[name]
    assert_passes(verdict_on(adapter, seed=seed, **declared))


@every_seed
@pytest.mark.parametrize("real, precision", [("double", "float64"), ("float", "float32")])
def test_the_documented_c_adapter_passes(tmp_path, real, precision, seed):
    program = tmp_path / "adapter"
    built = run(
        tool("cc"),
        "-O2",
        "-Wall",
        "-Werror",
        f"-DREAL={real}",
        ADAPTERS / "adapter.c",
        "-o",
        program,
    )
    assert built.returncode == 0, built.stderr
    with closing(Subject(None, [str(program)], 30)) as subject:
        assert_passes(check(subject.ask, Declaration(precision=precision), seed))


@every_seed
@pytest.mark.parametrize("name", ["adapter.js", "adapter.py", "numpy_adapter.py"])
def test_the_other_documented_adapters_pass(name, seed):
    path = str(ADAPTERS / name)
    if "numpy" in name:
        pytest.importorskip("numpy", reason="needs NumPy: see `tox -e numpy`")
    subject = (
        Subject(None, [tool("node"), path], 30) if name.endswith("js") else Subject(path, [], 30)
    )
    with closing(subject):
        assert_passes(check(subject.ask, Declaration(), seed))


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
    with closing(Subject(str(SUBJECTS / "reference.py"), [], 30)) as subject:
        verdict = check(subject.ask, Declaration(convention=convention, update=update))
    assert_passes(verdict)
    assert verdict.count("not checked") == (0 if update == "simultaneous" else 4)
    assert set(verdict.grades.values()) == {15}


@pytest.mark.parametrize(
    "adapter, flags",
    [
        (GALLERY["ignores-the-start"][0], ["--zero-start"]),
        (routine.Stopping(), ["--min-step 0.001"]),
        (GALLERY["float32-inside"][0], ["--precision float32"]),
        (GALLERY["gradient-0.01%-off"][0], []),
        (
            lambda w, **given: GALLERY["w-then-b"][0].descend(
                w=[0.0] * len(w), **{**given, "b": 0.0}
            ),
            ["--zero-start"],
        ),
        (
            lambda **given: [f"{v:g}" for v in flattened(routine.Routine().descend(**given))],
            ["--digits 6"],
        ),
        (lambda w, **given: routine.Routine().descend(w=w[:1], **given), ["--max-features 1"]),
    ],
)
def test_a_forgotten_declaration_is_suggested(adapter, flags):
    verdict = verdict_on(SimpleNamespace(descend=getattr(adapter, "descend", adapter)), shrink=True)
    assert (verdict.diagnoses, verdict.findings[0].diagnosis.flags) == ([], flags)


def test_the_gallery_covers_every_named_mistake():
    assert {name for _, names, _ in GALLERY.values() for name in names} == set(ADVICE)


@pytest.mark.parametrize("name", GALLERY)
def test_each_root_cause_is_one_finding_with_its_own_diagnosis(name):
    adapter, diagnoses, shown_by = GALLERY[name]
    offered = ["cost", "gradient", "descend"] if shown_by in ("cost", "descend") else [shown_by]
    verdict = verdict_on(adapter, "predict", *offered)
    assert (verdict.diagnoses, len(verdict.findings)) == (diagnoses, len(diagnoses) or 1)


@pytest.mark.parametrize("name", [name for name in GALLERY if GALLERY[name][2] == "descend"])
def test_descend_alone_shows_the_same(name):
    verdict = verdict_on(GALLERY[name][0], "descend")
    assert (verdict.diagnoses, len(verdict.findings)) == (GALLERY[name][1], 1)


@pytest.mark.parametrize(
    "declared",
    [{"precision": "float32", "digits": 6}, {"zero_start": True, "max_features": 1}],
    ids=str,
)
def test_diagnoses_survive_declared_limits(declared):
    for name, (adapter, diagnoses, shown_by) in GALLERY.items():
        if diagnoses and shown_by == "descend":
            # With one feature, dividing by n is the half_sse convention.
            blurred = name == "n-for-m" and "max_features" in declared
            wanted = ["other-convention"] if blurred else diagnoses
            assert verdict_on(adapter, "descend", **declared).diagnoses == wanted, name


@pytest.mark.parametrize(
    "name", ["mse", "half-sse", "sse", "cost-is-mse", "gradient-is-mse", "sample"]
)
def test_the_flags_that_it_suggests_make_it_pass(name):
    operations = GALLERY[name][0], "cost", "gradient", "z_score"
    [finding] = verdict_on(*operations).findings
    pairs = (flag[2:].replace("-", "_").split() for flag in finding.diagnosis.flags)
    assert_passes(verdict_on(*operations, **{k: int(v) if k == "ddof" else v for k, v in pairs}))


@pytest.mark.parametrize(
    "name, m, n", [("w-then-b", 1, 1), ("three-features", 1, 3), ("17-rows", 17, 1)]
)
def test_failures_shrink(name, m, n):
    case = verdict_on(GALLERY[name][0], "descend", shrink=True).findings[0].failure.case
    assert (case.m, case.n, case.steps) == (m, n, 1)


@pytest.mark.parametrize(
    "clause, name",
    [
        ("GRAD-2", "gradient-0.01%-off"),
        ("STEP-2", "ascent"),
        ("STEP-3", "ridge"),
        ("RATE-1", "stochastic-over-m"),
        ("RATE-2", "mse"),
        ("RATE-3", "mse"),
        ("RATE-4", "b-fixed"),
        ("COST-3", None),
    ],
)
def test_each_derived_property_can_fail_by_itself(clause, name):
    adapter = (
        GALLERY[name][0]
        if name
        else SimpleNamespace(cost=lambda **given: -routine.Routine().cost(**given))
    )
    verdict = check(
        lambda case: numbers_in(answer(adapter, case.request()), case),
        Declaration(),
        only=clause,
        shrink=False,
    )
    assert verdict.count("failed") == 1
