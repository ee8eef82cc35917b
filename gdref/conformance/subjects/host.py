"""Serve a Python adapter over the line protocol.

launcher.py runs this in a separate process. It must not import gdref's core: see launcher.py.
"""

import inspect
import json
import os
import signal
import site
import sys
import threading
import time
import traceback
from contextlib import nullcontext, suppress
from difflib import SequenceMatcher
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ..protocol import (
    ARGUMENTS,
    HISTORY,
    MISSPELT,
    NOT_LOADED,
    NotANumber,
    NoVerdict,
    as_word,
    flattened,
)
from .submission.calls import Calls, NotDefined
lazy from .submission.loader import load_submission

# Their functions are not checked. `from numpy import *` defines a `gradient`, for example.
LIBRARIES = ("numpy", "scipy")
LIKENESS = 0.75  # a name counts as a misspelled operation if this much of it matches
ADAPTER_MODULE = "gdref_adapter"
ARGUMENTS_VARIABLE = "GDREF_HOSTED"
SUITE = os.path.dirname(os.path.dirname(os.path.realpath(__file__))) + os.sep
NOT_THE_USERS = tuple(
    os.path.realpath(folder) + os.sep
    for folder in (
        os.path.join(SUITE, os.pardir),
        os.path.dirname(os.__file__),
        *site.getsitepackages(),
    )
)
PARENT_POLL_SECONDS = 0.5


def answer(adapter: object, request: str, teachers_file: str = "") -> str:
    """Call the adapter, and return what follows `gdref:` in the reply."""
    operation, *words = request.split()
    function = getattr(adapter, operation, None)
    # A variable or a helper may be called cost_history, so that name alone is not enough.
    if operation not in ARGUMENTS or (
        operation == HISTORY and not could_serve(function, ARGUMENTS[HISTORY])
    ):
        return "unsupported"
    if function is None or is_from_library(function):
        near = near_miss(adapter, operation)
        return f"{MISSPELT} {near}" if near else "unsupported"
    given = arguments_in(words)
    try:
        with NoVerdict.kept():
            result = function(**{name: given[name] for name in ARGUMENTS[operation]})
            return " ".join(map(as_word, flattened(result)))  # a generator only runs here
    except NoVerdict as error:
        return on_one_line(f"{NOT_LOADED} {error}")
    except NotDefined as error:
        return on_one_line(f"error {error}")
    except NotANumber:
        return on_one_line(f"error it returned {result!r:.200}, which is not all numbers")
    except (Exception, SystemExit) as error:
        place = place_of(error, operation, teachers_file)
        return on_one_line(f"error {type(error).__name__}: {error}{place}")


def is_from_library(function: object) -> bool:
    return str(getattr(function, "__module__", "")).partition(".")[0] in LIBRARIES


def near_miss(adapter: object, operation: str) -> str | None:
    """A function that has nearly the operation's name, and takes its arguments."""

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


def place_of(error: BaseException, operation: str, teachers_file: str) -> str:
    """Where the error arose in the user's code. The student's file is preferred to the adapter."""
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [f for f in frames if not os.path.realpath(f.filename).startswith(SUITE)]
    if frames:
        own = [f for f in frames if not os.path.realpath(f.filename).startswith(NOT_THE_USERS)]
        students = [f for f in own if f.filename != teachers_file]
        frame = (students or own or frames)[-1]
        return f" ({os.path.basename(frame.filename)}, line {frame.lineno})"
    call = f"{operation}({', '.join(name + '=...' for name in ARGUMENTS[operation])})"
    return f". gdref calls it as {call}. If it should not be checked, give it another name"


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def load_adapter(
    path: str, started_in: str, submission: str = "", seconds: str = ""
) -> tuple[ModuleType, Calls | None]:
    """The adapter and, if there is a submission, the record of the calls into it."""
    work = None
    if submission:
        work = load_submission(Path(submission), Path(path), float(seconds), Path(started_in))
    loader = SourceFileLoader(ADAPTER_MODULE, path)
    spec = ModuleSpec(ADAPTER_MODULE, loader, origin=path)
    spec.has_location = True  # which gives the module its __file__
    module = sys.modules[ADAPTER_MODULE] = module_from_spec(spec)
    with work.adapter_loading() if work else nullcontext():
        loader.exec_module(module)
    return module, work.calls if work else None


def end_with_parent() -> None:
    """Exit if gdref is killed, even while a function hangs. On Windows, ProcessTree does this."""
    parent = os.getppid()
    while os.getppid() == parent:
        time.sleep(PARENT_POLL_SECONDS)
    os.kill(0, signal.SIGKILL)  # 0 means this process and all that it started


def serve(path: str, folder: str, *about_submission: str) -> None:
    """Load the adapter at `path`, and answer requests with `folder` as the current folder."""
    started_in = os.getcwd()
    os.chdir(folder)
    if sys.platform != "win32":
        threading.Thread(target=end_with_parent, daemon=True).start()
    # Requests and replies get their own streams, so the adapter's print and input are harmless.
    requests = os.fdopen(os.dup(0))
    replies = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # Imports look beside the adapter first, as they do under `python ADAPTER.py`.
    sys.path[:] = [os.path.dirname(path), *sys.path, started_in]
    os.environ[ARGUMENTS_VARIABLE] = json.dumps([path, started_in, *about_submission])
    sys.argv[:] = [path]
    try:
        adapter, calls = load_adapter(path, started_in, *about_submission)
    except (Exception, NoVerdict) as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != path:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        raise SystemExit(1) from None
    print("gdref: ready", file=replies)
    for request in requests:
        reply = with_call(adapter, request, calls, path) if calls else answer(adapter, request)
        print("gdref:", reply, file=replies)


def with_call(adapter: ModuleType, request: str, calls: Calls, path: str) -> str:
    """Like `answer`, but an error also shows the call. replies.py makes the tab a line break."""
    ask = partial(answer, adapter, request, teachers_file=path)
    operation, _, features, _ = request.split(maxsplit=3)
    calls.request = f"{operation} {features}"
    reply = ask()
    return f"{reply}\t{calls.last_in(ask)}" if reply.startswith("error") else reply


def load_in_worker() -> None:
    """If the adapter uses multiprocessing, each worker that is spawned has to load it again."""
    load_adapter(*json.loads(os.environ[ARGUMENTS_VARIABLE]))
