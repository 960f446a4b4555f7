"""Unpack an executable that the release tarball carries."""

from __future__ import annotations

import shutil
from pathlib import Path

from .errors import LaunchError


def unpack(archive: Path, target: Path) -> None:
    """Decompress the archive, whose own checksum exposes damage."""
    try:
        import lzma  # noqa: PLC0415 - some builds of Python lack it, and only this path needs it
    except ImportError as error:
        raise LaunchError(
            "The Python that runs Ansible has no lzma module, which cloudkube.clusters needs to unpack its executable. "
            "Use a Python that has it, or install the collection from git."
        ) from error

    try:
        with lzma.open(archive) as source, target.open("wb") as output:
            shutil.copyfileobj(source, output)
    except (lzma.LZMAError, EOFError) as error:
        raise LaunchError(f"{archive} is damaged ({error}). Install the collection again, with --force.") from error
