"""Which global names a statement reads, binds and changes."""

from __future__ import annotations
import __future__

import ast
import dis
import inspect
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType

COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
TAKE_AND_CHANGE = ("pop", "popitem", "setdefault")  # the methods whose result is used all the same
# Most calls of a module, such as plt.plot and np.save, do not change it.
CHANGES_A_MODULE = re.compile(r"set.*|.*seed|update")


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    # By the functions that it defines, once they are called.
    reads_later: set[str] = field(default_factory=set)
    binds_later: set[str] = field(default_factory=set)


def compiled(node: ast.stmt, place: str = "") -> CodeType:
    """Annotations are not evaluated, so they need nothing."""
    tree = ast.fix_missing_locations(ast.Module([node], type_ignores=[]))
    code: CodeType = compile(tree, place, "exec", __future__.annotations.compiler_flag)
    return code


def names_in(node: ast.stmt) -> Names:
    """From its bytecode, as the compiler knows best which names are global."""
    names = Names()

    def note(code: CodeType, is_top: bool, is_later: bool) -> None:
        reads = names.reads_later if is_later else names.reads
        binds = names.binds_later if is_later else names.binds
        for instruction in dis.get_instructions(code):
            action, _, scope = instruction.opname.partition("_")
            if scope in ("GLOBAL", "NAME") and action in ("LOAD", "DELETE"):
                reads.add(instruction.argval)
            if (scope == "GLOBAL" or (scope == "NAME" and is_top)) and action in (
                "STORE",
                "DELETE",
            ):
                binds.add(instruction.argval)
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                is_function = inner.co_flags & inspect.CO_OPTIMIZED  # a class's body is not
                waits = bool(is_function) and inner.co_name not in COMPREHENSIONS
                note(inner, is_top=False, is_later=is_later or waits)

    with suppress(SyntaxError):  # a `break` or an `await`, which cannot stand alone
        note(compiled(node), is_top=True, is_later=False)
    return names


def owner_of(node: ast.expr) -> str:
    """`a` for `a`, `a.b[0]` and `a.b().c`. Empty where an expression starts with no name."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def run_now(node: ast.AST) -> Iterator[ast.AST]:
    """The node and its parts, but for the bodies of functions."""
    yield node
    if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        for child in ast.iter_child_nodes(node):
            yield from run_now(child)


def changed_in_place(nodes: Iterable[ast.AST], imported: set[str]) -> Iterator[str]:
    """By assigning to a part of it, or by a method that is called for its effect."""
    for node in nodes:
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            yield owner_of(node)
        call = node.value if isinstance(node, ast.Expr) else node
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
            owner, method = owner_of(call.func), call.func.attr
            is_for_effect = isinstance(node, ast.Expr) or method in TAKE_AND_CHANGE
            if is_for_effect and (owner not in imported or CHANGES_A_MODULE.fullmatch(method)):
                yield owner
        elif isinstance(call, ast.Call) and owner_of(call.func) == "setattr":
            yield from map(owner_of, call.args[:1])


class Calls:
    """What a call of one of the file's own functions changes."""

    def __init__(self, nodes: list[ast.stmt], checked: set[str]) -> None:
        imports = [node for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom))]
        self.imported = {name for node in imports for name in names_in(node).binds}
        # A call of a checked function is a training run, even if that leaves a trace.
        self.definitions = {
            node.name: node
            for node in nodes
            if isinstance(node, DEFINITIONS) and node.name not in checked
        }
        self.names = {name: names_in(node) for name, node in self.definitions.items()}

    def changed_by(self, statement: ast.stmt) -> set[str]:
        nodes = list(run_now(statement))
        changed = set(changed_in_place(nodes, self.imported))
        for call in nodes:
            if isinstance(call, ast.Call) and (name := owner_of(call.func)) in self.definitions:
                changed |= self.globals_changed_by(name, seen=set())
                changed.update(map(owner_of, self.arguments_changed_by(call, name)))
        return changed - {""}

    def globals_changed_by(self, name: str, seen: set[str]) -> set[str]:
        seen.add(name)
        names, nodes = self.names[name], ast.walk(self.definitions[name])
        changed = names.binds_later | names.reads_later & set(
            changed_in_place(nodes, self.imported)
        )
        for other in names.reads_later & self.definitions.keys():
            if other not in seen:
                changed |= self.globals_changed_by(other, seen)
        return changed

    def arguments_changed_by(self, call: ast.Call, name: str) -> Iterator[ast.expr]:
        function = self.definitions[name]
        if isinstance(function, ast.ClassDef):
            return
        nodes = list(ast.walk(function))
        changed = set(changed_in_place(nodes, self.imported))
        changed.update(owner_of(node.target) for node in nodes if isinstance(node, ast.AugAssign))
        parameters = [*function.args.posonlyargs, *function.args.args]
        yield from (value for p, value in zip(parameters, call.args) if p.arg in changed)
        yield from (keyword.value for keyword in call.keywords if keyword.arg in changed)
