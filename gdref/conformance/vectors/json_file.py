"""The vectors as JSON."""

import json

from ..settings import Declaration
from .entries import Answered, heading


def as_json(cases: list[Answered], declared: Declaration) -> str:
    """One object, with a case on each line."""
    lines = [
        json.dumps(
            {
                "id": vector.id,
                "clause": vector.clause,
                "operation": vector.case.operation,
                "inputs": vector.case.arguments(),
                "request": vector.case.request,
                "expected": values,
                "allowed_error": allowed,
            }
        )
        for vector, values, allowed in cases
    ]
    opening = json.dumps(heading(declared)).removesuffix("}") + ', "cases": ['
    return "\n".join([opening, ",\n".join(lines), "]}"])
