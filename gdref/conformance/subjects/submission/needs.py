"""Choose the top-level statements that the checked functions need."""

from __future__ import annotations

import ast
import copy
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .names import DEFINITIONS, Calls, Names, modules_set_up_by, names_in, owner_of

LOOPS = (ast.For, ast.While)
CONSTANT = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
MAKE_NUMBERS = ("len", "int", "float")


@dataclass(eq=False)
class Statement:
    """A simple statement, or the header of an `if`, a loop, a `try` or a `with`."""

    node: ast.stmt
    alone: ast.stmt  # without the statements under it
    header: Statement | None  # the one that it is directly under
    position: int
    names: Names
    end: int = 0  # the position after all that is under it
    changes: set[str] = field(default_factory=set)  # in place, or through a call

    @property
    def is_star_import(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"

    @property
    def top(self) -> Statement:
        return self.header.top if self.header else self

    @property
    def may_bind_a_mutable(self) -> bool:
        node = self.node
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)) and node.value:
            is_number = isinstance(node.value, ast.Call) and owner_of(node.value) in MAKE_NUMBERS
            return not (is_number or all(isinstance(n, CONSTANT) for n in ast.walk(node.value)))
        if isinstance(node, ast.FunctionDef):
            return bool(node.decorator_list)
        return not isinstance(node, (ast.Import, ast.ImportFrom, ast.ClassDef))

    @property
    def always_runs(self) -> bool:
        return self.header is None and self.end == self.position + 1

    @property
    def reads_from(self) -> int:
        """What it reads comes from before this position. In a loop, that is the loop's end."""
        own = self.end if isinstance(self.node, LOOPS) else self.position
        return max(own, self.header.reads_from) if self.header else own


class Need(NamedTuple):
    name: str
    position: int  # its value there
    called_at: int  # where any function that it holds is called


def blocks_under(node: ast.AST) -> Iterator[tuple[Any, str]]:
    """The holder and the field of each list of statements."""
    if not isinstance(node, DEFINITIONS):
        for name, value in ast.iter_fields(node):
            if name in ("handlers", "cases"):
                yield from ((part, "body") for part in value)
            elif name in ("body", "orelse", "finalbody") and value:
                yield node, name


def pruned(node: ast.stmt, kept: Container[ast.stmt]) -> ast.stmt:
    """A copy with only those of the statements under it."""
    node = copy.copy(node)
    for name in {"handlers", "cases"} & set(node._fields):
        setattr(node, name, list(map(copy.copy, getattr(node, name))))
    for holder, name in blocks_under(node):
        block = [pruned(inner, kept) for inner in getattr(holder, name) if inner in kept]
        setattr(holder, name, block or [ast.copy_location(ast.Pass(), node)])
    return node


def with_imports_apart(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """So that a missing package spoils only its own name."""
    for node in body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                alone = copy.copy(node)
                alone.names = [alias]
                yield alone
        else:
            yield node


class Script:
    def __init__(self, body: list[ast.stmt], checked: set[str]) -> None:
        self.statements: list[Statement] = []
        self.add(body, header=None)
        self.checked = checked
        self.calls = Calls([statement.node for statement in self.statements], checked)
        for statement in self.statements:
            statement.changes = self.calls.changed_by(statement.alone)

    def add(self, body: list[ast.stmt], header: Statement | None) -> None:
        for node in body:
            alone = pruned(node, kept=())
            position, names = len(self.statements), names_in(alone)
            statement = Statement(node, alone, header, position=position, names=names)
            self.statements.append(statement)
            for holder, name in blocks_under(node):
                self.add(getattr(holder, name), header=statement)
            statement.end = len(self.statements)

    def under(self, header: Statement) -> list[Statement]:
        return self.statements[header.position + 1 : header.end]

    def needed(self) -> set[Statement]:
        end = len(self.statements)
        sure = self.meeting(Need(name=name, position=end, called_at=end) for name in self.checked)
        return sure | self.possible_changes(sure)

    def meeting(self, needs: Iterable[Need]) -> set[Statement]:
        waiting = list(needs)
        seen, found = set(waiting), set()
        while waiting:
            need = waiting.pop()
            for source in self.sources_of(need):
                for statement in self.with_its_control(source):
                    found.add(statement)
                    new = set(needs_of(statement, need.called_at)) - seen
                    seen |= new
                    waiting += new
        return found

    def possible_changes(self, sure: set[Statement]) -> set[Statement]:
        """Whatever is handed a needed list, array or object may change it, by any alias.

        A training run is left out. So is a part of a block that is needed, which it could spoil.
        """
        bound = {name for statement in sure for name in statement.names.binds}
        mutable = {name for s in sure if s.may_bind_a_mutable for name in s.names.binds}
        taken, found = {statement.top for statement in sure}, set()
        for statement in self.statements:
            reached = self.calls.reached_by(statement.alone)
            is_decorated = bool(getattr(statement.node, "decorator_list", None))
            may_change = reached & (bound - self.calls.imported if is_decorated else mutable)
            if statement.top in taken or not (
                may_change or modules_set_up_by(statement.alone) & bound
            ):
                continue
            own = self.with_its_control(statement)
            needs = (need for s in own for need in needs_of(s, len(self.statements)))
            new = (own | self.meeting(needs)) - sure
            if not any(self.is_training(s) or s.top in taken for s in new):
                found |= new
                mutable |= statement.names.binds
        return found

    def is_training(self, statement: Statement) -> bool:
        is_definition = isinstance(statement.node, DEFINITIONS)
        return not is_definition and bool(self.calls.reached_by(statement.alone) & self.checked)

    def sources_of(self, need: Need) -> Iterator[Statement]:
        """Those that give the name its value, or change that value before it is used."""
        name = need.name
        yield from (s for s in self.statements[need.position : need.called_at] if name in s.changes)
        for statement in reversed(self.statements[: need.position]):
            binds = name in statement.names.binds
            if binds or name in statement.changes or statement.is_star_import:
                yield statement
            if binds and statement.always_runs:
                return

    def with_its_control(self, statement: Statement) -> set[Statement]:
        """The statement, and those that decide whether it runs."""
        found, waiting = set(), [statement]
        while waiting:
            if (inner := waiting.pop()) in found:
                continue
            found.add(inner)
            if header := inner.header:
                waiting.append(header)
                if isinstance(header.node, LOOPS):
                    jumps = (ast.Break, ast.Continue)
                    waiting += (s for s in self.under(header) if isinstance(s.node, jumps))
                elif isinstance(header.node, ast.Try):  # an earlier error would turn it aside
                    tried = [s for s in self.under(header) if s.node in header.node.body]
                    waiting += (s for s in tried if s.position < inner.position)
        return found


def needs_of(statement: Statement, called_at: int) -> Iterator[Need]:
    position = statement.reads_from
    for name in statement.names.reads:
        # It may call what it reads at once, or keep it for later.
        yield Need(name=name, position=position, called_at=position)
        yield Need(name=name, position=position, called_at=called_at)
    for name in statement.names.reads_later:
        yield Need(name=name, position=called_at, called_at=called_at)
