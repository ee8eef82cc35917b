"""Serve a Python adapter over the line protocol: `adapter_host.py ADAPTER.py [SUBMISSION]`.

It runs as a script in the subject's process, so it imports nothing from gdref.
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

SCALERS = ("z_score", "min_max", "mean_normalization")
# Each operation, and the keywords that it is called with.
BASIC_OPERATIONS = {
    "predict": ("xs", "w", "b"),
    "cost": ("xs", "ys", "w", "b"),
    "gradient": ("xs", "ys", "w", "b"),
    "descend": ("xs", "ys", "w", "b", "alpha", "steps"),
    "least_squares": ("xs", "ys"),
    **dict.fromkeys(SCALERS, ("xs",)),
}
# These are asked for only under --exact, but for `fit`, which --tolerance asks for too.
FURTHER_OPERATIONS = {
    "fit": ("xs", "ys"),
    "descend_status": ("xs", "ys", "alpha", "steps", "min_step"),
    "sequential_step": ("xs", "ys", "w", "b", "alpha"),
    "dependent_columns": ("xs",),
    "r_squared": ("xs", "ys"),
    "precision_lost": ("xs", "ys"),
    "best_intercept": ("xs", "ys", "w"),
    "max_learning_rate": ("xs",),
    "condition_number": ("xs",),
    "invalid_input": ("xs", "ys", "w", "b", "alpha", "steps"),
    **{f"{scaler}_inverse": ("xs",) for scaler in SCALERS},
    **{f"{scaler}_unscale": ("xs", "w", "b") for scaler in SCALERS},
}
ARGUMENTS: dict[str, tuple[str, ...]] = {**BASIC_OPERATIONS, **FURTHER_OPERATIONS}
STATUSES = ("converged", "diverged", "small_step", "max_steps")  # as numbers, 0 to 3
# `from numpy import *` brings a gradient, and SciPy has a least_squares.
LIBRARIES = ("numpy", "scipy")
MISSPELT = "misspelt"  # a reply that only this host gives
LIKENESS = 0.75  # of two names, by difflib: one slip in four letters
PATHS_VARIABLE = "GDREF_HOSTED"
HERE = os.path.dirname(os.path.realpath(__file__))


def as_word(number: float) -> str:
    """Seventeen digits tell every float64 from every other."""
    return f"{number:.17g}"


def answer(adapter: object, request: str) -> str:
    """What follows `gdref:` in the reply."""
    operation, *words = request.split()
    function = getattr(adapter, operation, None)
    if function is None or is_from_library(function):
        near = near_miss(adapter, operation)
        return f"{MISSPELT} {near}" if near else "unsupported"
    given = arguments_in(words)
    try:
        result = function(**{name: given[name] for name in ARGUMENTS[operation]})
    except Exception as error:
        return on_one_line(f"error {type(error).__name__}: {error}{place_of(error, operation)}")
    try:
        return " ".join(map(as_word, flattened(result)))
    except (TypeError, ValueError, OverflowError):
        return on_one_line(f"error it returned {result!r:.200}, which is not all numbers")


def is_from_library(function: object) -> bool:
    return str(getattr(function, "__module__", "")).startswith(LIBRARIES)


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


def place_of(error: Exception, operation: str) -> str:
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if os.path.dirname(os.path.realpath(frame.filename)) != HERE:
            return f" ({frame.filename}, line {frame.lineno})"
    call = f"{operation}({', '.join(name + '=...' for name in ARGUMENTS[operation])})"
    return f". The call is {call}. If it is not to be checked, give it another name"


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def flattened(value: Any) -> list[float]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if hasattr(value, "__iter__") and not isinstance(value, (str, dict)):
        return [number for item in value for number in flattened(item)]
    return [as_number(value)]


def as_number(value: Any) -> float:
    return float(STATUSES.index(value) if value in STATUSES else value)


def load(path: str, name: str) -> ModuleType:
    loader = SourceFileLoader(name, path)
    spec = spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def load_adapter(path: str, submission: str | None = None) -> ModuleType:
    if submission:
        os.environ["MPLBACKEND"] = "Agg"  # no window opens for a plot
        sys.path.append(os.path.dirname(os.path.abspath(submission)))
        definitions = load(os.path.join(HERE, "definitions.py"), "gdref_definitions")
        definitions.load_definitions(submission, "submission")
    return load(path, "gdref_adapter")


def serve(path: str, submission: str | None = None) -> None:
    # The protocol gets streams of its own, so the adapter may print and read as it likes.
    requests = os.fdopen(os.dup(0))
    replies = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # As under `python ADAPTER.py`, its neighbours come first. The current folder comes last.
    others = [entry for entry in sys.path if os.path.realpath(entry) != HERE]
    sys.path[:] = [os.path.dirname(os.path.abspath(path)), *others, os.getcwd()]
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


if __name__ == "__main__":
    serve(*sys.argv[1:])
elif __name__ == "__mp_main__":
    # multiprocessing runs this script again in each worker that it spawns for the adapter.
    load_adapter(*json.loads(os.environ[PATHS_VARIABLE]))
