"""Run a submission, and give no verdict on what needs a statement that could not run."""

import _thread
import ast
import builtins
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

from ...protocol import NoVerdict
from .calls import Calls, NotDefined
from .folders import ImportPaths, copy_files_named_in
from .sources import REFUSE, is_notebook, statements_in
from .statements import ANY_NAME, IMPORTS, Statement, definitions_used

MODULE = "submission"
IMPORT_TIMEOUTS = 3  # an import gets this many times --timeout, as large libraries load slowly
# A statement that fails may have partly changed a list or an array, but not one of these.
UNCHANGING: Any = (Number, str, tuple, type(None), Callable, ModuleType)
# The special methods through which a value is used, such as __call__.
USES = "call getattr getitem iter len bool float index add radd sub rsub mul rmul truediv rtruediv"
USES += " pow rpow matmul rmatmul neg abs lt le gt ge eq ne format"


def stop(reason: str) -> NoReturn:
    raise NoVerdict(reason)


def unavailable(reason: str) -> Any:
    """A placeholder for a value that was never set. Any use of it raises NoVerdict."""
    methods = {f"__{name}__": lambda *values, **options: stop(reason) for name in USES.split()}
    return type("Unavailable", (), methods)()


class Builtins(dict[str, Any]):
    """Raises NoVerdict for a *lost* name: one that a statement should have set, but did not.

    Python looks here only if the module lacks the name, so the adapter can still supply it.
    """

    def __init__(self) -> None:
        super().__init__(vars(builtins), display=lambda *values, **options: None)
        self["input"] = lambda prompt="": stop("it waits for input")
        self[REFUSE] = stop
        self.lost: dict[str, str] = {}  # each name that is lost, with the reason

    def __missing__(self, name: str) -> NoReturn:
        if reason := self.lost.get(name) or self.lost.get(ANY_NAME):
            raise NoVerdict(f"it needs {name}, but {reason}")
        raise KeyError(name)


class Submission:
    def __init__(self, path: Path, checked: set[str], seconds: float, teachers: list[str]) -> None:
        """`checked` has the names that the adapter uses. Each statement may take `seconds`."""
        self.path, self.checked, self.seconds = path, checked, seconds
        self.statements = statements_in(path)
        self.unchecked = [s for s in self.statements if not s.binds & checked]
        self.paths = ImportPaths(str(path.parent), teachers)
        self.calls = Calls()
        self.module = sys.modules[MODULE] = self.new_module()
        self.globals = vars(self.module)

    def load(self) -> None:
        """Run just the plain functions and imports if they are enough, and else the whole file."""
        used = definitions_used(self.checked, self.statements)
        needed = self.checked.union(*(statement.reads for statement in used))
        chosen = [s for s in self.statements if s.binds & {*needed, ANY_NAME}]
        # Lines such as `np.seterr(...)` and `sys.path.append(...)` change what an import gives.
        is_changed = any(s.changes & {*needed, "sys"} for s in self.statements if s not in used)
        if all(s.is_plain for s in chosen) and not is_changed and ANY_NAME not in self.checked:
            self.run(chosen)
            if needed <= {*self.globals, *self.builtins}:
                return
        self.run(self.statements)

    def run(self, statements: list[Statement]) -> None:
        self.builtins = Builtins()
        self.globals.clear()
        self.globals.update(
            __name__="__main__" if is_notebook(self.path) else MODULE,
            __file__=str(Path(self.path.name).absolute()),
            __builtins__=self.builtins,
        )
        self.calls.is_inside = True
        # The file stays open, as the student's code may keep hold of sys.stdout.
        with redirect_stdout(open(os.devnull, "w", encoding="utf-8")):
            for statement in statements:
                self.run_one(statement)
                self.paths.update()
        self.calls.is_inside = False
        # A name may also be lost without an error, as under `if __name__ == "__main__":`.
        for statement in self.statements:
            reason = f"{statement.place}, line {statement.node.lineno} did not set it"
            later = statement.binds_when_called if statement in self.unchecked else set()
            for name in (statement.binds | later) - {*self.globals, ANY_NAME}:
                self.builtins.lost.setdefault(name, reason)
        for name in self.checked:  # a student gets no mark for importing the teacher's solution
            if isinstance(value := self.globals.get(name), FunctionType):
                folder, file = os.path.split(value.__code__.co_filename)
                if folder in self.paths.teachers:
                    del self.globals[name]
                    self.builtins.lost[name] = f"that comes from the teacher's {file}"

    def run_one(self, statement: Statement) -> None:
        copy_files_named_in(statement.node, self.path.parent)
        seconds = self.seconds * (IMPORT_TIMEOUTS if isinstance(statement.node, IMPORTS) else 1)
        try:
            with NoVerdict.kept(), time_limit(seconds):
                exec(compiled(statement), self.globals)
        except BaseException as error:
            reason = why(error, statement)
            for name in self.spoiled_by(statement):
                self.globals.pop(name, None)
                self.builtins.pop(name, None)
                self.builtins.lost[name] = reason

    def spoiled_by(self, failed: Statement) -> set[str]:
        """The names that a failed statement sets, and those that it may have partly changed.

        What a checked function changes is left out, or a training run that was stopped would
        lose the verdict on a function that appends to a global history.
        """
        spoiled = set(failed.binds)
        for part in failed, *definitions_used(failed.reads, self.unchecked):
            spoiled |= {n for n in part.changes if not isinstance(self.globals.get(n), ModuleType)}
            spoiled |= {n for n in part.reads if not isinstance(self.globals.get(n), UNCHANGING)}
        return spoiled

    def new_module(self) -> ModuleType:
        """What the adapter imports. The student's own code reads its globals directly."""
        submission, calls = self, self.calls

        class Module(ModuleType):
            def __getattribute__(self, name: str) -> Any:
                value = super().__getattribute__(name)
                is_watched = isinstance(value, FunctionType) and not calls.is_inside
                return calls.watched(value, name) if is_watched else value

            def __getattr__(self, name: str) -> Any:
                return submission.absent(name)

        return Module(MODULE)

    @contextmanager
    def adapter_loading(self) -> Iterator[None]:
        try:
            with self.paths.teacher_first():
                yield
        except ImportError as error:  # `from submission import a, b` names only the first it lacks
            if error.name in (MODULE, "__main__"):
                raise ImportError(self.not_defined()) from None
            raise

    def absent(self, name: str) -> Any:
        if name.startswith("__"):  # Python itself asks for these, as in `__path__`
            raise AttributeError(name)
        if name in self.checked:
            self.calls.note(name)
        if reason := self.builtins.lost.get(name):
            return unavailable(f"it needs {name}, but {reason}")
        if name in self.checked and (reason := self.builtins.lost.get(ANY_NAME)):
            return unavailable(f"{self.not_defined()}, and {reason}")
        raise self.not_defined(name)

    def not_defined(self, *names: str) -> NotDefined:
        missing = self.checked.union(names) - {*self.globals, *self.builtins.lost, ANY_NAME}
        return NotDefined(f"the submission does not define {' or '.join(sorted(missing))}")


def why(error: BaseException, statement: Statement) -> str:
    if isinstance(error, NoVerdict) and ", but " in str(error):
        return str(error).partition(", but ")[2]  # report the earlier failure that caused this
    line = statement.node.lineno
    for frame in traceback.extract_tb(error.__traceback__):
        if (frame.filename, frame.name) == (statement.place, "<module>"):
            line = frame.lineno or line
    cause = str(error) if isinstance(error, NoVerdict) else f"{type(error).__name__}: {error}"
    return f"{statement.place}, line {line} could not run: {cause}"


def compiled(statement: Statement) -> CodeType:
    """Turns `except:` into `except Exception:`, so that a loop cannot catch our time limit."""
    tree = ast.Module([statement.node], type_ignores=[])
    for node in ast.walk(tree):
        if isinstance(node, ast.ExceptHandler) and not node.type:
            node.type = ast.Name("Exception", ast.Load())
    ast.fix_missing_locations(tree)
    return compile(tree, statement.place, "exec")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    before = signal.signal(signal.SIGINT, lambda *_: stop(f"it took over {seconds:g} s"))
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), _thread.interrupt_main)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


def names_used_by(adapter: ast.Module) -> set[str]:
    """The names that the adapter takes from the submission, or ANY_NAME if they are unknown."""
    nodes = list(ast.walk(adapter))
    imports = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    spellings = {alias.asname or alias.name for alias in imports if alias.name == MODULE}
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == MODULE:
            names.update(alias.name for alias in node.names)
        elif any(getattr(part, "id", None) in spellings for part in ast.iter_child_nodes(node)):
            if not isinstance(node, ast.Attribute):  # as in getattr(submission, name)
                names.add(ANY_NAME)
            elif isinstance(node.ctx, ast.Load):
                names.add(node.attr)
    return names or {ANY_NAME}


def load_submission(path: Path, adapter: Path, seconds: float, started_in: Path) -> Submission:
    os.environ["MPLBACKEND"] = "Agg"  # no window opens for a plot
    tree = ast.parse(adapter.read_bytes(), adapter)
    copy_files_named_in(tree, started_in)
    teachers = [str(adapter.parent), str(started_in)]
    submission = Submission(path, names_used_by(tree), seconds, teachers)
    submission.load()
    return submission
