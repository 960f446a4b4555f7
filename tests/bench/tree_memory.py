"""Samples the memory of Ansible and all that it starts. It reads /proc, so elsewhere it gives no figure."""

from __future__ import annotations

import contextlib
import os
import re
import threading
from collections.abc import Iterator
from pathlib import Path

_INTERVAL_SECONDS = 0.05


def _descendants(pid: int) -> list[int]:
    files = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for file in files for child in file.read_text().split()]
    return [each for child in children for each in (child, *_descendants(child))]


def _sample() -> dict[str, int]:
    sizes = {"all processes": 0, "our executable": 0}
    for pid in _descendants(os.getpid()):
        name = Path(f"/proc/{pid}/comm").read_text()
        # Proportional size, so that what a fork shares with its parent counts once.
        size = re.search(r"^Pss:\s+(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
        if size and not name.startswith("cloudkube-bench"):
            sizes["all processes"] += int(size[1]) * 1024
            sizes["our executable"] += int(size[1]) * 1024 * name.startswith("cloudkube_")
    return sizes


@contextlib.contextmanager
def watch_memory() -> Iterator[dict[str, int]]:
    """Yield a mapping that holds the peaks, in bytes, once the block has ended. The emulator is not counted."""
    peaks: dict[str, int] = {}
    stop = threading.Event()

    def watch() -> None:
        while not stop.wait(_INTERVAL_SECONDS):
            with contextlib.suppress(OSError):  # A process has just ended.
                peaks.update({what: max(size, peaks.get(what, 0)) for what, size in _sample().items() if size})

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        stop.set()
        watcher.join()
