"""The vectors as a C99 header, for targets that have no parser."""

import textwrap

from ..protocol import ARGUMENTS, HISTORY, flattened
from ..settings import Declaration
from .entries import VERSION, Answered, heading

TEMPLATE = """\
/* Made by `gdref vectors`: {settings}.
   A number passes if |actual - expected| <= allowed_error. */
#ifndef GDREF_VECTORS_H
#define GDREF_VECTORS_H

#define GDREF_VECTORS_VERSION {version}
#define GDREF_CASE_COUNT {count}
#define GDREF_MAX_ROWS {rows}
#define GDREF_MAX_FEATURES {features}
#define GDREF_MAX_RESULTS {results}

{real}

typedef enum {{
{operations}
}} gdref_operation;

/* Fields that the operation does not use are zeros. */
typedef struct {{
    const char *id, *clause;
    gdref_operation operation;
    int m, n, steps;
    int count;                       /* of the results */
    gdref_real alpha, min_step, b;
    const gdref_real *w;             /* n */
    const gdref_real *xs;            /* m * n, row by row */
    const gdref_real *ys;            /* m */
    const gdref_real *expected;      /* count */
    const gdref_real *allowed_error; /* count */
}} gdref_case;

{arrays}

static const gdref_case gdref_cases[GDREF_CASE_COUNT] = {{
{cases}
}};

#endif"""
FLOAT = "typedef float gdref_real;"
# On some chips, such as AVR, a double has 32 bits, and correct code would fail these cases.
DOUBLE = """\
#include <float.h>
#if DBL_MANT_DIG < 53
#error "double has under 64 bits here: make this header with --precision float32{also}"
#endif
typedef double gdref_real;"""
WIDTH = 100
INDENT = "    "


def wrapped(text: str, first_indent: str = INDENT) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=first_indent,
        subsequent_indent=first_indent + INDENT,
        break_on_hyphens=False,
    )


def constant_for(operation: str) -> str:
    return f"GDREF_{operation.upper()}"


class Numbers:
    """Writes numbers in C, and each distinct array only once."""

    def __init__(self, declared: Declaration) -> None:
        self.declared = declared
        self.names: dict[str, str] = {}

    def literal(self, value: float) -> str:
        if self.declared.exact:  # C99 lets a compiler round a decimal constant the wrong way
            return float(value).hex()
        return f"{float(value)!r}f" if self.declared.precision == "float32" else repr(float(value))

    def array(self, values: object) -> str:
        contents = ", ".join(map(self.literal, flattened(values)))
        return self.names.setdefault(contents, f"gdref_{len(self.names)}")

    def definitions(self) -> str:
        return "\n".join(
            wrapped(f"static const gdref_real {name}[] = {{{contents}}};", first_indent="")
            for contents, name in self.names.items()
        )


def initializer(entry: Answered, numbers: Numbers) -> str:
    case = entry.vector.case.as_sent()
    fields = [
        f'"{entry.vector.id}"',
        f'"{entry.vector.clause}"',
        constant_for(case.operation),
        *map(str, [case.m, case.n, case.steps, len(entry.expected)]),
        *map(numbers.literal, [case.alpha, case.min_step or 0, case.b]),
        *map(numbers.array, [case.w, case.xs, case.ys, entry.expected, entry.allowed_error]),
    ]
    return wrapped(f"{{{', '.join(fields)}}},")


def real_type(declared: Declaration) -> str:
    if declared.precision == "float32":
        return FLOAT
    return DOUBLE.format(also=" and without --exact" if declared.exact else "")


def as_c_header(cases: list[Answered], declared: Declaration) -> str:
    numbers = Numbers(declared)
    initializers = [initializer(entry, numbers) for entry in cases]
    return TEMPLATE.format(
        settings=", ".join(f"{name} {value}" for name, value in heading(declared).items()),
        version=VERSION,
        count=len(cases),
        rows=max(entry.vector.case.m for entry in cases),
        features=max(entry.vector.case.n for entry in cases),
        results=max(len(entry.expected) for entry in cases),
        real=real_type(declared),
        operations=",\n".join(INDENT + constant_for(name) for name in ARGUMENTS if name != HISTORY),
        arrays=numbers.definitions(),
        cases="\n".join(initializers),
    )
