"""One run of the program under test: send it lines, wait for replies, and then end it."""

import os
import queue
import re
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from ..failure import Kind
from .process_tree import ProcessTree

FLOOD_MEGABYTES = 32  # for one request
MOST_UNREAD_REPLIES = 100
MOST_LINE_BYTES = 2**20
READ_BYTES = 2**16
# Chatter is any output that is not a reply. Enough is kept to show the end of a traceback.
CHATTER_BYTES, CHATTER_LINES, CHATTER_WIDTH = 2000, 8, 200
THREAD_PATIENCE = 0.5  # seconds to wait for a thread, as a grandchild may keep its pipe open
# In the middle of a line, `gdref:` starts a reply only if a number or a reply's keyword follows.
REPLY = re.compile(rb"(?:^\s*gdref:|gdref:(?=\s*(?:[-+.\d]|nan|inf|unsupported|error)))(.*)", re.I)


class Process:
    """Threads move the bytes, so that a program that never reads or never stops cannot block us."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            command,
            bufsize=0,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
            # Without this, Python on Windows raises an error when it prints α to a pipe.
            env=os.environ | {"PYTHONIOENCODING": "utf-8:backslashreplace"},
        )
        self.tree = ProcessTree(self.child.pid)
        self.requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.events: queue.SimpleQueue[str | Kind] = queue.SimpleQueue()
        self.chatter = b""
        self.bytes_read = 0
        self.replies_due = 0
        self.replies_read = 0
        self.threads = [
            threading.Thread(target=self.feed, args=[self.child.stdin], daemon=True),
            threading.Thread(target=self.drain, args=[self.child.stdout], daemon=True),
            threading.Thread(target=self.drain, args=[self.child.stderr], daemon=True),
        ]
        for thread in self.threads:
            thread.start()

    def send(self, line: str) -> None:
        self.bytes_read = 0
        self.requests.put(line.encode() + b"\n")

    def end_input(self) -> None:
        self.requests.put(b"")

    def wait(self, seconds: float) -> str | Kind:
        """The text of the next reply, or why there is none."""
        self.replies_due += 1
        try:
            event = self.events.get(timeout=min(seconds, threading.TIMEOUT_MAX))
        except queue.Empty:
            return Kind.TIME_OUT
        is_extra = isinstance(event, str) and self.replies_read > self.replies_due
        return Kind.BAD_REPLY if is_extra else event

    def feed(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while data := self.requests.get():
                while data:
                    data = data[stream.write(data) :]

    def drain(self, stream: IO[bytes]) -> None:
        is_output = stream is self.child.stdout
        unfinished = b""
        with stream:
            while data := stream.read(READ_BYTES):
                self.bytes_read += len(data)
                is_too_much = self.bytes_read > FLOOD_MEGABYTES * 2**20
                if is_too_much or self.events.qsize() > MOST_UNREAD_REPLIES:
                    self.events.put(Kind.FLOOD)
                    return
                lines, _, unfinished = (unfinished[-MOST_LINE_BYTES:] + data).rpartition(b"\n")
                if is_output and b"gdref:" in lines:
                    self.pass_on_replies(lines)
                else:
                    self.chatter = (self.chatter + data)[-CHATTER_BYTES:]
        if is_output:
            self.events.put(Kind.CRASH)

    def pass_on_replies(self, lines: bytes) -> None:
        replies = list(filter(None, map(REPLY.search, lines.splitlines())))
        self.replies_read += len(replies)
        for reply in replies:
            self.events.put(reply[1].decode(errors="replace").strip())

    def stop(self, patience: float) -> int:
        """End the program and all that it started. Returns its exit status."""
        self.end_input()
        try:
            with suppress(subprocess.TimeoutExpired):
                self.child.wait(patience)
        finally:  # kill it even if a second Ctrl-C interrupts the wait
            self.tree.kill()
            self.child.kill()
        for thread in self.threads:
            thread.join(THREAD_PATIENCE)
        return self.child.wait()

    def last_words(self) -> str:
        lines = self.chatter.decode(errors="replace").strip().splitlines()[-CHATTER_LINES:]
        return "".join(f"\n| {line[-CHATTER_WIDTH:]}" for line in lines)
