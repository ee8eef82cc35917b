"""The suite that validates other implementations. See docs/validating.md.

verdict.py is the whole check on one page. It tries claims: each says one thing that a clause of
docs/spec.md demands. The claims are in properties/basic.py.

    protocol, settings, options, case, failure
                   the base: the operations, the declarations and their flags, one request
    subjects/      talk to an implementation: a program, the adapter's host, a submission
    expected/      what is right: gdref's answers, the allowed error, the comparison
    cases/         what is asked: tables, published vectors, fixed, exact and random cases
    properties/    what must hold
    vectors/       the fixed cases as JSON and as C
    diagnosis/     why it failed, with formulas/ inside. It decides no verdict, and nothing outside
                   it names a mistake
    verdict        the whole check
    report/        text and JSON
    in_process, in_subprocess, classroom/, test_implementation
                   the ways in: `check(...)`, the command, `--each`, and pytest

Each part imports only from those above it, and only the ways in import subjects/.

Five records carry a wrong answer to the report:

- A Failure is one case that went wrong, with the numbers or the error that it gave.
- A Result is one claim on one operation: passed, not checked, or failed with a Failure.
- An Explanation is all that could be measured about one operation that failed.
- A Fault joins a failed Result to its operation's Explanation, and to what could be declared.
- A Finding is the Faults that have one cause. The report prints a section for each.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .in_process import Report, check

__all__ = ["Report", "check"]


def __getattr__(name: str) -> object:
    """These load on first use, as they need Hypothesis and `gdref vectors` does not."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".in_process", __name__), name)
