"""Several runs side by side, their start, and the skipping of a settled run."""

import os
import subprocess
import sys
from fractions import Fraction
from itertools import product
from xml.etree import ElementTree

import pytest

import gdref

from ..support import ROOT
from .fit_support import fit_text, run_main

SVG = "{http://www.w3.org/2000/svg}"
XS, YS = [1, 2, 3, 4, 5], [5, 7, 9, 11, 14]
LINE = "x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(XS, YS))
UPDATES = "simultaneous", "sequential"
BOTH = "--update simultaneous --update sequential"
# The features are uncorrelated, their means are 0, and a's spread is ten times b's.
PLANE = "a,b,y\n-10,-1,1\n-10,1,4\n10,-1,9\n10,1,13\n"


@pytest.fixture
def fit(tmp_path):
    return lambda options, text=LINE: fit_text(tmp_path, text, *options.split())


@pytest.fixture
def plot(tmp_path):
    def plot(options, text=LINE):
        result = fit_text(tmp_path, text, *options.split(), "--plot", tmp_path / "out.svg")
        assert result.status < 2, result.err
        drawn = (tmp_path / "out.svg").read_text(encoding="utf-8")
        assert "nan" not in drawn and "inf" not in drawn
        return ElementTree.fromstring(drawn)

    return plot


def test_each_combination_is_the_library_s_run(fit):
    options = f"--alpha 0.01 --alpha 0.1 --alpha 0.3 {BOTH} --steps 40 --start -1.5 2"
    wanted = [
        {"alpha": alpha}
        | gdref.descend(XS, YS, alpha=alpha, update=update, steps=40, w=[-1.5], b=2)._asdict()
        for alpha, update in product([0.01, 0.1, 0.3], UPDATES)
    ]
    assert fit(options + " --json").report["runs"] == wanted
    lines = fit(options).out.splitlines()[3:9]
    assert [line.lstrip("* ").split()[:2] for line in lines] == [
        [str(run["alpha"]), run["update"]] for run in wanted
    ]


@pytest.mark.parametrize("scale", ["", "--scale min-max"])
def test_the_answer_is_the_run_of_least_cost(fit, scale):
    options = f"--steps 40 {scale} --alpha 0.1"
    several = fit(f"--alpha 0.01 {options} --alpha 9 --json").report
    assert several.pop("runs")[2]["status"] == "diverged"
    assert several == fit(f"{options} --json").report
    text = fit(f"--alpha 0.01 {options} --alpha 9").out
    assert [line.split()[1] for line in text.splitlines() if line.startswith("*")] == ["0.1"]


def test_a_diverging_run_is_not_the_answer_while_its_cost_is_low(fit):
    report = fit("--alpha 0.17 --alpha 1e-9 --steps 1 --start 2.74 0.67 --json").report
    diverging, slow = report["runs"]
    assert diverging["status"] == "diverged" and diverging["cost"] < slow["cost"]
    assert report["alpha"] == 1e-9


@pytest.mark.parametrize(
    "rates, reason",
    [
        ("0.1 --alpha 0.01", "which has the least cost"),
        ("0.1 --alpha 9", "which has the least cost of those that did not diverge"),
        ("8 --alpha 9", "though all of them diverged"),
    ],
)
def test_the_report_says_why_a_run_is_marked(fit, rates, reason):
    assert f"the run marked *, {reason}.\n" in fit(f"--alpha {rates} --steps 5").out


def test_one_run_given_twice_is_one_run(fit):
    for form in "", "--json":
        once = fit(f"--alpha 0.1 --steps 9 {form}")
        assert fit(f"--alpha 0.1 --alpha 0.10 --steps 9 {form}") == once
    assert "runs" not in once.report


def test_predictions_come_from_the_answer(fit, tmp_path):
    model, new = tmp_path / "model.json", tmp_path / "new.csv"
    new.write_text("x\n7\n")
    result = fit(f"--alpha 9 --alpha 0.1 --alpha 0.01 --steps 40 --json --predict {new}")
    model.write_text(result.out)
    run = gdref.descend(XS, YS, alpha=0.1, steps=40)
    [wanted] = gdref.predict([7], run.w, run.b)
    assert result.report["predictions"] == [wanted]
    assert run_main("predict", model, new).out == f"x,predicted y\n7,{wanted}\n"

    result = fit("--alpha 9 --alpha 8 --steps 999 --json")
    model.write_text(result.out)
    assert result.status == 1 and "diverged" in run_main("predict", model, new).err


def test_the_trace_tells_runs_apart(fit):
    lines = fit("--alpha 0.1 --alpha 0.05 --steps 1 --trace").out.splitlines()[:5]
    assert [line.split("\t")[:3] for line in lines] == [
        ["alpha", "update", "step"],
        *([alpha, "simultaneous", step] for alpha in ("0.1", "0.05") for step in "01"),
    ]


@pytest.mark.parametrize("start", ["-1 -2", "-.5 3", "-1e-05 -2E+3", "4 -1.", "-0 -0.0"])
def test_a_start_may_be_negative(fit, start):
    report = fit(f"--start {start} --alpha 0.1 --steps 0 --json").report
    assert str([*report["w"], report["b"]]) == str([float(x) + 0.0 for x in start.split()])


def test_the_start_is_on_the_scaled_features(fit):
    report = fit("--start 8 1 --scale min-max --alpha 0.1 --steps 0 --json").report
    assert (report["w"], report["b"]) == ([2], -1)


@pytest.mark.parametrize(
    "options, words",
    [
        ("--alpha 1 --steps 1 --start 1", "has 1 number, and needs 2: a weight for x, and"),
        ("--alpha 1 --steps 1 --start 1 2 3", "has 3 numbers"),
        ("--start 1 2", "--start needs --alpha"),
    ],
)
def test_a_wrong_start_is_refused(fit, options, words):
    assert words in fit(options).err


@pytest.mark.parametrize("value", ["nan", "inf", "-1e999", "-1x"])
def test_a_start_must_be_finite(fit, value):
    with pytest.raises(SystemExit, match="2"):
        fit(f"--alpha 1 --steps 1 --start 1 {value}")


def test_lines_that_agree_to_the_bit_are_printed_once(fit):
    text = fit("", PLANE + "30,2,20\n").out
    assert "worked out many of those steps at once" in text and "must stay below" not in text
    assert text.count("closed form") == 1 and "the same line, to the bit" in text
    text = fit("--alpha 0.1 --steps 900").out  # which agrees in every digit shown
    assert "descent   closed form" in text and "to the bit" not in text and "at once" not in text


@pytest.mark.parametrize("count", [2, 16])
def test_each_run_has_its_own_ink_in_each_panel_and_in_the_key(plot, count):
    root = plot("--steps 9 " + " ".join(f"--alpha {k / 100}" for k in range(1, count + 1)))

    def inks(elements):
        return [(each.get("stroke"), each.get("stroke-dasharray")) for each in elements]

    key = inks(root[-1].iter(SVG + "line"))
    assert len(set(key)) == count and inks(root.iter(SVG + "polyline")) == key * 2 + key[::-1]
    assert "α = 0.02, simultaneous, 9 steps: steps ran out" in root.itertext()


def test_a_diverging_run_leaves_the_others_their_frame(plot):
    def contours(root):
        return [ellipse.attrib for ellipse in root.iter(SVG + "ellipse")]

    root = plot("--alpha 0.1 --alpha 9 --steps 99")
    assert contours(root) == contours(plot("--alpha 0.1 --steps 99"))
    costs = [
        float(pair.split(",")[1])
        for pair in list(root.iter(SVG + "polyline"))[2].get("points").split()
    ]
    assert costs[-1] - costs[0] > 150  # pixels


@pytest.mark.parametrize(
    "options, ratio",
    [("", 10), ("--scale z-score", 1), ("--scale mean-normalization", 1)],
)
def test_the_contours_of_two_weights_have_their_true_shape(plot, options, ratio):
    ellipse = next(plot(f"--alpha 0.01 --steps 9 {options}", PLANE).iter(SVG + "ellipse"))
    assert float(ellipse.get("ry")) / float(ellipse.get("rx")) == pytest.approx(ratio, rel=1e-4)


def test_fit_s_contours_are_those_of_the_z_scores(plot):
    text = PLANE + "30,2,20\n"
    drawn = [plot(options, text) for options in ("", "--alpha 1 --steps 99 --scale z-score")]
    first, second = (
        [
            float(ellipse.get(axis))
            for ellipse in root.iter(SVG + "ellipse")
            for axis in ("rx", "ry")
        ]
        for root in drawn
    )
    assert first and first == pytest.approx(second, rel=1e-4)


@pytest.mark.parametrize(
    "options", ["", "--alpha 0.1 --steps 9", f"--alpha 1e-9 --alpha 1e300 {BOTH} --steps 9"]
)
@pytest.mark.parametrize(
    "rows",
    [
        "1,1,1",
        "1,2,1\n2,4,5\n3,6,4",
        "0,0,1\n0,0,2",
        "1,1,1\n1,2,5\n1,4,4",
        "1e300,1,1\n-1e300,2,5\n1e299,4,4",
        "1e-300,1,1\n2e-300,3,5\n5e-300,4,4",
        "1e-150,1e150,1\n2e-150,3e150,5\n5e-150,4e150,4",
        "1e400,1,1e400\n2e400,3,3e400\n3e400,4,3e400",
    ],
)
def test_any_two_features_can_be_drawn(fit, plot, rows, options):
    text = f"a,b,y\n{rows}\n"
    result = fit(options, text)
    if result.status == 2:
        assert "floats cannot hold" in result.err
    else:
        words = set(plot(options, text).itertext())
        assert {"actual y", "predicted y"} <= words and words & {"Cost by step", "The residuals"}


@pytest.mark.parametrize("start", ["1e308 -1e308", "1e200 1", "5e-324 0", "2.2 2.6"])
def test_any_start_can_be_drawn(plot, start):
    assert "Cost by step" in plot(f"--alpha 0.1 --alpha 0.3 --steps 9 --start {start}").itertext()


SETTLING = f"--alpha 0.1 --steps {10**15 + 7} --json"  # which could never end without skipping


def test_a_plot_keeps_the_skipping(fit, tmp_path):
    assert fit(f"{SETTLING} --plot {tmp_path / 'out.svg'}").report == fit(SETTLING).report


@pytest.mark.parametrize("steps", [119, 120, 121, 240, 241, 1001, 1002])
@pytest.mark.parametrize("alpha", [0.5, 1, 2])  # which settle late, at once, and in a cycle of two
def test_a_plot_changes_no_bit_of_a_run(fit, tmp_path, alpha, steps):
    options = f"--alpha {alpha} --steps {steps} --scale z-score --json"
    assert fit(f"{options} --plot {tmp_path / 'out.svg'}") == fit(options)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_keeps_the_skipping(fit):
    terminal, child_end = os.openpty()
    command = [sys.executable, "-m", "gdref", "fit", "-", *SETTLING.split()]
    shown = subprocess.check_output(
        command, input=LINE, text=True, cwd=ROOT, stderr=child_end, timeout=60
    )
    os.close(child_end)
    os.close(terminal)
    assert shown == fit(SETTLING).out


def test_the_trace_skips_nothing(fit):
    lines = fit("--alpha 1 --steps 500 --scale z-score --trace --json").err.split("\n")[1:-2]
    assert [int(line.split("\t")[0]) for line in lines] == list(range(501))


@pytest.mark.parametrize(
    "options, sentence",
    [
        ("--alpha 0.1 --steps 9999", "On this data alpha must stay below 0.169048."),
        ("--alpha 9 --steps 9", "On this data alpha must stay below 0.169048."),
        ("--alpha 0.1 --steps 9 --convention mse", "On this data alpha must stay below 0.084524."),
        ("--alpha 1 --steps 9 --scale z-score", "On the scaled features alpha must stay below 2."),
        (
            "--alpha 0.1 --steps 9 --update sequential",
            "On this data gradient descent's alpha must stay below 0.169048.\n"
            "Sequential updates have a different limit.",
        ),
    ],
)
def test_every_run_with_an_alpha_ends_with_its_limit(fit, options, sentence):
    assert fit(options).out.endswith(f"\n{sentence}\n")


@pytest.mark.parametrize("scaler", [gdref.z_score, gdref.min_max, gdref.mean_normalization])
def test_scaling_has_the_library_s_bits_across_batches_with_other_decimals(fit, scaler):
    rows = [(f"{i * i % 97}.{'3' * (i // 1100 % 3)}", "0.1", f"{i % 13}.7") for i in range(4500)]
    text = "a,b,y\n" + "".join(",".join(row) + "\n" for row in rows)
    xs, ys = [list(map(Fraction, row[:2])) for row in rows], [Fraction(row[2]) for row in rows]
    run = gdref.descend(scaler(xs).transform(xs), ys, alpha=0.3, steps=9)
    report = fit(f"--alpha 0.3 --steps 9 --json --scale {scaler.__name__}", text).report
    assert (report["w"], report["b"]) == scaler(xs).unscale(run.w, run.b)


def test_the_printed_limit_is_rounded_down(fit):
    text = "x,y\n1,1\n-1,2\n" + "2,3\n-2,5\n" * 2  # the limit is 2/3
    assert fit("--alpha 0.1 --steps 1", text).out.endswith("below 0.666666.\n")
    assert "no alpha is small enough" in fit("--alpha 0.1 --steps 1", "x,y\n1e200,1\n2e200,3\n").out
