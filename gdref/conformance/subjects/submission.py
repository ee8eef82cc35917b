"""Load the imports, definitions and constants of a script or a notebook, and run nothing else.

It runs in the subject's process, and guards against accidents,
such as a top-level `input()`. It is no sandbox: an import, a decorator or a class can do anything.
"""

from __future__ import annotations
import __future__

import ast
import json
import re
import sys
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NoReturn

# Calls that only build a value, by their last name: `float("inf")`, `np.zeros(2)`, `math.sqrt(2)`.
HARMLESS_CALLS = re.compile(
    r"abs|bool|dict|u?int\d*|float\d*|len|list|max|min|pow|range|round|set|str|sum|tuple"
    r"|array|finfo|ones|zeros|exp|log|sqrt|namedtuple|partial|TypeVar|getLogger|default_rng|Random"
)
# What IPython takes for its own: `%magic`, `!command`, `name = !command`, `name?`, `pip install`.
MAGIC = re.compile(r"(\s*)(?:[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?+\s*|(?:pip|conda) .*)")


class FailedImport:
    """Stands for a name whose import failed, so that only code that uses it fails."""

    def __init__(self, error: Exception) -> None:
        self.__error = error

    def __call__(self, *arguments: object, **keywords: object) -> NoReturn:
        raise ImportError(str(self.__error))

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return self()


def load_submission(path: str, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    problems = []
    for place, source in sources_in(path):
        try:
            tree = parsed(source, place)
        except SyntaxError as error:
            if place == path:
                raise
            # In a notebook, a broken cell does not keep the others from running.
            problems.append(f"; {place} does not parse: {error.msg}")
            continue
        for statement in kept(tree.body):
            execute(statement, place, module)

    def explain_absence(missing: str) -> NoReturn:
        raise AttributeError(f"the submission does not define {missing}{''.join(problems[:1])}")

    vars(module)["__getattr__"] = explain_absence
    return module


def sources_in(path: str) -> Iterator[tuple[str, str]]:
    """Each piece of code, and what to call it in an error."""
    content = Path(path).read_bytes()
    if not path.lower().endswith(".ipynb"):
        yield path, decode_source(content)
        return
    try:
        cells = [(cell["cell_type"], cell["source"]) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError(f"it is not a Jupyter notebook of format 4 ({error!r})") from None
    for number, (kind, source) in enumerate(cells, start=1):
        if kind == "code":
            yield f"{path}, cell {number}", "".join(source)


def parsed(source: str, place: str) -> ast.Module:
    """A line is taken for magic only where Python rejects it, as `% 2` may go on a sum."""
    lines = source.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), place)
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            magic = MAGIC.fullmatch(lines[index])
            if not magic:
                raise
            lines[index] = magic[1] + "pass"


def kept(statements: list[ast.stmt]) -> list[ast.stmt]:
    return [statement for statement in statements if prune(statement)]


def prune(statement: ast.stmt) -> bool:
    """Take out of the statement what must not run, and say whether the rest is to be kept."""
    if isinstance(statement, (ast.Import, ast.ImportFrom, ast.ClassDef, ast.FunctionDef)):
        return True
    if isinstance(statement, (ast.Assign, ast.AnnAssign)):
        return is_constant(statement)
    if isinstance(statement, ast.Try) or (
        isinstance(statement, ast.If) and is_constant(statement.test)
    ):
        for block in [statement, *getattr(statement, "handlers", [])]:
            for part in "body", "orelse", "finalbody":
                if getattr(block, part, None):
                    setattr(block, part, kept(getattr(block, part)) or [ast.Pass()])
        return True
    return False


def is_constant(node: ast.AST) -> bool:
    if isinstance(node, ast.Lambda):  # its body does not run now
        return is_constant(node.args)
    if isinstance(node, ast.Call):
        called = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if not HARMLESS_CALLS.fullmatch(called):
            return False
    return all(map(is_constant, ast.iter_child_nodes(node)))


def execute(statement: ast.stmt, place: str, module: ModuleType) -> None:
    """A statement that fails, as one that needs data will, is left out."""
    names = vars(module)
    if isinstance(statement, ast.FunctionDef):
        given = statement.args
        given.defaults = [usable(default, names) for default in given.defaults]
        given.kw_defaults = [usable(d, names) if d else None for d in given.kw_defaults]
    if isinstance(statement, ast.Import) and len(statement.names) > 1:
        for alias in statement.names:
            execute(ast.copy_location(ast.Import([alias]), statement), place, module)
        return
    tree = ast.fix_missing_locations(ast.Module([statement], type_ignores=[]))
    try:
        exec(compile(tree, place, "exec", __future__.annotations.compiler_flag), names)
    except Exception as error:
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            for alias in statement.names:
                names.setdefault(alias.asname or alias.name.split(".")[0], FailedImport(error))


def usable(default: ast.expr, names: dict[str, object]) -> ast.expr:
    """A default argument, or None in place of one that needs what was left out."""
    if is_constant(default):
        try:
            eval(compile(ast.Expression(default), "<default>", "eval"), names)
            return default
        except Exception:
            pass
    return ast.Constant(None)
