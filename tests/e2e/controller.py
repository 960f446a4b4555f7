"""Runs one version of Ansible as a user would, in an empty home folder."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess

from cloud import ZONE
from tools import PATIENCE_SECONDS, output_of, processes, wait_until

CLUSTER = "cloudkube.clusters.gcp_container_cluster"
INFO = "cloudkube.clusters.gcp_container_cluster_info"


def create(name="web", **options):
    return {CLUSTER: {"name": name, "location": ZONE, "initial_node_count": 1, **options}}


def read(**options):
    return {INFO: {"location": ZONE, **options}}


def check(*conditions):
    return {"ansible.builtin.assert": {"that": list(conditions)}}


def local_hosts(count):
    return {f"host{number}": {"ansible_connection": "local"} for number in range(count)}


class Run:
    """An ansible-playbook process, in a process group of its own as a shell would start it."""

    def __init__(self, argv, env, folder):
        self._stdout, self._stderr = folder / "stdout", folder / "stderr"
        with self._stdout.open("w") as stdout, self._stderr.open("w") as stderr:
            self.process = subprocess.Popen(
                argv,
                env=env,
                cwd=env["HOME"],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )

    @property
    def stdout(self):
        return self._stdout.read_text()

    @property
    def stderr(self):
        return self._stderr.read_text()

    @property
    def output(self):
        return self.stdout + self.stderr

    def wait_for_progress(self):
        wait_until(lambda: "progress: [" in self.stderr or self.process.poll() is not None, "a line of progress")
        assert self.process.poll() is None, self.output

    def module_pid(self):
        table = processes()
        workers = {pid for pid, (parent, command) in table.items() if parent == self.process.pid}
        (pid,) = (pid for pid, (parent, command) in table.items() if parent in workers and "gcp_container" in command)
        return pid

    def succeeds(self):
        assert self.process.wait(PATIENCE_SECONDS) == 0, self.output
        return self

    def fails(self):
        assert self.process.wait(PATIENCE_SECONDS) != 0, self.output
        return self

    def stop(self):
        if self.process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGTERM)
            try:
                self.process.wait(PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(self.process.pid, signal.SIGKILL)
                self.process.wait()


class Controller:
    def __init__(self, programs, folder, env):
        self.programs = programs
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir()
        self.cache = self.home / ".cache/cloudkube-clusters"
        self.collection = folder / "collections/ansible_collections/cloudkube/clusters"
        self.env = {
            **env,
            "HOME": str(self.home),
            "LANG": "C.UTF-8" if os.uname().sysname == "Linux" else "en_US.UTF-8",
            "ANSIBLE_COLLECTIONS_PATH": str(folder / "collections"),
            "ANSIBLE_NOCOLOR": "true",
            "ANSIBLE_PYTHON_INTERPRETER": str(programs / "python3"),
            # Ansible finds ~ through the user database, not HOME.
            "ANSIBLE_REMOTE_TMP": str(self.home / "remote-tmp"),
            "ANSIBLE_ASYNC_DIR": str(self.home / "async"),
        }
        self._runs = []

    def command(self, program, *args):
        return output_of(self.programs / program, *args, env=self.env, cwd=self.home)

    def link(self, checkout):
        self.collection.parent.mkdir(parents=True)
        self.collection.symlink_to(checkout)

    def install(self, source):
        self.command("ansible-galaxy", "collection", "install", "--force", "--no-deps", str(source))

    def play(self, *tasks, flags=(), hosts=None, **keywords):
        """Start a play on the given hosts and their variables, or on one local host."""
        folder = self.folder / f"run{len(self._runs)}"
        folder.mkdir()
        playbook, inventory = self.folder / f"{folder.name}.yml", folder / "inventory.json"
        playbook.write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks, **keywords}]))
        inventory.write_text(json.dumps({"all": {"hosts": hosts or {"here": {"ansible_connection": "local"}}}}))
        self._runs.append(
            Run([self.programs / "ansible-playbook", "-i", inventory, playbook, *flags], self.env, folder)
        )
        return self._runs[-1]

    def close(self):
        for run in self._runs:
            run.stop()
