"""Run the suite on a subject in this process."""

import math
from types import SimpleNamespace
from unittest.mock import patch

from gdref.conformance.protocol import flattened
from gdref.conformance.settings import plan_from
from gdref.conformance.subjects.host import answer
from gdref.conformance.subjects.replies import numbers_in
from gdref.conformance.verdict import judge


def offering(adapter, *operations):
    return SimpleNamespace(**{name: getattr(adapter, name) for name in operations})


def printing(function, form):
    """Wrap the function so that its results are rounded by a format such as ".2f"."""
    return lambda **given: [float(format(value, form)) for value in flattened(function(**given))]


def verdict_on(adapter=None, /, timeout=math.inf, **keywords):
    """Operations come from the adapter or from the keywords, and settings from the keywords."""
    adapter = adapter or SimpleNamespace(**keywords)

    def ask(case):
        return numbers_in(answer(adapter, case.request), case)

    return judge(ask, plan_from(keywords), timeout)


def fails(adapter=None, /, **keywords):
    """Whether the check fails. This skips the diagnosis, which is slow."""
    with patch("gdref.conformance.verdict.diagnose", lambda *given: ([], {})):
        return verdict_on(adapter, **keywords).status == "failed"


def assert_passes(verdict):
    assert [fault.failure.args for finding in verdict.findings for fault in finding.faults] == []
    assert verdict.count("passed") > 0 and verdict.observations == []
