"""Serve a Python adapter over the line protocol.

It runs as a script in the subject's process, so it imports nothing from gdref.
"""

from __future__ import annotations

import os
import sys
import traceback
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
ARGUMENTS = BASIC_OPERATIONS
# `from numpy import *` brings a gradient, and SciPy has a least_squares.
LIBRARIES = ("numpy", "scipy")
MODULE_NAME = "gdref_adapter"


def as_word(number: float) -> str:
    """Seventeen digits tell every float64 from every other."""
    return f"{number:.17g}"


def answer(adapter: object, request: str) -> str:
    """What follows `gdref:` in the reply."""
    operation, *words = request.split()
    function = getattr(adapter, operation, None)
    if function is None or is_from_library(function):
        return "unsupported"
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
    }


def place_of(error: Exception, operation: str) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    if frame.filename != __file__:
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
    return [float(value)]


def load(path: str) -> ModuleType:
    loader = SourceFileLoader(MODULE_NAME, path)
    spec = spec_from_loader(MODULE_NAME, loader)
    assert spec
    module = sys.modules[MODULE_NAME] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def serve(path: str) -> None:
    # The protocol gets streams of its own, so the adapter may print and read as it likes.
    requests = os.fdopen(os.dup(0))
    replies = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # As under `python ADAPTER.py`, its neighbours come first. The current folder comes last.
    here = os.path.dirname(os.path.realpath(__file__))
    others = [entry for entry in sys.path if os.path.realpath(entry) != here]
    sys.path[:] = [os.path.dirname(os.path.abspath(path)), *others, os.getcwd()]
    sys.argv[:] = [path]
    try:
        adapter = load(path)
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
    serve(sys.argv[1])
