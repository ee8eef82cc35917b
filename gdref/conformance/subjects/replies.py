"""Read what follows `gdref:` in a reply."""

from ...host.text import counted
from ..case import Case
from ..failure import Failure, Kind, Unsupported, Unusable
from ..protocol import HISTORY, MISSPELT, NOT_LOADED, as_number

MOST_QUOTED = 500  # characters
MOST_LABELS = 5


def numbers_in(reply: str, case: Case) -> list[float]:
    if reply == "unsupported":
        raise Unsupported(Kind.ERROR, case, "it offers this operation, but not for this input")
    if reply.startswith("error"):
        lines = reply.removeprefix("error").strip().split("\t", maxsplit=1)
        raise Failure(Kind.ERROR, case, "\n".join(line[:MOST_QUOTED] for line in lines))
    if reply.startswith(NOT_LOADED):
        raise Failure(Kind.NO_VERDICT, case, reply.removeprefix(NOT_LOADED).strip()[:MOST_QUOTED])
    if reply.startswith(MISSPELT):
        name = reply.split()[-1]
        raise Unusable(
            f"it defines {name} but not {case.operation}. Mend the spelling, or call it _{name}"
            " if it should not be checked"
        )
    quoted = reply[:MOST_QUOTED]
    try:
        numbers = [as_number(word) for word in reply.split()]
    except ValueError:
        raise Failure(Kind.BAD_REPLY, case, f"it is not all numbers: {quoted!r}") from None
    labels = case.labels()
    if len(numbers) != len(labels) and case.operation != HISTORY:
        shown = labels if len(labels) <= MOST_LABELS else [labels[0], "...", labels[-1]]
        wanted = f"{counted(len(labels), 'number')} ({', '.join(shown)})"
        raise Failure(Kind.BAD_REPLY, case, f"expected {wanted}, got {len(numbers)}: {quoted}")
    return numbers
