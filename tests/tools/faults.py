"""Put faults into a sound subject, and list those that the suite passes. Run by `tox -e faults`.

A variant that passes is then tried on thousands of other inputs within the documented range. If it
is wrong on one, the suite has missed it, and the exit status is 1. The arguments are operations.
"""

import ast
import copy
import math
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from types import SimpleNamespace

from gdref import condition_number
from gdref.conformance.case import Case
from gdref.conformance.cases.shaped import SOLVABLE
from gdref.conformance.cases.tables import as_run
from gdref.conformance.expected.comparison import Subject, matches_formula
from gdref.conformance.failure import Failure
from gdref.conformance.properties import search
from gdref.conformance.properties.suite import claims_under
from gdref.conformance.protocol import BASIC_OPERATIONS
from gdref.conformance.settings import Declaration
from gdref.conformance.subjects.host import answer
from gdref.conformance.subjects.replies import numbers_in
from tests.support import SUBJECTS

SOURCE = ast.parse((SUBJECTS / "spelled_out.py").read_text(encoding="utf-8"))
OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
}
STARTS = ["0", "1", "-1", "1e-6", "1e6", "-1e6"]
GUARDS = ["{} == 0", "{} < 0", "{} > 0", "0 < abs({}) < 1e-6", "{} > 1e6", "{} < -1e6"]
GUARDS_ON_SIZES = ["{} == 1", "{} == 2", "{} > 8", "{} > 100", "len(xs) <= len(xs[0])"]
SIZES = {"m", "n", "size"}
OTHER_INPUTS = 3000
DECLARED = Declaration()
search.shrunk = lambda *_: None  # only the verdict matters here


def changes_to(function):
    """Pairs of a node's position, and the source that takes its place."""
    loops = [node for node in ast.walk(function) if isinstance(node, ast.For)]
    in_loops = {id(node) for loop in loops for node in ast.walk(loop)}
    for position, node in enumerate(ast.walk(function)):
        for source in replacements(node, id(node) in in_loops):
            yield position, source


def replacements(node, is_in_loop):
    source = ast.unparse(node)
    if isinstance(node, (ast.BinOp, ast.AugAssign)):
        for operator in OPERATORS.get(type(node.op), []):
            changed = copy.copy(node)
            changed.op = operator()
            yield ast.unparse(changed)
    if isinstance(node, ast.Constant):
        yield from (str(node.value + more) for more in (1, -1))
    if isinstance(node, ast.Call) and source.startswith("range("):
        end = ast.unparse(node.args[0])
        yield from (f"range(1, {end})", f"range({end} - 1)", f"range(min({end}, 8))")
    if isinstance(node, (ast.Assign, ast.AugAssign)):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if isinstance(target, ast.Name) and "for" not in source and "= [" not in source:
            name = target.id
            yield from (f"{name} = {start}" for start in STARTS)
            actions = [f"{name} = 0", f"{name} = 1", f"{name} = -{name}"]
            actions += ["break", "continue"] if is_in_loop else []
            for guard in GUARDS_ON_SIZES if name in SIZES else GUARDS:
                yield from (f"{source}\nif {guard.format(name)}: {action}" for action in actions)


def variant(function, position, source):
    function = copy.deepcopy(function)
    old = list(ast.walk(function))[position]
    new = ast.parse(source).body if isinstance(old, ast.stmt) else ast.parse(source).body[0].value

    class Replace(ast.NodeTransformer):
        def visit(self, node):
            return new if node is old else self.generic_visit(node)

    names = {"math": math}
    exec(ast.unparse(Replace().visit(ast.Module([function], []))), names)
    return old.lineno, names[function.name]


def column(source, m):
    """Of a random size and shape. It shares nothing with the suite's own cases."""
    size = 10.0 ** source.choice([0, 0, 0, source.randint(-8, 7)])
    low, high = source.choice([(-9, 9), (1, 9), (-9, -1), (0, 1), (-1, 1), (0, 9)])
    values = [size * source.randint(low, high) for _ in range(m)]
    if source.random() < 0.2:
        values[m - m // 2 :] = [-value for value in values[: m // 2]]
    if source.random() < 0.1 and size <= 1000:
        values[source.randrange(m)] *= 1000
    return values


@cache
def other_inputs(operation):
    source, cases = random.Random(operation), []
    while len(cases) < OTHER_INPUTS:
        m = source.choice([1, 2, 3, 4, 5, 8, 12, source.randint(1, 40)])
        m = source.randint(100, 259) if source.random() < 0.01 else m
        n = source.choice([1, 1, 2, 3, source.randint(1, 9)])
        xs = [list(row) for row in zip(*(column(source, m) for _ in range(n)))]
        *w, b = column(source, n + 1)
        case = Case(operation, xs, column(source, m), w, b)
        if operation == "least_squares" and condition_number(xs) > SOLVABLE["float64"]:
            continue
        cases.append(as_run(case, DECLARED, source.randint(1, 12), source.uniform(0.01, 0.9)))
    return cases


def outcome(operation, function):
    adapter = SimpleNamespace(**{operation: function})
    subject = Subject(lambda case: numbers_in(answer(adapter, case.request), case), DECLARED)
    for claim in claims_under(DECLARED):
        is_about_it = operation in claim.operations and not claim.also_needs
        if is_about_it and search.first_failure(subject, claim, operation, seed=0):
            return "caught"
    try:
        for case in other_inputs(operation):
            matches_formula(subject, case)
    except Failure as failure:
        return f"missed, on {failure.case.arguments()}"[:300]
    return "harmless"


def survey(operation):
    [function] = (node for node in SOURCE.body if getattr(node, "name", "") == operation)
    assert outcome(operation, variant(function, 0, ast.unparse(function))[1]) == "harmless"
    found = []
    for position, source in changes_to(function):
        line, changed = variant(function, position, source)
        found.append((outcome(operation, changed), f"{operation}, line {line}: {source!r}"))
    return found


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        results = [r for found in pool.map(survey, sys.argv[1:] or BASIC_OPERATIONS) for r in found]
    outcomes = [text for text, _ in results]
    missed = [f"{place} {text}" for text, place in results if text.startswith("missed")]
    print(*missed, sep="\n")
    counts = f"{outcomes.count('caught')} caught, {outcomes.count('harmless')} harmless"
    print(f"{len(results)} variants: {counts}, {len(missed)} missed")
    sys.exit(1 if missed else 0)
