"""The implementation under test, behind the line protocol."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from ..errors import GdrefError
from ..host.text import counted
from . import adapter_host
from .cases import Case
from .process import FLOOD_BYTES, Process


class Unusable(GdrefError):
    """The implementation cannot be started, or gives no valid reply at all."""


class Failure(Exception):
    """A clause did not hold. `kind` is wrong answer, error, crash, time-out, flood or bad reply."""

    def __init__(
        self, kind: str, case: Case, message: str = "", table: Sequence[Sequence[object]] = ()
    ) -> None:
        super().__init__(kind, case, message, table)
        self.kind, self.case, self.message = kind, case, message
        self.table = table  # rows of: what, expected, actual, allowed error


class Unsupported(Failure):
    """The implementation declines the request."""


def numbers_in(reply: str, case: Case) -> list[float]:
    if reply == "unsupported":
        hint = "it offers this operation, but not for this input. See --max-features, --zero-start"
        raise Unsupported("error", case, hint)
    if reply.startswith("error"):
        raise Failure("error", case, reply[5:500].strip())
    try:
        numbers = [float(word) for word in reply.split()]
    except ValueError:
        raise Failure("bad reply", case, f"it is not all numbers: {reply[:200]!r}") from None
    labels = case.labels()
    if len(numbers) != len(labels):
        shown = labels if len(labels) < 6 else [labels[0], "...", labels[-1]]
        wanted = f"{counted(len(labels), 'number')} ({', '.join(shown)})"
        raise Failure("bad reply", case, f"expected {wanted}, got {len(numbers)}: {reply[:200]}")
    return numbers


class Subject:
    """A program that is started when needed, and again after a crash or a time-out."""

    def __init__(self, adapter: str | None, command: list[str], timeout: float) -> None:
        if adapter and not (os.path.isfile(adapter) and adapter.lower().endswith(".py")):
            raise Unusable(f"{adapter!r} is no .py file. To check a program, put `--` before it")
        self.adapter, self.timeout = adapter, timeout
        self.command = (
            [sys.executable, "-B", adapter_host.__file__, adapter] if adapter else command
        )
        self.process: Process | None = None
        self.has_replied = False

    def close(self, patience: float = 0.5) -> int:
        process, self.process = self.process, None
        return process.stop(patience) if process else 0

    def ask(self, case: Case) -> list[float]:
        # A program's first reply has to wait for its start too.
        seconds = self.timeout * (1 if self.process or self.adapter else 2)
        process = self.process or self.start()
        process.send(case.request())
        event, reply = process.wait(seconds)
        if event == "reply" and process.replies > process.requests_sent + bool(self.adapter):
            self.close(0)
            raise Failure("bad reply", case, "it sent more than one `gdref:` line for one request")
        if event == "reply":
            self.has_replied = True
            return numbers_in(reply, case)
        if event == "end":
            raise Failure("crash", case, describe_exit(self.close()) + process.last_words())
        if event == "flood":
            self.close(0)
            message = f"it printed over {FLOOD_BYTES >> 20} MB for one request"
            raise Failure("flood", case, message + process.last_words())

        process.end_input()
        held_back = not (self.adapter or self.has_replied) and process.wait(0.3)[0] == "reply"
        self.close(0)
        if held_back:
            raise Unusable(
                "the reply came only when the input ended. Flush the output after each reply,"
                " and answer each request as it arrives"
            )
        message = f"no reply in {seconds:g} s. If it is only slow, raise --timeout"
        if not (self.adapter or self.has_replied):
            message += ". A reply starts with `gdref:`, ends with a line break, and is flushed"
        raise Failure("time-out", case, message + process.last_words())

    def start(self) -> Process:
        try:
            process = self.process = Process(self.command)
        except OSError as error:
            name = self.command[0]
            hint = f". Try ./{name}" * (os.path.isfile(name) and not os.path.dirname(name))
            raise Unusable(f"cannot start {name!r}: {error.strerror}{hint}") from None
        # Imports can be slow, so an adapter has longer to load than to answer.
        if self.adapter and (event := process.wait(5 * self.timeout)[0]) != "reply":
            self.close()
            why = f" in {5 * self.timeout:g} s (see --timeout)" if event == "timeout" else ""
            raise Unusable(f"{self.adapter} did not load{why}{process.last_words()}")
        return process


def describe_exit(status: int) -> str:
    if status == 0:
        return (
            "it exited before it replied. A program must answer until its input ends."
            " A Python adapter is given by its path alone, with no `--`"
        )
    ending = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return f"it {ending} before it replied"
