"""The object that `gdref check --json` prints."""

from dataclasses import asdict
from typing import Any

from ..diagnosis.findings import Finding
from ..diagnosis.formulas.notation import as_python
from ..properties.suite import ERROR, FAILED, NOT_CHECKED, PASSED
from ..settings import as_flags
from ..verdict import Verdict
from .finding import Caller
from .text import beyond_reach, notes


def as_object(verdict: Verdict, caller: Caller) -> dict[str, Any]:
    declared = verdict.plan.declared
    return {
        "ok": verdict.ok,
        "error": verdict.findings[0].faults[0].failure.message if verdict.status == ERROR else None,
        "passed": verdict.count(PASSED),
        "failed": verdict.count(FAILED),
        "skipped": verdict.count(NOT_CHECKED),
        "uncheckable": beyond_reach(verdict),
        "operations": verdict.operations,
        "declarations": asdict(declared),
        "diagnoses": verdict.diagnoses,
        "computes": verdict.computes,
        "observations": verdict.observations,
        "note": " ".join(notes(verdict)) or None,
        "clauses": {clause: result.status for clause, result in verdict.by_clause.items()},
        "findings": [finding_as_object(finding, caller) for finding in verdict.findings],
        "correct_digits": verdict.grades,
    }


def finding_as_object(finding: Finding, caller: Caller) -> dict[str, Any]:
    fault = finding.faults[0]
    failure, formulas = fault.failure, fault.explanation.formulas
    return {
        "clauses": finding.clauses,
        "kind": failure.kind.value,
        "mistakes": finding.mistakes,
        "observations": finding.observations,
        "computes": {quantity: as_python(quantity, formulas) for quantity in formulas},
        "extent": fault.explanation.extent or None,
        "flags": as_flags(finding.declare),
        "passing_command": caller.command_for(finding.passing) if finding.passing else None,
        "message": failure.message,
        "operation": failure.case.operation,
        "inputs": failure.case.arguments(),
        "values": [comparison._asdict() for comparison in failure.table],
    }
