"""Run the statements that are needed, and give no verdict where one of them cannot run."""

from __future__ import annotations

import _thread
import ast
import builtins
import copy
import os
import shutil
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from ...protocol import ARGUMENTS, NoVerdict
from .names import compiled, names_in, run_now
from .needs import Script, Statement, pruned, with_imports_apart
from .sources import REFUSE, is_notebook, pieces_of

MODULE = "submission"
DEFAULT = "__gdref_default__"
IMPORT_TIMEOUTS = 3  # a large library takes longer than any other statement should
USES = "call getattr getitem iter len bool float index add radd sub rsub mul rmul truediv rtruediv"
USES += " pow rpow matmul rmatmul neg abs lt le gt ge eq ne format"


class Refused(Exception):
    """A statement was not run to its end, for the reason given."""


class TooSlow(BaseException):
    """No `except Exception` in the statement may swallow it."""


def refuse(reason: str) -> NoReturn:
    raise Refused(reason)


def unavailable(reason: str) -> Any:
    """Stands for a value that could not be made. Only using it ends in no verdict."""

    def use(*arguments: object, **keywords: object) -> NoReturn:
        raise NoVerdict(reason)

    return type("Unavailable", (), {f"__{name}__": use for name in USES.split()})()


class Builtins(dict[str, Any]):
    """Python looks here for a name that the module lacks. So the adapter can still supply it."""

    def __init__(self) -> None:
        super().__init__(vars(builtins))
        self.lost: dict[str, str] = {}  # each name, and why. "*" is any that is not found

    def __missing__(self, name: str) -> NoReturn:
        if reason := self.lost.get(name) or self.lost.get("*"):
            raise NoVerdict(f"it needs {name}, but {reason}")
        raise KeyError(name)


class Submission:
    def __init__(self, path: Path, seconds: float) -> None:
        """Each statement may take that many seconds."""
        self.path, self.seconds = path, seconds
        self.places = {
            node: piece.place
            for piece in pieces_of(path)
            for node in with_imports_apart(piece.body)
        }
        self.module = sys.modules[MODULE] = ModuleType(MODULE)
        self.globals = vars(self.module)
        self.checked: set[str] = set()
        self.loaded: dict[str, Any] = {}

    def load(self, names: set[str]) -> None:
        """From the top again, if more names are asked for later. The adapter's own values stay."""
        supplied = {
            name: value
            for name, value in self.globals.items()
            if self.loaded and self.loaded.get(name) is not value
        }
        self.checked |= names
        self.script = Script(list(self.places), self.checked)
        self.builtins = Builtins()
        self.builtins.update({REFUSE: refuse, DEFAULT: self.default})
        self.globals.clear()
        self.globals.update(
            __name__="__main__" if is_notebook(self.path) else MODULE,
            __file__=str(Path(self.path.name).absolute()),
            __builtins__=self.builtins,
            __getattr__=self.absent,
            __dir__=self.bound_names,
        )
        needed = self.script.needed()
        for statement in self.script.statements:
            if statement in needed and statement.header is None:
                self.run(statement, [s for s in self.script.under(statement) if s in needed])
        self.loaded = dict(self.globals)
        self.globals.update(supplied)

    def run(self, statement: Statement, under: list[Statement]) -> None:
        self.place = place = self.places[statement.node]
        node = pruned(statement.node, kept={inner.node for inner in under})
        bring_files_named_in(node, self.path.parent)
        is_import = isinstance(node, (ast.Import, ast.ImportFrom))
        names = {n for s in [statement, *under] for n in s.names.binds | s.changes}
        try:
            with time_limit(self.seconds * (IMPORT_TIMEOUTS if is_import else 1)), NoVerdict.kept():
                exec(compiled(with_defaults_guarded(node), place), self.globals)
        except BaseException as error:
            reason = self.why(error, node.lineno)
            has_star = any(s.is_star_import for s in [statement, *under])
            for name in names | {"*"} if has_star else names:
                self.globals.pop(name, None)
                self.builtins.pop(name, None)
                self.builtins.lost[name] = reason
        else:
            reason = f"the statement that binds it, at {place}, line {node.lineno}, did not run"
            bound = {name for inner in under for name in inner.names.binds}
            for name in bound - self.globals.keys() - self.builtins.keys():
                self.builtins.lost.setdefault(name, reason)

    def why(self, error: BaseException, line: int) -> str:
        if isinstance(error, NoVerdict):
            return str(error).partition(", but ")[2]  # the first failure is the one to mend
        for frame in traceback.extract_tb(error.__traceback__):
            if (frame.filename, frame.name) == (self.place, "<module>"):
                line = frame.lineno or line
        is_ours = isinstance(error, (Refused, TooSlow))
        cause = str(error) if is_ours else f"{type(error).__name__}: {error}"
        return f"{self.place}, line {line} could not run: {cause}"

    def default(self, source: str, line: int, scope: dict[str, Any]) -> Any:
        """A default argument that cannot be made spoils only the calls that use it."""
        try:
            with NoVerdict.kept():
                return eval(source, self.globals, scope)
        except (Exception, NoVerdict) as error:
            return unavailable(f"it needs the default {source}, but {self.why(error, line)}")

    def bound_names(self) -> set[str]:
        return {name for s in self.script.statements for name in s.names.binds} | {*self.globals}

    def absent(self, name: str) -> Any:
        if name not in self.checked and name in self.bound_names():
            self.load({name})
        if name in self.globals:
            return self.globals[name]
        lost = self.builtins.lost
        if not name.startswith("__") and (reason := lost.get(name)):
            return unavailable(f"it needs {name}, but {reason}")
        raise AttributeError(f"the submission does not define {name}")


def with_defaults_guarded(node: ast.stmt) -> ast.stmt:
    def guarded(default: ast.expr) -> ast.expr:
        call = f"{DEFAULT}({ast.unparse(default)!r}, {default.lineno}, locals())"
        return ast.increment_lineno(ast.parse(call, mode="eval"), default.lineno - 1).body

    node = copy.deepcopy(node)
    for function in list(run_now(node)):
        if isinstance(function, ast.FunctionDef):
            given = function.args
            given.defaults = list(map(guarded, given.defaults))
            given.kw_defaults = [default and guarded(default) for default in given.kw_defaults]
    return node


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    def give_up(*_: object) -> NoReturn:
        raise TooSlow(f"it took over {seconds:g} s")

    before = signal.signal(signal.SIGINT, give_up)
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), _thread.interrupt_main)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


def bring_files_named_in(tree: ast.AST, folder: Path) -> None:
    """Copy them into the current folder, which is a scratch one, so that they can still be read."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            name = Path(node.value)
            is_inside = not (name.anchor or ".." in name.parts)
            if is_inside and os.path.isfile(folder / name) and not name.exists():
                name.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / name, name)


def names_used_by(adapter: ast.Module) -> set[str]:
    """Those that an adapter takes from the submission. Any other is loaded when it is asked for."""
    nodes = list(ast.walk(adapter))
    imports = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules = {alias.asname or alias.name for alias in imports if alias.name == MODULE}
    names = {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)
        if ast.unparse(node.value) in modules
    }
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == MODULE:
            names.update(alias.name for alias in node.names)
    if "*" in names:
        found = list(map(names_in, adapter.body))
        names.update(*(each.reads | each.reads_later for each in found), ARGUMENTS)
    return names


def load_submission(path: Path, adapter: Path, seconds: float, origin: Path) -> None:
    """`origin` is the folder that the check was started in."""
    tree = ast.parse(adapter.read_bytes(), adapter)
    bring_files_named_in(tree, origin)
    Submission(path, seconds).load(names_used_by(tree))
