# Copyright: cloudkube.clusters maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Hands the variables of many hosts to one run of the executable, since a fork for each host costs more than its work."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError, AnsibleUndefinedVariable
from ansible_collections.cloudkube.clusters.plugins.plugin_utils.action import CORE_VERSION, GoModuleAction
from ansible_collections.cloudkube.clusters.plugins.plugin_utils.arguments import plain_mapping
from ansible_collections.cloudkube.clusters.plugins.plugin_utils.errors import LaunchError
from ansible_collections.cloudkube.clusters.plugins.plugin_utils.in_place import Result

# From 2.19 on, a file's text is a template only if its reader says so.
_AS_TEMPLATE = {"trusted_as_template": True} if CORE_VERSION >= (2, 19) else {}


class ActionModule(GoModuleAction):
    module_name = "playbook_step"

    def _run_module(self, args: dict[object, object], task_vars: dict[str, Any]) -> Result:
        names: Any = args.pop("host_variables", ())
        hosts: Any = args.pop("hosts", task_vars["ansible_play_hosts"])
        args["limited"] = "ansible_limit" in task_vars
        if "fleet_file" in args:
            args["fleet"] = self._read_fleet_file(str(args["fleet_file"] or ""), task_vars)
        else:
            args["hosts"] = self._describe_hosts(hosts, names, task_vars)
        # Relative paths start where the user is, and not beside the collection's playbook.
        return self._run_in_place(args, task_vars, Path.cwd())

    def _read_fleet_file(self, path: str, task_vars: Mapping[str, Any]) -> object:
        file = Path(path).expanduser().absolute()
        if not file.is_file():
            raise LaunchError(f"fleet_file: {file} is not a file.")
        try:
            content = self._templar.template(self._loader.load_from_file(str(file), **_AS_TEMPLATE))
        except AnsibleError as error:
            raise LaunchError(f"fleet_file: {error}") from error
        return plain_mapping({"fleet": content}, task_vars.get("omit"))["fleet"]

    def _describe_hosts(self, hosts: Iterable[str], names: list[str], task_vars: Mapping[str, Any]) -> list[object]:
        manager = self._task.get_variable_manager()
        inventory = manager._inventory
        positions = {name: position for position, name in enumerate(task_vars["groups"]["all"])}
        # Ansible keeps the inventory's order, whatever that of --limit is.
        limits = [pattern for pattern in inventory._subset or () if pattern[:1] not in "!&"]
        limited = [host.name for pattern in limits for host in inventory._evaluate_patterns([pattern])]
        wanted = dict.fromkeys(host for host in hosts if host in positions)

        described: list[object] = []
        for name in dict.fromkeys([*(host for host in limited if host in wanted), *wanted]):
            # Not hostvars, which lacks the variables of the play and of the import_playbook above it.
            scope = manager.get_vars(
                play=self._task.play, host=inventory.get_host(name), task=self._task, _hosts=[name], _hosts_all=[name]
            )
            scope.update({key: value for key, value in task_vars.items() if key.startswith("ansible_play_")})
            described.append({"name": name, "pattern": f"all[{positions[name]}]", **self._evaluate(names, scope)})
        return described

    def _evaluate(self, names: list[str], scope: Mapping[str, Any]) -> dict[str, object]:
        variables: dict[object, object] = {}
        self._templar.available_variables = scope
        for name in (name for name in names if name in scope):
            try:
                variables[name] = self._templar.template(scope[name])
            except AnsibleError as error:
                # As for the test "defined": cluster_spec: "{{ specs[cluster_name] }}" leaves some hosts without a spec.
                unset = isinstance(error, AnsibleUndefinedVariable) and isinstance(scope[name], str)
                if not (unset and name.startswith("cluster_")):
                    return {"error": f"{name}: {error}"}
            if "cluster_provider" not in variables:
                break
        return {"variables": plain_mapping(variables, scope.get("omit"))}
