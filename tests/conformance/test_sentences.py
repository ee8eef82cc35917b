"""No sentence of a report is false, and the gravest fault leads."""

import re
from operator import sub

import pytest

from gdref.conformance import check
from gdref.conformance.in_process import Call
from gdref.conformance.report.text import one_line

from ..subjects import routine, variants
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
        """With two features it runs on, wrongly, and with more it fails."""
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


def test_a_fault_that_large_x_shows_too_is_not_put_down_to_y():
    def gradient(**given):
        dw, db = RIGHT.gradient(**given)
        return [max(-1e3, min(value, 1e3)) for value in dw], db

    assert verdict_on(gradient=gradient).explanations["gradient"].extent == ""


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
            ["FAILURE in gradient: a wrong term.", "MISTAKE other-convention"],
            "gradient: dw = 2·Σ (w·y + b − y)·x / m; other-convention",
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
            "descend: right while db is not 0 at the start; wrong when it is; other-convention",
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
    ids=["a term", "a sign", "an extent", "beneath a convention"],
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
