"""The suite that validates other implementations. See docs/validating.md.

Start with verdict.py, which runs the whole check. It tests the claims in properties/basic.py. A
claim is one thing that a clause of docs/spec.md demands, such as "the cost is convex".

The implementation under test is called the subject. An operation is one of its functions, such as
`descend`, and a case is one call to it. A declaration is a flag such as `--convention mse`.

    protocol, settings, options, case, failure
                   the operations, the declarations and their flags, and the basic records
    subjects/      talk to an implementation: a program, the adapter's host, a submission
    expected/      what is right: gdref's answers, the allowed error, the comparison
    cases/         what is asked: tables, published vectors, fixed, exact and random cases
    properties/    what must hold
    vectors/       the fixed cases as JSON and as C
    diagnosis/     why it failed. This explains a verdict, and never changes one
    verdict        the whole check
    report/        text and JSON
    in_process, in_subprocess, classroom/, test_implementation
                   the entry points: `check(...)`, the command, `--each`, and pytest

Each part imports only from those above it, and only the entry points import subjects/.

Five records carry a wrong answer to the report:

- A Failure is one case that went wrong, with the numbers or the error that it gave.
- A Result is one claim on one operation: passed, not checked, or failed with a Failure.
- An Explanation is all that could be measured about one operation that failed.
- A Fault is a failed Result with its operation's Explanation, and any flags that might fix it.
- A Finding is a group of Faults that have the same cause. The report prints a section for each.
"""

# These need Hypothesis, and `gdref vectors` must work without it.
lazy from .in_process import Report, check

__all__ = ["Report", "check"]
