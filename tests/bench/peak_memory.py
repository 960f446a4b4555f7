"""Runs a program, then prints its peak resident memory in bytes on standard error.

Linux starts a child's peak at its parent's size, so this parent imports next to nothing.
"""

from __future__ import annotations

import os
import sys

if __name__ == "__main__":
    status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[1:]
    print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=sys.stderr)
    sys.exit(os.waitstatus_to_exitcode(status))
