"""Which build of the executable a host needs."""

from __future__ import annotations

import os
from typing import NamedTuple

from .errors import LaunchError

_SYSTEMS = {"Linux": "linux", "Darwin": "darwin"}
_MACHINES = {"x86_64": "amd64", "amd64": "amd64", "aarch64": "arm64", "arm64": "arm64"}


class Platform(NamedTuple):
    """A target in Go's spelling."""

    goos: str
    goarch: str

    def __str__(self) -> str:
        """Spell it as Go does."""
        return f"{self.goos}/{self.goarch}"

    @property
    def file_name(self) -> str:
        """The executable's name in bin/, in the payload and in the cache."""
        return f"cloudkube_clusters_{self.goos}_{self.goarch}"


def unsupported(description: str) -> LaunchError:
    """Return the error for a host that no build runs on."""
    return LaunchError(
        f"The cloudkube.clusters modules do not run on {description}, only on Linux and macOS with x86-64 or arm64. "
        "They only call cloud APIs, so run the task on such a host, for example with 'delegate_to: localhost'."
    )


def from_uname(output: str) -> Platform:
    """Read the output of ``uname -sm``, which a login banner may precede."""
    line = output.strip().rpartition("\n")[2]
    system, machine = line.rpartition(" ")[::2]
    if system not in _SYSTEMS or machine not in _MACHINES:
        raise unsupported(line)
    return Platform(_SYSTEMS[system], _MACHINES[machine])


def controller() -> Platform:
    """Return the platform that Ansible itself runs on."""
    uname = os.uname()
    return from_uname(f"{uname.sysname} {uname.machine}")
