"""A child process that does not outlive the task that started it."""

from __future__ import annotations

import contextlib
import os
import selectors
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from types import FrameType

_GRACE_SECONDS = 5
_CHUNK_BYTES = 1 << 16


class Child:
    """One run of a program. Its output stays readable even when the run is cut short."""

    def __init__(self, executable: Path, argv: Sequence[str], cwd: Path, env: Mapping[str, str]) -> None:
        """Describe the run without starting it."""
        self._executable = executable
        self._argv = argv
        self._cwd = cwd
        self._env = env
        self.stdout = bytearray()
        self.stderr = bytearray()

    def run(self, stdin: bytes = b"", on_stderr_line: Callable[[bytes], None] | None = None) -> int:
        """Run it to its end and return its exit status. The program must read its input before it writes much."""
        pipe = subprocess.PIPE
        with subprocess.Popen(
            self._argv, executable=self._executable, cwd=self._cwd, env=self._env, stdin=pipe, stdout=pipe, stderr=pipe
        ) as process:
            try:
                with _stopping_on_signals(process):
                    _feed(process, stdin)
                    self._collect(process, on_stderr_line)
                    return process.wait()
            except BaseException:
                # A task's timeout and Ctrl-C both arrive as exceptions.
                process.terminate()
                process.stdin = None
                try:
                    self.stdout += process.communicate(timeout=_GRACE_SECONDS)[0]
                except subprocess.TimeoutExpired:
                    process.kill()
                raise

    def _collect(self, process: subprocess.Popen[bytes], on_stderr_line: Callable[[bytes], None] | None) -> None:
        reported = 0
        with selectors.DefaultSelector() as selector:
            for stream, buffer in ((process.stdout, self.stdout), (process.stderr, self.stderr)):
                if stream:
                    selector.register(stream, selectors.EVENT_READ, buffer)
            while selector.get_map():
                for key, _events in selector.select():
                    if chunk := os.read(key.fd, _CHUNK_BYTES):
                        key.data.extend(chunk)
                    else:
                        selector.unregister(key.fileobj)
                while on_stderr_line and (end := self.stderr.find(b"\n", reported)) >= 0:
                    on_stderr_line(bytes(self.stderr[reported:end]))
                    reported = end + 1


def _feed(process: subprocess.Popen[bytes], data: bytes) -> None:
    if process.stdin:
        # A program that ends without reading is judged by its output.
        with contextlib.suppress(BrokenPipeError), process.stdin as stdin:
            stdin.write(data)


@contextlib.contextmanager
def _stopping_on_signals(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """Pass on the signals that end a worker without an exception, as older versions of Ansible send them."""

    def relay(number: int, _frame: FrameType | None) -> None:
        process.terminate()
        signal.signal(number, previous[number])
        signal.raise_signal(number)

    # A signal that is ignored, as under nohup, must stay so.
    previous: dict[int, Callable[[int, FrameType | None], object] | int] = {
        number: handler
        for number in (signal.SIGTERM, signal.SIGHUP)
        if (handler := signal.getsignal(number)) is not None and handler != signal.SIG_IGN
    }
    for number in previous:
        signal.signal(number, relay)
    try:
        yield
    finally:
        for restored, handler in previous.items():
            signal.signal(restored, handler)
