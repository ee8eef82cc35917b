"""Serve a Python adapter over the line protocol.

It runs in the subject's process, started by launcher.py. It imports nothing from outside the suite.
"""

from __future__ import annotations

import inspect
import json
import os
import sys
import traceback
from contextlib import suppress
from difflib import SequenceMatcher
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from types import ModuleType
from typing import Any

from ..protocol import ARGUMENTS, HISTORY, MISSPELT, NotANumber, as_word, flattened

# `from numpy import *` brings a gradient, and SciPy has a least_squares.
LIBRARIES = ("numpy", "scipy")
LIKENESS = 0.75  # of two names, by difflib: one slip in four letters
ADAPTER_MODULE = "gdref_adapter"
PATHS_VARIABLE = "GDREF_HOSTED"
SUITE = os.path.dirname(os.path.dirname(os.path.realpath(__file__))) + os.sep


def answer(adapter: object, request: str) -> str:
    """What follows `gdref:` in the reply."""
    operation, *words = request.split()
    function = getattr(adapter, operation, None)
    # An adapter may well have a variable or a helper called cost_history.
    if operation not in ARGUMENTS or (
        operation == HISTORY and not could_serve(function, ARGUMENTS[HISTORY])
    ):
        return "unsupported"
    if function is None or is_from_library(function):
        near = near_miss(adapter, operation)
        return f"{MISSPELT} {near}" if near else "unsupported"
    given = arguments_in(words)
    try:
        result = function(**{name: given[name] for name in ARGUMENTS[operation]})
        return " ".join(map(as_word, flattened(result)))  # which runs any generator in it
    except NotANumber:
        return on_one_line(f"error it returned {result!r:.200}, which is not all numbers")
    except (Exception, SystemExit) as error:
        return on_one_line(f"error {type(error).__name__}: {error}{place_of(error, operation)}")


def is_from_library(function: object) -> bool:
    return str(getattr(function, "__module__", "")).partition(".")[0] in LIBRARIES


def near_miss(adapter: object, operation: str) -> str | None:
    """A function that was surely meant as the operation: it has nearly its name, and its arity."""

    def letters(name: str) -> str:
        return name.lower().replace("_", "")

    wanted = letters(operation)
    for name, value in getattr(adapter, "__dict__", {}).items():
        is_set_aside = name != name.strip("_") or name in ARGUMENTS
        is_near = (
            abs(len(letters(name)) - len(wanted)) <= 1
            and SequenceMatcher(None, letters(name), wanted).ratio() >= LIKENESS
        )
        if is_near and not is_set_aside and could_serve(value, ARGUMENTS[operation]):
            return str(name)
    return None


def could_serve(value: Any, names: tuple[str, ...]) -> bool:
    if not callable(value) or is_from_library(value):
        return False
    for arguments, keywords in (names, {}), ((), dict.fromkeys(names)):
        with suppress(TypeError, ValueError):
            inspect.signature(value).bind(*arguments, **keywords)
            return True
    return False


def arguments_in(words: list[str]) -> dict[str, Any]:
    _, n, alpha, steps, *numbers = map(float, words)
    width = int(n) + 1
    point, *rows = (numbers[i : i + width] for i in range(0, len(numbers), width))
    return {
        "xs": [row[:-1] for row in rows],
        "ys": [row[-1] for row in rows],
        "w": point[:-1],
        "b": point[-1],
        "alpha": alpha,
        "steps": int(steps),
        "min_step": point[-1] or None,
    }


def place_of(error: BaseException, operation: str) -> str:
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not os.path.realpath(frame.filename).startswith(SUITE):
            return f" ({frame.filename}, line {frame.lineno})"
    call = f"{operation}({', '.join(name + '=...' for name in ARGUMENTS[operation])})"
    return f". The call is {call}. If it is not to be checked, give it another name"


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def load_adapter(path: str, submission: str | None = None) -> ModuleType:
    if submission:
        from .submission import load_submission

        os.environ["MPLBACKEND"] = "Agg"  # no window opens for a plot
        sys.path.append(os.path.dirname(os.path.abspath(submission)))
        load_submission(submission, "submission")
    loader = SourceFileLoader(ADAPTER_MODULE, path)
    spec = spec_from_loader(ADAPTER_MODULE, loader)
    assert spec
    module = sys.modules[ADAPTER_MODULE] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def serve(path: str, submission: str | None = None) -> None:
    # The protocol gets streams of its own, so the adapter may print and read as it likes.
    requests = os.fdopen(os.dup(0))
    replies = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # As under `python ADAPTER.py`, its neighbours come first. The current folder comes last.
    sys.path[:] = [os.path.dirname(os.path.abspath(path)), *sys.path, os.getcwd()]
    os.environ[PATHS_VARIABLE] = json.dumps(list(map(os.path.abspath, sys.argv[1:])))
    sys.argv[:] = [path]
    try:
        adapter = load_adapter(path, submission)
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != path:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        raise SystemExit(1) from None
    print("gdref: ready", file=replies)
    for request in requests:
        print("gdref:", answer(adapter, request), file=replies)


def load_in_worker() -> None:
    """multiprocessing starts afresh in each worker that it spawns for the adapter."""
    load_adapter(*json.loads(os.environ[PATHS_VARIABLE]))
