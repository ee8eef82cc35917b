"""Serve a Python adapter over the line protocol: `python adapter_host.py ADAPTER.py`.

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

ARGUMENTS = {
    "predict": ("xs", "w", "b"),
    "cost": ("xs", "ys", "w", "b"),
    "gradient": ("xs", "ys", "w", "b"),
    "descend": ("xs", "ys", "w", "b", "alpha", "steps"),
    "least_squares": ("xs", "ys"),
    "z_score": ("xs",),
    "min_max": ("xs",),
    "mean_normalization": ("xs",),
}


def answer(adapter: object, request: str) -> str:
    """What follows `gdref:` in the reply."""
    operation, *words = request.split()
    function = getattr(adapter, operation, None)
    # `from numpy import *` brings a gradient, and SciPy has a least_squares.
    if function is None or str(getattr(function, "__module__", "")).startswith(("numpy", "scipy")):
        return "unsupported"
    _, n, alpha, steps, *numbers = map(float, words)
    width = int(n) + 1
    point, *rows = (numbers[i : i + width] for i in range(0, len(numbers), width))
    given = {"w": point[:-1], "b": point[-1], "alpha": alpha, "steps": int(steps)}
    given |= {"xs": [row[:-1] for row in rows], "ys": [row[-1] for row in rows]}
    try:
        result = function(**{name: given[name] for name in ARGUMENTS[operation]})
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f" ({frame.filename}, line {frame.lineno})"
        if frame.filename == __file__:
            call = f"{operation}({', '.join(name + '=...' for name in ARGUMENTS[operation])})"
            place = f". The call is {call}. If it is not to be checked, give it another name"
        return " ".join(f"error {type(error).__name__}: {error}{place}".split())
    try:
        return " ".join(f"{number:.17g}" for number in flattened(result))
    except (TypeError, ValueError, OverflowError):
        return " ".join(f"error it returned {result!r:.200}, which is not all numbers".split())


def flattened(value: Any) -> list[float]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if hasattr(value, "__iter__") and not isinstance(value, (str, dict)):
        return [number for item in value for number in flattened(item)]
    return [float(value)]


def load(path: str) -> ModuleType:
    loader = SourceFileLoader("gdref_adapter", path)
    spec = spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[loader.name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def serve(path: str) -> None:
    # The protocol gets streams of its own, so the adapter may print and read as it likes.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", 1, "utf-8", "replace")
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
