"""Keeps other writers and signals out, while a set of files is moved into place."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import FrameType

_SIGNALS = "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"
_RETRY_SECONDS = 0.02
_RETRIES = 500


@contextmanager
def interruptible() -> Iterator[Callable[[], None]]:
    """A signal unwinds the block before it ends the process.

    Once the yielded function has been called, a signal waits for the block's end instead.
    """
    numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()  # only it gets signals
    handlers = {number: signal.getsignal(number) for number in numbers if is_main}
    waiting: list[int] = []
    holding = threading.Event()

    def handle(number: int, frame: FrameType | None) -> None:
        if holding.is_set():
            waiting.append(number)
        elif callable(handler := handlers[number]):
            handler(number, frame)
        else:
            waiting.append(number)
            holding.set()
            raise SystemExit(128 + number)

    try:
        with ExitStack() as restore:
            for number, handler in handlers.items():
                if handler not in (None, signal.SIG_IGN):  # None is one that C code has set
                    restore.callback(signal.signal, number, handler)
                    signal.signal(number, handle)
            yield holding.set
    finally:
        for number in waiting:
            signal.raise_signal(number)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Waits for other writers in `folder`. The system frees the lock however its holder ends."""
    with ExitStack() as release:
        with suppress(OSError):  # not every file system has locks
            _lock(folder, release)
        yield


def _lock(folder: Path, release: ExitStack) -> None:
    if sys.platform != "win32":
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        release.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    else:
        for _ in range(_RETRIES):
            with suppress(FileExistsError, PermissionError):  # the latter while it is being deleted
                flags = os.O_CREAT | os.O_EXCL | os.O_TEMPORARY
                release.callback(os.close, os.open(folder / ".yeadon-lock", flags))
                return
            time.sleep(_RETRY_SECONDS)
