"""A program that speaks the line protocol, and the command line that names it."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..case import Case
from ..failure import Failure, Kind, Unusable
from ..settings import DECLARATIONS, USUAL_TIMEOUT, Plan, as_flags, flag_for
from . import launcher, shell
from .process import FLOOD_MEGABYTES, Process
from .replies import numbers_in

# These are multiples of --timeout.
START_TIMEOUTS = 2  # for a program's first reply, which includes the time that it takes to start
LOAD_TIMEOUTS = 5  # for an adapter to load, as its imports can be slow
SUBMISSION_TIMEOUTS = 20  # for a submission to load, as it may have several training runs
KILLED = -9  # the exit status after SIGKILL
EXIT_PATIENCE = 0.5  # seconds for a program to end by itself
IF_SLOW = ". If it is only slow, raise --timeout"


@dataclass(frozen=True)
class Target:
    """What is checked: a Python adapter, or else a command."""

    adapter: str | None = None
    command: Sequence[str] = ()
    timeout: float = USUAL_TIMEOUT
    submission: str | None = None  # the file that the adapter imports as `submission`
    folder: str = os.curdir  # the current folder while an adapter runs

    @classmethod
    def from_options(cls, options: Namespace) -> Target:
        path = options.adapter
        if path and not (os.path.isfile(path) and path.lower().endswith(".py")):
            raise Unusable(f"{path!r} is not a .py file. To check a program, put `--` before it")
        return cls(path, options.command, timeout=options.timeout or USUAL_TIMEOUT)

    def spelled(self, settings: dict[str, Any]) -> str:
        return " ".join(as_flags(settings))

    def hints(self, case: Case) -> list[str]:
        hints = []
        if set(self.command) & set(map(flag_for, DECLARATIONS)):
            hints.append("Flags for gdref go before `--`. Those after it went to your program.")
        if self.command:
            hints.append(f"Send it by hand: echo {case.request} | {shell.joined(self.command)}")
        return hints

    def command_for(self, plan: Plan) -> str:
        """The command line that runs the check with these settings."""
        settings = plan.keywords()
        if self.timeout != USUAL_TIMEOUT:
            settings["timeout"] = self.timeout
        flags = self.spelled(settings).split()
        words = [self.adapter, *flags] if self.adapter else [*flags, "--", *self.command]
        each = ["--each", self.submission] if self.submission else []
        return shell.joined(["gdref", "check", *words, *each])


class Program:
    """A program that is started when needed, and again after a crash or a time-out."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.process: Process | None = None
        self.speaks_protocol = bool(target.adapter)  # a program shows this by its first reply

    def close(self, patience: float = EXIT_PATIENCE) -> int:
        process, self.process = self.process, None
        return process.stop(patience) if process else 0

    def ask(self, case: Case) -> list[float]:
        seconds = self.target.timeout
        if not (self.process or self.target.adapter):
            seconds *= START_TIMEOUTS
        process = self.process or self.start()
        process.send(case.request)
        event = process.wait(seconds)
        if isinstance(event, str):
            process.chatter = b""  # what it has printed so far cannot explain a later failure
            self.speaks_protocol = True
            return numbers_in(event, case)

        if event is Kind.CRASH:
            status = self.close()
            message = describe_exit(status)
            if self.target.submission and status == KILLED:
                event, message = Kind.NO_VERDICT, "it was killed, as happens when memory runs out"
        elif event is Kind.TIME_OUT:
            message = f"no reply in {seconds:g} s{IF_SLOW}"
            if not self.speaks_protocol:
                self.refuse_if_held_back(process, case)
                message += ". A reply starts with `gdref:`, ends with a line break, and is flushed"
        elif event is Kind.FLOOD:
            message = f"it printed over {FLOOD_MEGABYTES} MB for one request"
        else:
            message = "it sent more than one `gdref:` line for one request"
        message += process.last_words()  # read first, as closing may cause more output
        self.close(patience=0)
        raise Failure(event, case, message)

    def refuse_if_held_back(self, process: Process, case: Case) -> None:
        """Stop the check if the program replies only after more input, or when its input ends."""
        process.send(case.request)
        if isinstance(process.wait(EXIT_PATIENCE), str):
            raise Unusable(
                "the reply came only after more input, so the program reads past the end of a"
                " request. Octave's fgetl does that: read with scanf. If it was only slow to start,"
                " raise --timeout"
            )
        process.end_input()
        if isinstance(process.wait(EXIT_PATIENCE), str):
            raise Unusable(
                "the reply came only when the input ended. Flush the output after each reply,"
                " and answer each request as it arrives"
            )

    def start(self) -> Process:
        adapter, submission = self.target.adapter, self.target.submission
        if submission and not submission.lower().endswith((".py", ".ipynb")):
            raise Unusable("a submission must be a .py or an .ipynb file")
        command = self.target.command
        if adapter:
            arguments = [os.path.abspath(adapter), self.target.folder]
            if submission:
                arguments += [os.path.abspath(submission), str(self.target.timeout)]
            command = [sys.executable, "-B", launcher.__file__, *arguments]
        try:
            process = self.process = Process(command)
        except OSError as error:
            name = command[0]
            hint = f". Try ./{name}" if os.path.isfile(name) and not os.path.dirname(name) else ""
            raise Unusable(f"cannot start {name!r}: {error.strerror}{hint}") from None
        if adapter:
            self.wait_until_loaded(process)
        return process

    def wait_until_loaded(self, process: Process) -> None:
        timeouts = SUBMISSION_TIMEOUTS if self.target.submission else LOAD_TIMEOUTS
        seconds = timeouts * self.target.timeout
        event = process.wait(seconds)
        if isinstance(event, Kind):
            self.close()
            why = f" in {seconds:g} s{IF_SLOW}" if event is Kind.TIME_OUT else ""
            what = "it" if self.target.submission else self.target.adapter
            raise Unusable(f"{what} did not load{why}{process.last_words()}")


def describe_exit(status: int) -> str:
    if status == 0:
        return (
            "it exited before it replied. A program must keep answering until its input ends."
            " If it is a Python adapter, run `gdref check FILE.py`, with no `--`"
        )
    ending = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return f"it {ending} before it replied"
