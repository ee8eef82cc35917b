"""One line of progress, shown on a terminal when a run takes a while."""

import sys
import threading
import time
from collections.abc import Callable

REPAINT_SECONDS = 0.4  # a quicker run shows nothing


class Progress:
    """Repaints `describe()` from a thread, so that phases with no callback show life too."""

    def __init__(self, wanted: bool = True) -> None:
        self.describe: Callable[[], str] = lambda: "starting"
        self.shown = wanted and sys.stderr.isatty()
        self.finished = threading.Event()
        self.painter = threading.Thread(target=self.paint, daemon=True)

    def __enter__(self) -> Progress:
        if self.shown:
            self.painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.finished.set()
        if self.shown:
            self.painter.join()

    def paint(self) -> None:
        start, width = time.monotonic(), 0
        while not self.finished.wait(REPAINT_SECONDS):
            text = f"{self.describe()} ({time.monotonic() - start:.0f} s)"
            print("\r" + text.ljust(width), end="", file=sys.stderr, flush=True)
            width = max(width, len(text))
        if width:
            print("\r" + " " * width, end="\r", file=sys.stderr, flush=True)
