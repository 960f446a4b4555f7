"""The integration targets keep up with the modules."""

from __future__ import annotations

from tools import MODULES, ROOT


def test_every_module_has_an_integration_target():
    targets = {tasks.parents[1].name for tasks in ROOT.glob("tests/integration/targets/*/tasks/main.yml")}

    assert MODULES
    assert [module for module in MODULES if module not in targets] == []
