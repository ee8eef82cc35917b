"""A vendored copy is typed, for a user's program and at run time."""

import ast
import inspect
import pydoc
import re
import sys
import typing

import pytest

import gdref
from gdref import records
from gdref.exact import Ratio

from ..support import ROOT, run, vendor, vendor_one_file

PROGRAM = """
from fractions import Fraction

from vendor import lines
from vendor.lines import Descent, Fit, Moments, Scaler, Search, Solution, Step, Visit


def show(step: Step) -> float:
    return step.cost + step.w[0]


def visit(at: Visit) -> float:
    return at.point[0]


xs, ys = [[1.0, 2.0], [2.0, 1.0], [4.0, 4.5]], [1, 2, 4]
moments: Moments = lines.Moments(xs, ys) + Moments()
moments.add((1, Fraction(1, 3)), 2.5)
moments.remove((1, Fraction(1, 3)), 2.5)
moments = Moments.from_text(moments.to_text()) - Moments()
line: Fit = lines.fit(moments)
best: Solution = lines.least_squares([1, 2, 3], (y for y in ys), intercept=False)
end: Descent = lines.descend(xs, ys, alpha=0.1, steps=9, convention="mse", on_step=show)
search: Search = lines.minimize(lambda at: [2 * at[0]], [1], alpha=0.1, steps=9, on_step=visit)
scaler: Scaler = lines.z_score(xs)
scaler = Scaler(centers=scaler.centers, spreads=[2, 0.5])
w, b = scaler.unscale(line.w, line.b)
predictions: list[float] = lines.predict(scaler.transform(xs), w, b)
rows: int = moments.rows
try:
    lines.fit(xs, ys)
except lines.PrecisionLost as lost:
    b = lost.result.b + (lost.offset or 0)
"""
MISUSES = [
    'lines.cost(xs, ys, w, b, convention="MSE")',
    'lines.descend(xs, ys, alpha=0.1, steps=9, update="batch")',
    "lines.fit(xs, ys, False)",
    "lines.fitt(xs, ys)",
    "print(line.slope)",
    "text: str = line.b",
]
FORMS = {
    "folder": vendor,
    "whole": lambda path: vendor_one_file(path.with_suffix(".py")),
    "board": lambda path: vendor_one_file(path.with_suffix(".py"), "--board"),
}


@pytest.mark.parametrize("checker", [["mypy", "--strict"], ["pyright"]], ids=lambda c: c[0])
def test_a_checker_finds_each_misuse_and_nothing_else(tmp_path, checker):
    pytest.importorskip(checker[0], reason="see `tox -e test`")
    for form, write in FORMS.items():
        write(tmp_path / form / "lines")
        (tmp_path / form / "__init__.py").touch()
        program = PROGRAM.replace("from vendor", f"from {form}") + "\n".join(MISUSES)
        (tmp_path / f"uses_{form}.py").write_text(program, encoding="utf-8")
    env = {"PYTHONPATH": "", "PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}
    result = run(sys.executable, "-m", *checker, ".", cwd=tmp_path, env=env)
    found = set(re.findall(r"(\w+\.py):(\d+)\b.* (?:error|warning):", result.stdout))
    first = PROGRAM.count("\n") + 1
    lines = range(first, first + len(MISUSES))
    assert found == {(f"uses_{form}.py", str(n)) for form in FORMS for n in lines}, result.stdout


@pytest.mark.parametrize("name", gdref.__all__)
def test_annotations_can_be_read_at_run_time(name):
    public = getattr(gdref, name)
    typing.get_type_hints(public)
    members = vars(public).values() if inspect.isclass(public) else [public]
    for function in filter(inspect.isfunction, members):
        if function.__module__.startswith("gdref") and function.__name__ != "__annotate__":
            assert "return" in typing.get_type_hints(function)


def test_micropython_s_records_have_the_same_fields():
    tree = ast.parse((ROOT / "gdref" / "records.py").read_text(encoding="utf-8"))
    calls = [n for n in ast.walk(tree) if isinstance(n, ast.Call) and n.func.id == "namedtuple"]
    bare = {call.args[0].value: tuple(call.args[1].value.split()) for call in calls}
    public = (getattr(gdref, name) for name in gdref.__all__)
    assert bare == {
        kind.__name__: kind._fields for kind in public if kind.__module__ == records.__name__
    }


def test_help_opens_with_what_gdref_is_for():
    assert "Linear regression by gradient descent" in pydoc.render_doc(gdref)[:120]
    assert "reference implementation" in pydoc.render_doc(gdref)[:300]


def test_a_scaler_shows_its_numbers():
    assert repr(gdref.min_max([10, 50])) == "Scaler(centers=[10.0], spreads=[40.0])"


def test_ratios_compare_by_value():
    half, same, more = Ratio(1, 2), Ratio(2, 4), Ratio(2, 3)
    assert half == same and half <= same and half >= same and not (half < same or half > same)
    assert half != more and half < more and half <= more and more > half and more >= half
    assert not (more <= half or half >= more or half == "1/2")
    assert repr(same) == "Ratio(2, 4)"


@pytest.mark.parametrize("name", [name for name in gdref.__all__ if name.islower()])
def test_data_may_be_given_by_name_and_options_must_be(name):
    options = "convention intercept ddof steps update min_step on_step".split()
    if name in ("descend", "minimize"):
        options += ["alpha", "w", "b"]
    for parameter in inspect.signature(getattr(gdref, name)).parameters.values():
        is_option = parameter.name in options
        assert parameter.kind == (
            parameter.KEYWORD_ONLY if is_option else parameter.POSITIONAL_OR_KEYWORD
        )


def test_the_documented_names_stand():
    names = """GdrefError InvalidInput Moments NotConverged PrecisionLost best_intercept
        condition_number cost descend fit gradient least_squares max_learning_rate
        mean_normalization min_max minimize predict sequential_step simultaneous_step z_score
        Descent Fit Scaler Search Solution Step Visit"""
    assert sorted(names.split()) == gdref.__all__
