"""Run every property on an implementation, and gather the failures by root cause."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import InvalidInput
from .adapter_host import ARGUMENTS
from .cases import Case, Declaration
from .diagnosis import Diagnosis, diagnose
from .fixed import CLAUSES, fixed_cases, from_zero, probes
from .grading import grades
from .properties import Property, Trial, properties
from .search import no_files_left, smallest_failure
from .subject import Failure, Unsupported, Unusable
from .undeclared import missing_flags

# A fault in an operation usually shows again in those that are built from it.
BUILT_FROM = {
    "cost": ["predict"],
    "gradient": ["predict"],
    "descend": ["predict", "gradient"],
}


@dataclass
class Result:
    clause: str
    title: str
    reason: str = ""  # why it was not checked
    failure: Failure | None = None

    @property
    def status(self) -> str:
        return "not checked" if self.reason else "failed" if self.failure else "passed"


@dataclass
class Finding:
    result: Result
    failure: Failure
    diagnosis: Diagnosis
    echoes: list[str] = field(default_factory=list)  # other clauses that fail with it


@dataclass
class Verdict:
    declared: Declaration
    results: list[Result]
    findings: list[Finding]
    grades: dict[str, float | None]

    def count(self, status: str) -> int:
        return sum(result.status == status for result in self.results)

    @property
    def diagnoses(self) -> list[str]:
        return sorted({name for finding in self.findings for name in finding.diagnosis.mistakes})


def check(
    ask: Callable[[Case], list[float]],
    declared: Declaration,
    seed: int = 0,
    only: str | None = None,
    shrink: bool = True,
) -> Verdict:
    trial = Trial(ask, declared)
    with no_files_left():
        every = properties(declared)
        if only and only not in [prop.clause for prop in every]:
            raise InvalidInput(f"--only takes one of {', '.join(p.clause for p in every)}")
        offered, stuck = survey(trial)
        fixed = [entry for entry in fixed_cases(declared) if entry[2].operation in offered]
        results: dict[str, Result] = {}
        for prop in every:
            cases = [case for _, clause, case in fixed if clause == prop.clause]
            result = results[prop.clause] = Result(prop.clause, prop.title)
            if only and only != prop.clause:
                result.reason = "left out by --only"
            else:
                result.reason = obstacle(prop, declared, offered, results, bool(cases))
            if not result.reason:
                known = next((stuck[name] for name in prop.needs if name in stuck), None)
                result.failure = known or smallest_failure(trial, prop, cases, seed, shrink)

    failures = [(result, result.failure) for result in results.values() if result.failure]
    if all(result.status == "not checked" for result in results.values()):
        raise Unusable(
            f"nothing was checked: {results[only].reason if only else 'no clause applies'}"
        )
    # An error can come from a known mistake too, as when m − 1 is 0.
    wrong = [f.case.operation for _, f in failures if f.case.operation not in stuck]
    findings = gather(failures, diagnose(trial, list(dict.fromkeys(wrong)), offered))
    for finding in findings:
        # Only a failed formula can be put down to rounding, to a start or to a size.
        is_formula = any(clause == finding.result.clause for _, clause, _ in fixed)
        if is_formula and finding.diagnosis == Diagnosis():
            finding.diagnosis = Diagnosis(flags=missing_flags(trial, finding.failure))
    sound = [name for name in offered if all(f.case.operation != name for _, f in failures)]
    return Verdict(declared, list(results.values()), findings, {} if only else grades(trial, sound))


def survey(trial: Trial) -> tuple[list[str], dict[str, Failure]]:
    """The operations on offer, and those that hang or flood on the simplest request."""
    offered, stuck, problems = [], {}, []
    has_replied = False
    for operation in CLAUSES:
        try:
            trial.ask(from_zero(probes(operation, trial.declared)[0]))
            has_replied = True
        except Unsupported:
            has_replied = True
            continue
        except Failure as failure:
            has_replied |= failure.kind == "error"
            problems.append(failure)
            if failure.kind in ("time-out", "flood"):
                stuck[operation] = failure
        offered.append(operation)
        if not has_replied and (len(stuck) == 2 or len(problems) == len(CLAUSES)):
            first = problems[0]
            raise Unusable(
                f"no valid reply. {first.kind.capitalize()}: {first.message}\n"
                f"The request was: {first.case.request()}"
            )
    if not offered:
        raise Unusable(f"it offers none of the operations: {', '.join(ARGUMENTS)}")
    return offered, stuck


def obstacle(
    prop: Property,
    declared: Declaration,
    offered: list[str],
    results: dict[str, Result],
    has_fixed_cases: bool,
) -> str:
    """Why a property cannot be checked, if it cannot."""
    if missing := [name for name in prop.needs if name not in offered]:
        return f"needs {' and '.join(missing)}"
    if prop.cases is None and not has_fixed_cases:
        return "needs a scaler"
    if prop.update not in (None, declared.update):
        return "is about gradient descent only"
    failed = [clause for clause in prop.after if results[clause].status == "failed"]
    return f"waits for {failed[0]}" if failed else ""


def gather(
    failures: list[tuple[Result, Failure]], diagnoses: dict[str, Diagnosis]
) -> list[Finding]:
    findings: list[Finding] = []
    for result, failure in failures:
        operation = failure.case.operation
        diagnosis = diagnoses.get(operation, Diagnosis())
        for finding in findings:
            earlier = finding.failure.case.operation
            related = earlier in [operation, *BUILT_FROM.get(operation, [])]
            alike = related or "" != failure.message == finding.failure.message
            if finding.diagnosis.mistakes.keys() == diagnosis.mistakes.keys() and (
                diagnosis.mistakes or (alike and failure.kind == finding.failure.kind)
            ):
                finding.echoes.append(result.clause)
                break
        else:
            findings.append(Finding(result, failure, diagnosis))
    return findings
