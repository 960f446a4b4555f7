"""A private, per-user store of executables, each made once however many forks ask for it."""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
import stat
import time
from collections.abc import Callable
from pathlib import Path

from .errors import LaunchError

_UNUSED_SECONDS = 30 * 24 * 3600


def fetch(key: str, name: str, make: Callable[[Path], None]) -> Path:
    """Return the executable filed under the key and name. If there is none, ``make`` writes it to a given path."""
    root = _root()
    path = root / key / name
    try:
        if not path.exists():
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
        _require_private(root)
        if not path.exists():
            _fill(path, make)
    except OSError as error:
        raise LaunchError(
            f"Cannot keep the cloudkube.clusters executable in {root}: {error}. "
            "Set XDG_CACHE_HOME to a folder that you can write to."
        ) from error
    return path


def _root() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if not base.is_absolute():
        try:
            base = Path.home() / ".cache"
        except RuntimeError as error:
            raise LaunchError("This user has no home folder for a cache: set XDG_CACHE_HOME.") from error
    return base / "cloudkube-clusters"


def _require_private(root: Path) -> None:
    """Refuse a cache that others could fill, because its content runs with the user's cloud credentials."""
    status = root.stat()
    if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise LaunchError(
            f"The cache {root} belongs to another user, or others can write to it. "
            "Remove it, or set XDG_CACHE_HOME to a folder of your own."
        )


def _fill(path: Path, make: Callable[[Path], None]) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    lock, partial, failure = (path.with_name(f"{role}-{path.name}") for role in ("lock", "partial", "failure"))
    earlier_failure = _modified(failure)

    with lock.open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        if path.exists():
            return
        # Forks that queued behind a failed attempt share its error, and do not repeat it one after another.
        if _modified(failure) != earlier_failure:
            raise LaunchError(failure.read_text(encoding="utf-8"))
        try:
            partial.unlink(missing_ok=True)
            make(partial)
            partial.chmod(0o700)
            with partial.open("rb") as written:
                os.fsync(written.fileno())
            partial.replace(path)
        except LaunchError as error:
            failure.write_text(str(error), encoding="utf-8")
            raise
        finally:
            partial.unlink(missing_ok=True)
    _prune(path.parents[1])


def _modified(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _prune(root: Path) -> None:
    """Drop the entries of versions that have not run for a month."""
    cutoff = time.time() - _UNUSED_SECONDS
    for entry in root.iterdir():
        with contextlib.suppress(OSError):
            if max(entry.stat().st_mtime, *(file.stat().st_atime for file in entry.iterdir()), 0) < cutoff:
                shutil.rmtree(entry)
