"""The global names that each top-level statement uses and sets."""

import ast
import re
import symtable
from collections.abc import Iterator

ANY_NAME = "*"  # what `from utils import *` binds
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
REACH_ANY_NAME = {"eval", "exec", "globals"}
AWAIT = re.compile(r"\b(?:await|async) ")  # a notebook allows these outside a function
CHANGED_NAME = re.compile(r"^ *(\w+)[.\[]", re.M)  # the `a` of `a[0] = 1` or `a.append(1)`


class Statement:
    """For a `def`, `reads` and `changes` include the names that the function's body uses."""

    def __init__(self, place: str, node: ast.stmt) -> None:
        self.place, self.node = place, node
        source = AWAIT.sub("", ast.unparse(node))
        table = symtable.symtable(source, place, "exec")
        outer = table.get_symbols()
        inner = [s for s in symbols_below(table) if s.is_global()]
        self.reads = {s.get_name() for s in outer + inner if s.is_referenced()}
        self.binds = names_bound(outer)
        self.binds_when_called = names_bound(inner)  # by a function's `global` line
        self.changes = self.binds_when_called | self.reads.intersection(
            CHANGED_NAME.findall(source)
        )
        if " import *" in source or self.reads & REACH_ANY_NAME:
            self.binds.add(ANY_NAME)

    @property
    def is_plain(self) -> bool:
        """Whether it is an import, or a function with no decorator and no `eval`."""
        if isinstance(self.node, ast.FunctionDef):
            return not self.node.decorator_list and ANY_NAME not in self.binds
        return isinstance(self.node, IMPORTS)


def symbols_below(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from child.get_symbols()
        yield from symbols_below(child)


def names_bound(symbols: list[symtable.Symbol]) -> set[str]:
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def definitions_used(names: set[str], statements: list[Statement]) -> list[Statement]:
    """The functions and classes of those names, and the ones that they use in turn."""
    definitions = [s for s in statements if isinstance(s.node, DEFINITIONS)]
    found: list[Statement] = []
    while new := [s for s in definitions if s.binds & names and s not in found]:
        found += new
        names = {name for statement in new for name in statement.reads}
    return found
