"""Which global names a statement reads, binds and changes."""

from __future__ import annotations
import __future__

import ast
import dis
import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType

COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
TAKE_AND_CHANGE = ("pop", "popitem", "setdefault")  # the methods whose result is used all the same
SETS_UP_A_MODULE = re.compile(r"set.*|.*seed|update")  # unlike plt.plot or np.save
REACH_GLOBALS_BY_TEXT = {"globals", "eval", "exec"}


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
    for reads in names.reads, names.reads_later:
        if reads & REACH_GLOBALS_BY_TEXT:
            reads |= words_in(node)
    return names


def words_in(node: ast.stmt) -> set[str]:
    return set(re.findall(r"\w+", ast.unparse(node)))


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
            if is_for_effect and owner not in imported:
                yield owner
        elif isinstance(call, ast.Call) and owner_of(call.func) == "setattr":
            yield from map(owner_of, call.args[:1])


def modules_set_up_by(statement: ast.stmt) -> set[str]:
    functions = (node.func for node in run_now(statement) if isinstance(node, ast.Call))
    methods = (node for node in functions if isinstance(node, ast.Attribute))
    return {owner_of(method) for method in methods if SETS_UP_A_MODULE.fullmatch(method.attr)}


class Calls:
    """What a statement does through the file's own functions, classes and methods."""

    def __init__(self, nodes: list[ast.stmt], checked: set[str]) -> None:
        imports = [node for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom))]
        self.imported = {name for node in imports for name in names_in(node).binds}
        methods = [inner for node in nodes if isinstance(node, ast.ClassDef) for inner in node.body]
        self.uses: dict[str, set[str]] = defaultdict(set)
        self.changes: dict[str, set[str]] = defaultdict(set)
        for node in nodes + methods:
            # A call of a checked function is a training run, even if that leaves a trace.
            if isinstance(node, DEFINITIONS) and node.name not in checked:
                names, parts = names_in(node), list(ast.walk(node))
                in_place = names.reads_later.intersection(changed_in_place(parts, self.imported))
                self.uses[node.name] |= names.reads_later | attributes_in(parts)
                self.changes[node.name] |= names.binds_later | in_place

    def reached_by(self, statement: ast.stmt) -> set[str]:
        """The names that it uses, itself or in what it may call."""
        reached: set[str] = set()
        new = names_in(statement).reads | attributes_in(run_now(statement))
        while new:
            reached |= new
            new = {used for name in new for used in self.uses.get(name, ())} - reached
        return reached

    def changed_by(self, statement: ast.stmt) -> set[str]:
        reached = self.reached_by(statement)
        changed = set(changed_in_place(run_now(statement), self.imported))
        if names_in(statement).reads & {"globals", "exec"}:
            plain = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            changed |= words_in(statement) - plain
        return changed.union(*(self.changes.get(name, ()) for name in reached)) - {""}


def attributes_in(nodes: Iterable[ast.AST]) -> set[str]:
    """Those that are called, and so may be the file's own methods."""
    functions = (node.func for node in nodes if isinstance(node, ast.Call))
    return {function.attr for function in functions if isinstance(function, ast.Attribute)}
