"""No sentence of a report is false, and the most serious fault comes first."""

import math
import re
from operator import sub

import pytest

from gdref.conformance import check
from gdref.conformance.failure import Failure, Kind, Unsupported
from gdref.conformance.in_process import Call
from gdref.conformance.protocol import flattened
from gdref.conformance.report.text import one_line
from gdref.conformance.settings import plan_from
from gdref.conformance.subjects.program import Target
from gdref.conformance.verdict import judge

from ..subjects import reference, routine, variants
from ..subjects.gallery import GALLERY, capped, stops_on_a_flat
from ..subjects.harness import verdict_on

RIGHT = routine.Routine()


def headlines(report):
    return re.findall(r"^(?:MISTAKE [\w-]+|FAILURE.*)", report.text, re.M)


def test_a_factor_of_a_wrong_term_has_no_name():
    report = check(cost=lambda **given: sum(RIGHT.errors(**given)) ** 2 / 12)
    assert headlines(report) == ["FAILURE in cost: a wrong term."]


def test_a_weights_derivative_is_not_blamed_where_dw_is_wrong_too():
    def gradient(xs, ys, w, b):
        dw, db = RIGHT.gradient(xs, ys, w, b)
        return [b * value for value in dw], dw[0]

    assert check(gradient=gradient).details["diagnoses"] == []


@pytest.mark.parametrize("limit", [{"alpha": 1e-3}, {"steps": 3}], ids=str)
def test_a_setting_that_is_only_capped_is_not_called_ignored(limit):
    def descend(**given):
        return RIGHT.descend(
            **given | {name: min(given[name], most) for name, most in limit.items()}
        )

    assert not [name for name in verdict_on(descend=descend).observations if "ignores" in name]


def test_running_out_of_steps_is_no_limit_on_the_features():
    def fit(xs, ys):
        w, b = [0.0] * len(xs[0]), 0.0
        for _ in range(100):
            old, (w, b) = [*w, b], RIGHT.step(xs, ys, w, b, 0.1)
            if max(abs(p - q) for p, q in zip(old, [*w, b])) < 1e-5:
                return w, b
        raise RuntimeError("out of steps")

    report = check(fit=fit, tolerance=0.01)
    assert "out of steps" in report.text and "features" not in report.text


@pytest.mark.parametrize("name, flags", [(None, []), ("mse", ["--convention mse"])])
def test_a_routine_for_one_feature_is_not_advised_to_declare_two(name, flags):
    def descend(xs, ys, w, b, alpha, steps):
        """With two features it gives a wrong answer, and with more it raises an error."""
        first, *others = w
        [second] = others or [None]
        own = GALLERY[name][0] if name else RIGHT
        [first], b = own.descend([[sum(x)] for x in xs], ys, [first], b, alpha, steps)
        return [first, *others], b

    [finding] = check(descend=descend).details["findings"]
    assert (sorted(finding["flags"]), finding["extent"]) == ([*flags, "--max-features 1"], None)
    assert finding["passing_command"]


def test_a_routine_that_is_right_up_to_its_limit_keeps_it():
    [finding] = verdict_on(descend=variants.with_features(1, 3)).findings
    assert finding.declare == {"max_features": 3} and finding.passing


def test_a_scaler_that_always_gives_nan_is_not_said_to_divide_by_a_zero_spread():
    assert verdict_on(z_score=lambda xs: [[float("nan")] * len(x) for x in xs]).observations == []


def test_two_causes_of_a_wrong_answer_make_neither_the_only_one():
    def cost(xs, ys, w, b):
        return RIGHT.cost(xs, ys, w, b) + (1 if len(w) > 1 or 0 in ys else 0)

    assert verdict_on(cost=cost).explanations["cost"].extent == ""


def test_a_run_that_ends_early_only_one_way_has_no_early_return():
    descend = variants.stopping(lambda J, start, old, new: max(map(sub, old, new)) < 1e-6)
    report = check(descend=descend, min_step=1e-6)
    assert (report.ok, report.details["diagnoses"]) == (False, [])
    assert "on purpose" not in report.text


def test_a_long_table_is_cut_to_the_rows_that_fail():
    report = check(cost=lambda xs, ys, w, b: RIGHT.cost(xs[:50], ys[:50], w, b))
    assert len(report.details["findings"][0]["inputs"]["xs"]) == 51


def from_y_and_doubled(xs, ys, w, b):
    dw = sum((w[0] * y + b - y) * x for [x], y in zip(xs, ys))
    return [2 * dw / len(xs)], 2 * RIGHT.gradient(xs, ys, w, b)[1]


@pytest.mark.parametrize(
    "functions, wanted, line",
    [
        (
            {"gradient": from_y_and_doubled, "max_features": 1},
            ["FAILURE in gradient: a wrong term."],
            "gradient: dw = 2·Σ (w·y + b − y)·x / m; db = 2·Σ (w·x + b − y) / m",
        ),
        (
            {"cost": GALLERY["m-minus-1"][0].cost, "descend": GALLERY["ascent"][0].descend},
            ["MISTAKE wrong-sign", "MISTAKE wrong-divisor"],
            "descend: wrong-sign",
        ),
        (
            {"descend": lambda **given: stops_on_a_flat(-1)(GALLERY["mse"][0], **given)},
            [
                "FAILURE in descend: wrong answer, even with convention='mse'.",
                "MISTAKE other-convention",
            ],
            "descend: wrong answer; other-convention",
        ),
        (
            {"descend": lambda alpha, **given: capped(1000)(None, alpha=2 * alpha, **given)},
            [
                "FAILURE in descend: wrong answer, even with convention='mse'.",
                "MISTAKE other-convention",
            ],
            "descend: stops-early; other-convention",
        ),
    ],
    ids=["a term", "a sign", "no known cause", "beneath a convention"],
)
def test_the_gravest_fault_leads(functions, wanted, line):
    assert headlines(check(**functions)) == wanted
    assert one_line(verdict_on(**functions), Call([])).startswith(line)


def test_a_finding_defines_the_symbols_that_it_uses_and_no_others():
    text = " ".join(check(descend=GALLERY["b-fixed"][0].descend).text.split())
    assert "m is the number of rows; Σ sums over the rows; f(x) is the prediction; dw" in text
    assert not re.search(r"\b2?c\b|J is", text)


def test_numpy_code_that_broadcasts_is_named():
    np = pytest.importorskip("numpy", reason="needs NumPy: see `tox -e numpy`")
    column, flat = (-1, 1), (-1,)
    for of_f, of_y, of_x in (column, column, flat), (column, flat, column), (flat, column, flat):
        for mean in np.mean, lambda values: np.sum(values) / len(values):

            def gradient(xs, ys, w, b, shapes=(of_f, of_y, of_x), mean=mean):
                f, y, x = map(np.reshape, (np.array(xs) * w + b, ys, xs), shapes)
                return mean((f - y) * x), mean(f - y)

            assert check(gradient=gradient, max_features=1).details["diagnoses"] == ["broadcast"]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_scaler_may_return_a_frame_over_numpy(library):
    frames = pytest.importorskip(library, reason="needs pandas and polars: see `tox -e numpy`")

    def z_score(xs):
        columns = zip(*RIGHT.z_score(xs))
        return frames.DataFrame({str(j): list(column) for j, column in enumerate(columns)})

    assert check(z_score=z_score).ok


def textbook_z_score(xs, ddof=0):
    def deviation(column):
        return RIGHT.deviation(column) * (len(column) / (len(column) - ddof)) ** 0.5

    scales = [(RIGHT.mean(column), deviation(column)) for column in zip(*xs)]
    return [[(x - mean) / spread for x, (mean, spread) in zip(row, scales)] for row in xs]


ONE_GAP = "the formula is right, and constant columns are the one gap"


@pytest.mark.parametrize(
    "functions, way_out",
    [
        ({"z_score": textbook_z_score}, {}),
        ({"z_score": GALLERY["deviation-of-0"][0].z_score}, {}),
        ({"z_score": textbook_z_score, "min_max": GALLERY["constant-to-nan"][0].min_max}, {}),
        ({"z_score": lambda xs: textbook_z_score(xs, ddof=1)}, {"ddof": 1}),
        ({"z_score": textbook_z_score, "cost": GALLERY["mse"][0].cost}, {"convention": "mse"}),
    ],
)
def test_a_scaler_that_fails_only_on_constants_is_told_so_and_how_to_pass(functions, way_out):
    way_out = way_out | {"skip": ["SCALE-4"]}
    report, call = check(**functions), Call(list(functions))
    assert not report.ok and report.text.count(ONE_GAP) == 1
    assert f"This passes:\n    {call.command_for(plan_from(way_out))}" in report.text
    assert f"passes with {call.spelled(way_out)}" in one_line(verdict_on(**functions), call)
    assert check(**functions, **way_out).ok


def test_the_sheet_says_that_the_formula_is_right():
    line = one_line(verdict_on(z_score=textbook_z_score), Target("adapter.py"))
    assert line == f"z_score: {ONE_GAP}; passes with --skip SCALE-4"


@pytest.mark.parametrize("settings", [{"only": "SCALE-4"}, {"skip": "SCALE-1"}, {"exact": True}])
def test_a_formula_that_did_not_pass_is_not_called_right(settings):
    report = check(z_score=textbook_z_score, **settings)
    assert not report.ok and ONE_GAP not in report.text


def test_skipping_constants_is_not_said_to_pass_beside_another_fault():
    report = check(z_score=textbook_z_score, descend=GALLERY["ascent"][0].descend)
    assert ONE_GAP in report.text and "This passes" not in report.text


def test_an_error_on_the_smallest_table_hides_no_wrong_answer():
    def cost(xs, ys, w, b):
        print("the third row is", xs[2])
        return RIGHT.cost(xs, ys, w, b) + 1

    report = check(cost=cost, max_features=1)
    [finding] = report.details["findings"]
    assert (finding["kind"], len(finding["inputs"]["xs"])) == ("wrong answer", 3)
    assert "no answer:\n    cost(xs=[[1.0], [3.0]], " in report.text and "IndexError" in report.text


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({"descend": RIGHT.descend, "min_step": 1e-3}, "not tested"),
        ({"descend": RIGHT.descend, "min_cost_change": 1e-3}, "not tested"),
        ({"least_squares": RIGHT.least_squares}, "not tried on a redundant column"),
    ],
)
def test_a_pass_says_what_it_did_not_test(keywords, words):
    report = check(**keywords)
    assert report.ok and words in report.text and words in report.details["note"]


def test_there_is_no_such_note_where_it_does_not_apply():
    assert check(cost=RIGHT.cost, min_step=1e-3).details["note"] is None
    assert check(least_squares=reference.least_squares, exact=True).details["note"] is None


@pytest.mark.parametrize(
    "changed",
    [lambda d: max(d, 0), lambda d: math.copysign(max(abs(d) - 50, 0), d), lambda d: max(d - 9, 0)],
    ids=["positive part", "soft threshold", "above 9"],
)
def test_a_step_of_zero_is_not_called_stopping_early(changed):
    class EveryStep(routine.Routine):
        def move(self, w, b, dw, db, alpha):
            return RIGHT.move(w, b, list(map(changed, dw)), changed(db), alpha)

    report = check(descend=EveryStep().descend)
    assert not report.ok and "stops-early" not in report.text and "on purpose" not in report.text


@pytest.mark.parametrize(
    "message, observations",
    [
        ("float division by zero", ["divides-by-zero-spread"]),
        ("invalid value encountered in divide", ["divides-by-zero-spread"]),
        ("an individual column is flat", []),
        ("a column is flat\nin the call divide(xs)", []),
    ],
)
def test_only_an_error_of_division_is_called_one(message, observations):
    def ask(case):
        if case.operation != "min_max":
            raise Unsupported(Kind.ERROR, case)
        if any(min(column) == max(column) for column in zip(*case.xs)):
            raise Failure(Kind.ERROR, case, message)
        return flattened(RIGHT.min_max(case.xs))

    assert judge(ask, plan_from({})).observations == observations
