"""Run ``ansible-test sanity`` with this interpreter's packages, where it would download its own."""

from __future__ import annotations

import importlib
import sys

import yaml
from ansible_test._internal import main as ansible_test
from ansible_test._internal.host_configs import VirtualPythonConfig

VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def this_interpreter(*_args: object, **_kwargs: object) -> object:
    """Stand in for the virtual environment that a sanity test asks for."""
    return VirtualPythonConfig(version=VERSION, path=sys.executable)


def has_libyaml(_python: object) -> bool:
    """Answer what ansible-test would have noted while it built that environment."""
    return bool(yaml.__with_libyaml__)


def main() -> None:
    """Swap both functions wherever they are bound, then hand over to ansible-test."""
    for name in ("sanity", "sanity.import"):
        module = importlib.import_module(f"ansible_test._internal.commands.{name}")
        vars(module).update(create_sanity_virtualenv=this_interpreter, check_sanity_virtualenv_yaml=has_libyaml)
    ansible_test(["ansible-test", "sanity", "--python", VERSION, *sys.argv[1:]])


if __name__ == "__main__":
    main()
