"""Mark the files in parallel. If a worker dies, only the file that it had gets no verdict."""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from ..failure import Unusable
from ..properties.suite import validate
from ..settings import Plan
from ..subjects.program import Target
from ..subjects.submission.sources import needs_ipython
from .marks import Marked, mark, without_verdict

PATIENCE = 5.0  # seconds for a worker to end the submission that it is running
MOST_WORKERS_ON_WINDOWS = 61  # Windows cannot wait for more processes at once


def worker_count() -> int:
    """One for each core that this process may use."""
    cores = os.process_cpu_count() or 1
    return min(cores, MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else cores


def require_ipython_if_needed(files: Sequence[str]) -> None:
    """Stop before anything is marked, so that no student loses marks for a missing package."""
    if find_spec("IPython"):
        return
    for file in files:
        if file.lower().endswith((".py", ".ipynb")) and needs_ipython(Path(file)):
            raise Unusable(
                f"{file} needs IPython, so nothing was marked. In a clone of gdref, run:\n"
                '  python -m pip install ".[check,notebooks]"'
            )


def work(connection: Connection, plan: Plan, verbose: bool) -> None:
    """One worker marks many files, so it computes the expected answers only once."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent stops the workers
    with suppress(EOFError, BrokenPipeError):
        while True:
            connection.send(mark(connection.recv(), plan, verbose))


class Worker:
    def __init__(self, plan: Plan, verbose: bool) -> None:
        # Forking is not safe while the thread that shows progress is running.
        context = multiprocessing.get_context("spawn")
        self.connection, other_end = context.Pipe()
        self.process = context.Process(target=work, args=(other_end, plan, verbose), daemon=True)
        self.process.start()
        other_end.close()

    def give(self, target: Target) -> None:
        self.target = target
        with suppress(OSError):  # if it has died, `result` says so
            self.connection.send(target)

    def result(self) -> Marked:
        try:
            marked: Marked = self.connection.recv()
            return marked
        except EOFError, OSError:
            self.stop()
            message = f"the process that checked it died, with exit status {self.process.exitcode}"
            return without_verdict(self.target, message)

    def stop(self) -> None:
        self.connection.close()
        self.process.terminate()
        self.process.join(PATIENCE)
        self.process.kill()
        self.process.join()


def mark_all(
    target: Target,
    plan: Plan,
    files: Sequence[str],
    verbose: bool,
    on_progress: Callable[[int], None],
) -> list[Marked]:
    """The marks come in the order of `files`. Each file runs in a scratch folder of its own."""
    validate(plan)
    require_ipython_if_needed(files)
    waiting = list(dict.fromkeys(files))[::-1]
    done: dict[str, Marked] = {}
    busy: dict[Any, Worker] = {}
    idle: list[Worker] = []
    scratch = tempfile.mkdtemp(prefix="gdref-")
    try:
        while waiting or busy:
            while waiting and len(busy) < worker_count():
                worker = idle.pop() if idle else Worker(plan, verbose)
                busy[worker.connection] = worker
                folder = tempfile.mkdtemp(dir=scratch)
                worker.give(replace(target, submission=waiting.pop(), folder=folder))
            for connection in wait(list(busy)):
                marked = busy[connection].result()
                done[marked.file] = marked
                on_progress(len(done))
                worker = busy.pop(connection)
                shutil.rmtree(worker.target.folder, ignore_errors=True)
                if worker.process.is_alive():
                    idle.append(worker)
    finally:
        for worker in *busy.values(), *idle:
            worker.stop()
        shutil.rmtree(scratch, ignore_errors=True)
    return [done[file] for file in files]
