"""The suite as pytest tests, one for each clause.

GDREF_IMPLEMENTATION names the adapter, and GDREF_OPTIONS holds any flags of `gdref check`.
"""

from __future__ import annotations

import os
import shlex

import pytest

from ..cli.check_command import verdict_on
from ..cli.main import parse
from ..errors import GdrefError
from .cases import Declaration
from .properties import properties
from .report import describe
from .suite import Verdict

if not os.environ.get("GDREF_IMPLEMENTATION"):
    raise pytest.UsageError("set GDREF_IMPLEMENTATION to the path of your adapter")
ARGUMENTS = [
    "check",
    os.environ["GDREF_IMPLEMENTATION"],
    *shlex.split(os.environ.get("GDREF_OPTIONS", "")),
]
OPTIONS = parse(ARGUMENTS)


@pytest.fixture(scope="module")
def verdict() -> Verdict:
    try:
        return verdict_on(OPTIONS)
    except GdrefError as error:
        problem = str(error)
    pytest.fail(problem, pytrace=False)


@pytest.mark.parametrize(
    "clause", [p.clause for p in properties(Declaration.from_options(OPTIONS))]
)
def test_clause(verdict: Verdict, clause: str) -> None:
    for finding in verdict.findings:
        if clause == finding.result.clause:
            pytest.fail(describe(finding, ["gdref", *ARGUMENTS]), pytrace=False)
        if clause in finding.echoes:
            pytest.fail(f"see {finding.result.clause}", pytrace=False)
    [result] = (result for result in verdict.results if result.clause == clause)
    if result.status != "passed":
        pytest.skip(f"{clause} {result.reason}")
