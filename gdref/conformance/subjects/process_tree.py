"""Kill a process and its descendants, so that none is left running when the check ends."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    ENDING_SIGNALS = [signal.SIGTERM]
    # From winnt.h.
    PROCESS_TERMINATE, PROCESS_SET_QUOTA = 0x0001, 0x0100
    JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000

    kernel32 = ctypes.WinDLL("kernel32")
    kernel32.CreateJobObjectW.restype = kernel32.OpenProcess.restype = wintypes.HANDLE

    class ExtendedLimitInformation(ctypes.Structure):
        _fields_ = [
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set_sizes", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory_sizes", ctypes.c_size_t * 4),
        ]

    class ProcessTree:
        """A job object. Windows ends its processes once it is closed, even if gdref is killed."""

        def __init__(self, pid: int) -> None:
            self.job = wintypes.HANDLE(kernel32.CreateJobObjectW(None, None))
            limits = ExtendedLimitInformation(flags=JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
            kernel32.SetInformationJobObject(
                self.job,
                JOB_OBJECT_EXTENDED_LIMIT_INFORMATION,
                ctypes.byref(limits),
                ctypes.sizeof(limits),
            )
            rights = PROCESS_TERMINATE | PROCESS_SET_QUOTA
            process = wintypes.HANDLE(kernel32.OpenProcess(rights, False, pid))
            kernel32.AssignProcessToJobObject(self.job, process)
            kernel32.CloseHandle(process)

        def kill(self) -> None:
            kernel32.CloseHandle(self.job)

else:
    ENDING_SIGNALS = [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]

    class ProcessTree:
        """The process group of a process that was started in a session of its own."""

        def __init__(self, pid: int) -> None:
            self.group = pid

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.group, signal.SIGKILL)


@contextmanager
def orderly_exit() -> Iterator[None]:
    """Turn a fatal signal into SystemExit, so that the `with` blocks can end what they started."""
    # A signal that is ignored, as under nohup, stays ignored.
    fatal = [number for number in ENDING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
