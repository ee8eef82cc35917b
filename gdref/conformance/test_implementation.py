"""The suite as pytest tests, one for each clause.

GDREF_IMPLEMENTATION is the adapter, or `-- COMMAND`. GDREF_OPTIONS holds any other flags.
"""

import os
from argparse import ArgumentParser
from typing import NoReturn

import pytest

from ..errors import GdrefError
from ..host.arguments import with_starts_as_values
from .in_subprocess import judge_program
from .options import add_check, split_off_command
from .properties.suite import PASSED, clauses_under
from .report.finding import described
from .settings import Plan, plan_from
from .subjects import shell
from .subjects.program import Target
from .verdict import Verdict


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise GdrefError(f"GDREF_OPTIONS is not valid: {message}")


def from_environment() -> tuple[Target, Plan]:
    implementation = os.environ.get("GDREF_IMPLEMENTATION", "")
    words = shell.split(os.environ.get("GDREF_OPTIONS", ""))
    words += shell.split(implementation) if implementation.startswith("-- ") else [implementation]
    flags, command = split_off_command(words)
    parser = Parser()
    add_check(parser)
    options = parser.parse_args(with_starts_as_values(flags))
    options.command = command
    if not (options.adapter or command):
        raise GdrefError("set GDREF_IMPLEMENTATION to the path of your adapter")
    return Target.from_options(options), plan_from(vars(options))


def give_up(error: GdrefError) -> NoReturn:
    raise pytest.fail.Exception(str(error), pytrace=False) from None


try:
    TARGET, PLAN = from_environment()
except GdrefError as error:
    give_up(error)


@pytest.fixture(scope="module")
def verdict() -> Verdict:
    try:
        return judge_program(TARGET, PLAN)
    except GdrefError as error:
        give_up(error)


@pytest.mark.parametrize("clause", clauses_under(PLAN.declared))
def test_clause(verdict: Verdict, clause: str) -> None:
    for finding in verdict.findings:
        shown, *others = finding.clauses
        if clause == shown:
            pytest.fail(described(finding, PLAN, TARGET), pytrace=False)
        if clause in others:
            pytest.fail(f"see {shown}", pytrace=False)
    result = verdict.by_clause[clause]
    if result.status != PASSED:
        pytest.skip(f"{clause} {result.obstacle}")
