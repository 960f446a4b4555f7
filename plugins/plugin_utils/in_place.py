"""Run a module on the controller, with its arguments on standard input."""

from __future__ import annotations

import json
import os
from collections.abc import Callable

from .child import Child

Result = dict[str, object]


def supervised() -> dict[str, str]:
    """Return the variables that make a module report its progress, and stop if this process is killed."""
    return {"CLOUDKUBE_PROGRESS": "1", "CLOUDKUBE_PARENT_PID": str(os.getpid())}


def run(child: Child, args: object, on_progress: Callable[[str], None], on_cut_short: Callable[[str], None]) -> Result:
    """Return the module's result, reporting its progress on the way."""

    def on_stderr_line(line: bytes) -> None:
        if text := _json_object(line).get("progress"):
            on_progress(str(text))

    try:
        status = child.run(json.dumps(args).encode(), on_stderr_line)
    except BaseException:
        # Ansible writes the result of a task that timed out, and cannot know what was already started in the cloud.
        if message := _json_object(child.stdout).get("msg"):
            on_cut_short(str(message))
        raise

    return _json_object(child.stdout) or {
        "failed": True,
        "msg": f"The module ended with {_describe(status)} and gave no result. Running the task again resumes it.",
        "rc": status,
        "module_stdout": child.stdout.decode(errors="replace"),
        "module_stderr": child.stderr.decode(errors="replace"),
    }


def _json_object(text: bytes | bytearray) -> Result:
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _describe(status: int) -> str:
    return f"signal {-status}" if status < 0 else f"exit status {status}"
