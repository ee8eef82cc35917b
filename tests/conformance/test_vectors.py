"""`gdref vectors`, as JSON and as a C header."""

import hashlib
import json
from functools import cache

import pytest

from gdref.conformance.protocol import flattened
from gdref.conformance.subjects.host import answer

from ..subjects import reference
from ..subjects.gallery import GALLERY
from ..subjects.routine import Routine, Sequential
from ..support import ADAPTERS, run, tool
from .commands import gdref_here

SMALL = "--precision", "float32", "--max-rows", 8, "--max-features", 1


@cache
def printed(*flags):
    return gdref_here("vectors", *flags).stdout


def cases(*flags):
    return json.loads(printed(*flags))["cases"]


def failures(adapter, *flags):
    def passes(case):
        actual = flattened(getattr(adapter, case["operation"])(**case["inputs"]))
        assert actual == list(map(float, answer(adapter, case["request"]).split()))
        assert len(actual) == len(case["expected"]) == len(case["allowed_error"])
        rows = zip(actual, case["expected"], case["allowed_error"])
        return all(abs(value - wanted) <= allowed for value, wanted, allowed in rows)

    assert len({case["id"] for case in cases(*flags)}) == len(cases(*flags))
    return [case for case in cases(*flags) if not passes(case)]


def test_a_sound_routine_passes_within_tight_bounds():
    assert failures(Routine()) == []
    for case in cases():
        # The one-pass variance is allowed, and it keeps few digits of a nearly constant column.
        share = 1e-2 if case["id"].endswith("nearly-constant") else 1e-6
        assert max(case["allowed_error"]) < share * max(map(abs, [*case["expected"], 1]))


@pytest.mark.parametrize(
    "added, digest",
    [(slice(129), "31dc42e39366"), (slice(129, None), "71bba67ba3b1")],
    ids=["irregular numbers", "real shapes"],
)
def test_version_1_keeps_its_ids_and_their_meaning(added, digest):
    """Users store these ids. To change a case, give it a new id or raise the version."""
    lasting = sorted((case["id"], case["request"], case["expected"]) for case in cases()[added])
    assert hashlib.sha256(repr(lasting).encode()).hexdigest()[:12] == digest
    assert json.loads(printed())["version"] == 1


@pytest.mark.parametrize(
    "adapter, name",
    [
        (GALLERY["maximum-from-0"][0], "min_max/all-negative"),
        (GALLERY["zero-ys"][0], "gradient/with-zeros"),
        (GALLERY["flags-unscaled"][0], "z_score/zeros-and-ones"),
        (GALLERY["deviation-of-0"][0], "z_score/constant-that-rounds"),
    ],
)
def test_a_fault_that_real_data_would_meet_fails(adapter, name):
    assert name in [case["id"] for case in failures(adapter)]


def test_each_case_is_on_a_line_of_its_own():
    assert [json.loads(line.rstrip(",")) for line in printed().splitlines()[1:-1]] == cases()


def test_vectors_follow_the_declaration():
    usual, other = cases()[1], cases("--precision", "float32", "--convention", "mse")[1]
    assert usual["operation"] == "cost" and other["expected"] == [2 * usual["expected"][0]]
    assert other["allowed_error"][0] > 1e8 * usual["allowed_error"][0]


def test_sequential_cases_have_ids_of_their_own():
    flags = "--update", "sequential"
    assert failures(Sequential(), *flags) == []
    failed = {case["id"] for case in failures(Routine(), *flags)}
    assert "sequential-step/uncentred" in failed and not failed & {case["id"] for case in cases()}


def test_exact_vectors_pass_gdref_and_not_plain_floats():
    assert failures(reference, "--exact") == []
    assert {case["id"] for case in cases()} < {case["id"] for case in cases("--exact")}
    [tenth] = (case for case in cases("--exact") if case["id"] == "SCALE-4/z_score/constant-0.1")
    assert (tenth["expected"], tenth["allowed_error"]) == ([0, 0, 0], [0, 0, 0])


@pytest.mark.parametrize("rows, features", [(8, 2), (7, 2), (9, 1)])
def test_limits_leave_cases_out_and_change_none(rows, features):
    def fits(xs):
        return len(xs) <= rows and len(xs[0]) <= features

    wanted = [case for case in cases() if fits(case["inputs"]["xs"])]
    assert cases("--max-rows", rows, "--max-features", features) == wanted


def test_limits_that_leave_nothing_are_refused():
    result = gdref_here("vectors", "--max-rows", 1, "--max-features", 1)
    assert (result.returncode, result.stdout) == (2, "") and "--max-rows" in result.stderr


def test_the_small_set_fits_a_small_board():
    assert max(len(printed(*SMALL)), len(printed("--format", "c", *SMALL))) < 40_000


def run_in_c(folder, flags, change=("", "")):
    (folder / "gdref_vectors.h").write_text(printed("--format", "c", *flags))
    (folder / "runner.c").write_text((ADAPTERS / "run_vectors.c").read_text().replace(*change))
    strict = "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"
    built = run(tool("cc"), *strict, "runner.c", "-o", "runner", cwd=folder)
    assert built.returncode == 0, built.stderr
    return run(folder / "runner")


@pytest.mark.parametrize("flags", [(), ("--precision", "float32"), SMALL])
def test_the_documented_runner_passes_every_case_that_it_offers(tmp_path, flags):
    offered = sum(case["operation"] in ("predict", "descend") for case in cases(*flags))
    result = run_in_c(tmp_path, flags)
    skipped = len(cases(*flags)) - offered
    assert result.stdout == f"{offered} passed, 0 failed, {skipped} skipped\n"
    assert result.returncode == 0


@pytest.mark.parametrize(
    "flags, change", [(SMALL, ("sums[j] / m", "sums[j] / (m + 1)")), (("--exact",), ("", ""))]
)
def test_the_documented_runner_fails_a_wrong_routine(tmp_path, flags, change):
    result = run_in_c(tmp_path, flags, change)
    assert result.returncode == 1 and " (LOOP-1)\n" in result.stdout
