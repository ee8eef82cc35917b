"""Record the adapter's calls of the student's functions, so that the report can show them."""

import functools
import inspect
import reprlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

# The calls are logged to this file in the scratch folder, as a function that hangs sends no reply.
LOG = ".gdref-calls"


class NotDefined(AttributeError):
    """The adapter asked for a name that the submission lacks."""


class Brief(reprlib.Repr):
    """Shortens long lists and arrays, and shows other objects by their type, as `<function>`."""

    def repr_instance(self, value: Any, level: int) -> str:
        kind = type(value)
        if hasattr(kind, "tolist"):
            return f"{kind.__name__}({self.repr1(value.tolist(), level)})"
        return repr(value) if value is None or kind in (float, bool) else f"<{kind.__name__}>"


brief = Brief().repr


class Calls:
    def __init__(self) -> None:
        self.log = Path(LOG).absolute()
        self.watched = functools.cache(self.watch)  # pickle needs the same wrapper every time
        self.is_inside = False  # whether the student's code is running
        self.request = ""  # the current operation and number of features, such as "cost 2"
        self.noted: set[tuple[str, str]] = set()
        self.described: list[str] | None = None  # a sentence for each call, while `last_in` runs

    def note(self, name: str) -> None:
        if self.request and (self.request, name) not in self.noted:
            self.noted.add((self.request, name))
            with self.log.open("a", encoding="utf-8") as log:
                print(self.request, name, file=log)

    def last_in(self, repeat: Callable[[], object]) -> str:
        """Repeat a request that failed, and describe its last call. Doing so always is too slow."""
        self.described = described = [""]
        repeat()
        self.described = None
        return described[-1]

    def watch(self, function: Callable[..., object], name: str) -> Callable[..., object]:
        @functools.wraps(function)
        def wrapper(*arguments: object, **keywords: object) -> object:
            if self.is_inside or not self.request:
                return function(*arguments, **keywords)
            self.note(name)
            if self.described:  # before the call, which may change its arguments
                given = as_given(function, arguments, keywords)
                self.described.append(f"The call was {name}({given})")
            self.is_inside = True
            try:
                result = function(*arguments, **keywords)
            finally:
                self.is_inside = False
            if self.described:
                self.described[-1] += f", and it returned {brief(result)}"
            return result

        return wrapper


def as_given(function: Any, arguments: tuple[object, ...], keywords: dict[str, object]) -> str:
    """The arguments as `x=1, y=2`, or as `1, 2` if they do not fit the function's parameters."""
    with suppress(TypeError):
        arguments, keywords = (), inspect.signature(function).bind(*arguments, **keywords).arguments
    named = [f"{name}={brief(value)}" for name, value in keywords.items()]
    return ", ".join([*map(brief, arguments), *named])


def functions_called(folder: str, operation: str, features: int | None = None) -> str:
    """The functions that the adapter called for an operation, as in "f and g".

    They can depend on the number of features: computeCost for one, and computeCostMulti for more.
    """
    start = f"{operation} {features} " if features else f"{operation} "
    lines = []
    with suppress(FileNotFoundError):
        lines = Path(folder, LOG).read_text(encoding="utf-8").splitlines()
    names = dict.fromkeys(line.split()[-1] for line in lines if line.startswith(start))
    return " and ".join(names) or operation
