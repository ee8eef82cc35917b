"""The JSON for a check that could not be made. It must load without Hypothesis."""

from typing import Any


def as_error_object(message: str) -> dict[str, Any]:
    """An object with the same keys as a normal report, all empty except `error`."""
    return {
        "ok": False,
        "error": message,
        "note": None,
        **dict.fromkeys(["passed", "failed", "skipped", "uncheckable"], 0),
        **{key: [] for key in ("operations", "diagnoses", "observations", "findings")},
        **{key: {} for key in ("declarations", "computes", "clauses", "correct_digits")},
    }
