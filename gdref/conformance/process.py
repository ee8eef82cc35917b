"""One run of a subject's program: send it lines, wait for replies, and leave nothing behind."""

from __future__ import annotations

import os
import queue
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO

FLOOD_BYTES = 32 << 20  # for one request
MAX_LINE_BYTES = 1 << 20
# Chatter that ends without a line break may precede a reply, but may also just mention gdref.
REPLY = re.compile(rb"(?:^\s*gdref:|gdref:(?=\s*(?:[-+.\d]|nan|inf|unsupported|error)))(.*)", re.I)


class Process:
    """Threads move the bytes, so that a program that never reads or never stops cannot block us."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self.requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.events: queue.SimpleQueue[tuple[str, str]] = queue.SimpleQueue()
        self.chatter = b""
        self.bytes_read = self.requests_sent = self.replies = 0
        self.threads = [
            self.start(self.feed, self.child.stdin),
            self.start(self.drain, self.child.stdout),
            self.start(self.drain, self.child.stderr),
        ]

    def start(
        self, work: Callable[[IO[bytes]], None], stream: IO[bytes] | None
    ) -> threading.Thread:
        thread = threading.Thread(target=work, args=[stream], daemon=True)
        thread.start()
        return thread

    def send(self, line: str) -> None:
        self.bytes_read = 0
        self.requests_sent += 1
        self.requests.put(line.encode() + b"\n")

    def end_input(self) -> None:
        self.requests.put(b"")

    def wait(self, seconds: float) -> tuple[str, str]:
        """("reply", text), or ("end", ""), ("flood", "") or ("timeout", "")."""
        try:
            return self.events.get(timeout=min(seconds, threading.TIMEOUT_MAX))
        except queue.Empty:
            return "timeout", ""

    def feed(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while data := self.requests.get():
                while data:
                    data = data[stream.write(data) :]

    def drain(self, stream: IO[bytes]) -> None:
        is_output, rest = stream is self.child.stdout, b""
        with stream:
            while data := stream.read(1 << 16):
                self.bytes_read += len(data)
                if self.bytes_read > FLOOD_BYTES or self.events.qsize() > 100:
                    self.events.put(("flood", ""))
                    return
                lines, _, rest = (rest[-MAX_LINE_BYTES:] + data).rpartition(b"\n")
                if is_output and b"gdref:" in lines:
                    replies = list(filter(None, map(REPLY.search, lines.splitlines())))
                    self.replies += len(replies)
                    for reply in replies:
                        self.events.put(("reply", reply[1].decode(errors="replace").strip()))
                else:
                    self.chatter = (self.chatter + data)[-2000:]
        if is_output:
            self.events.put(("end", ""))

    def stop(self, patience: float = 0.0) -> int:
        """End the program and all that it started. Returns its exit status."""
        self.end_input()
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(patience)
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.child.pid, signal.SIGKILL)
        self.child.kill()
        for thread in self.threads:
            thread.join(0.5)
        return self.child.wait()

    def last_words(self) -> str:
        lines = self.chatter.decode(errors="replace").strip().splitlines()[-8:]
        return "".join(f"\n| {line[-200:]}" for line in lines)
