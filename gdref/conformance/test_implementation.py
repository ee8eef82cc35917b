"""The suite as pytest tests, one for each clause.

GDREF_IMPLEMENTATION is the adapter, or `-- COMMAND`. GDREF_OPTIONS holds any other flags.
"""

from __future__ import annotations

import os
import shlex
from contextlib import suppress

import pytest

from ..cli.check_command import verdict_on
from ..cli.main import parse
from ..errors import GdrefError
from .cases import Declaration
from .properties import properties
from .report import describe
from .suite import Verdict

IMPLEMENTATION = os.environ.get("GDREF_IMPLEMENTATION", "")
if not IMPLEMENTATION:
    pytest.fail("set GDREF_IMPLEMENTATION to the path of your adapter", pytrace=False)
ARGUMENTS = ["check", *shlex.split(os.environ.get("GDREF_OPTIONS", ""))]
ARGUMENTS += shlex.split(IMPLEMENTATION) if IMPLEMENTATION[:3] == "-- " else [IMPLEMENTATION]
OPTIONS = None
with suppress(SystemExit):
    OPTIONS = parse(ARGUMENTS)
if not OPTIONS:
    pytest.fail("GDREF_OPTIONS is not valid: see the usage message", pytrace=False)


@pytest.fixture(scope="module")
def verdict() -> Verdict:
    assert OPTIONS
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
