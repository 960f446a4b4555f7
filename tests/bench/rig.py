"""An emulator, both collections and an empty home folder, with ways to run and time Ansible on them."""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[2]
PEER_PYTHON = ROOT / ".tools/peer/bin/python3"
OURS = "cloudkube.clusters.gcp_container_cluster"
PEER = "google.cloud.gcp_container_cluster"
FLOOR = "ansible.builtin.debug"

_PEER_HOST = "https://container.googleapis.com"
_RECAP = re.compile(r"\b(ok|changed|unreachable|failed|skipped|rescued|ignored)=(\d+)")


class BenchError(Exception):
    """A run did not do its job, so its time means nothing."""


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise BenchError(problem)


def installed_peer() -> Path:
    found = sorted(PEER_PYTHON.parents[1].glob("lib/python*/site-packages/ansible_collections/google/cloud"))
    require(bool(found), "google.cloud is not installed: run scripts/setup.sh peer")
    return found[0]


@dataclass
class Run:
    seconds: float
    # Each line of standard output, with the time of day at which it arrived.
    lines: list[tuple[float, str]]
    stderr: str
    traffic: Counter[str]

    @property
    def stdout(self) -> str:
        return "".join(line for arrived, line in self.lines)

    @property
    def recap(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for name, count in _RECAP.findall(self.stdout.rpartition("PLAY RECAP")[2]):
            total[name] += int(count)
        return +total

    def expect(self, **recap: int) -> Run:
        require(self.recap == +Counter(recap), f"expected {recap}, got {dict(self.recap)}:\n{self.stdout[-2000:]}")
        return self

    def expect_reads(self, at_least: int) -> Run:
        holds = self.traffic["api_requests"] >= at_least and not self.traffic["writes"]
        require(holds, f"expected {at_least} reads and no write, got {dict(self.traffic)}")
        return self


class Rig:
    def __init__(self, folder: Path, cloud: Mapping[str, Any]) -> None:
        self.folder = folder
        self.fleet: list[dict[str, str]] = cloud["fleet"]
        self._traffic_url: str = cloud["traffic"]
        self._url: str = cloud["env"]["CLOUDKUBE_EMULATOR"]
        self._token: str = cloud["env"]["GCP_ACCESS_TOKEN"]
        self.auth = {"auth_kind": "serviceaccount", "service_account_file": str(self.write("key.json", cloud["key"]))}
        (folder / "home").mkdir()
        self.env = {
            # Without the ready-made tokens, so that both modules must use the key.
            **{name: value for name, value in cloud["env"].items() if not name.endswith("ACCESS_TOKEN")},
            "HTTP_PROXY": cloud["proxy"],
            "HTTPS_PROXY": cloud["proxy"],
            "NO_PROXY": "127.0.0.1",
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "LANG": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8",
            "PYTHONUNBUFFERED": "1",
            "ANSIBLE_CONFIG": str(self.write("ansible.cfg", "")),
            "ANSIBLE_COLLECTIONS_PATH": str(folder / "collections"),
            "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true",
            "ANSIBLE_NOCOLOR": "true",
            # The peer at its best: no interpreter discovery, and no copy of the module.
            "ANSIBLE_PYTHON_INTERPRETER": str(PEER_PYTHON),
            "ANSIBLE_PIPELINING": "true",
            # Ansible finds ~ through the user database, not HOME.
            "ANSIBLE_REMOTE_TMP": str(folder / "remote-tmp"),
        }
        self._install(folder / "collections/ansible_collections")

    def _install(self, collections: Path) -> None:
        (collections / "cloudkube").mkdir(parents=True)
        (collections / "cloudkube/clusters").symlink_to(ROOT)
        # The peer has no endpoint option, so a copy gets the emulator's URL in place of Google's.
        peer = shutil.copytree(installed_peer(), collections / "google/cloud", ignore=shutil.ignore_patterns("tests"))
        module = peer / "plugins/modules/gcp_container_cluster.py"
        source = module.read_text()
        require(_PEER_HOST in source, f"{PEER} no longer names {_PEER_HOST}, so it cannot be pointed at the emulator")
        module.write_text(source.replace(_PEER_HOST, self._url))

    def write(self, name: str, content: object) -> Path:
        path = self.folder / name
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def get(self, path: str) -> Any:
        return self._get(self._url + path)

    def _get(self, url: str) -> Any:
        # Not urllib, which would obey the user's proxy.
        parts = urlsplit(url)
        with contextlib.closing(http.client.HTTPConnection(parts.netloc)) as connection:
            connection.request("GET", parts.path or "/", headers={"Authorization": f"Bearer {self._token}"})
            reply = connection.getresponse()
            require(reply.status == 200, f"GET {url} gave {reply.status}")
            return json.load(reply)

    def run(self, *argv: object, **env: str) -> Run:
        """Time a program that must succeed, and count what it sent."""
        self._get(self._traffic_url)
        errors = self.folder / "stderr"
        with errors.open("w") as stderr:
            start = time.perf_counter()
            with subprocess.Popen(
                [str(word) for word in argv],
                env={**self.env, **env},
                cwd=self.env["HOME"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
            ) as process:
                lines = [(time.time(), line) for line in process.stdout or ()]
            seconds = time.perf_counter() - start
        run = Run(seconds, lines, errors.read_text(), Counter(self._get(self._traffic_url)))
        require(not run.traffic["strays"], f"{argv[0]} tried to reach another host")
        require(process.returncode == 0, f"{argv[0]} failed:\n{run.stdout[-2000:]}{run.stderr[-2000:]}")
        return run

    def inventory(self, name: str, hosts: Mapping[str, object]) -> Path:
        return self.write(f"{name}.json", {"all": {"hosts": hosts, "vars": {"ansible_connection": "local"}}})

    def play(self, tasks: Sequence[object], *flags: object, inventory: Path | None = None, **env: str) -> Run:
        playbook = self.write("play.yml", [{"hosts": "all", "gather_facts": False, "tasks": tasks}])
        inventory = inventory or self.inventory("one-host", {"here": {}})
        return self.run("ansible-playbook", "-i", inventory, playbook, *flags, **env)


@contextlib.contextmanager
def new_rig(
    clusters: int = 0, projects: int = 1, pools: int = 0, latency_ms: int = 0, operation_ms: int = 0
) -> Iterator[Rig]:
    argv = [
        str(ROOT / ".tools/bin/cloudkube-bench-cloud"),
        f"-clusters={clusters}",
        f"-projects={projects}",
        f"-pools={pools}",
        f"-latency={latency_ms}ms",
        f"-operation-time={operation_ms}ms",
    ]
    pipe = subprocess.PIPE
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(argv, stdin=pipe, stdout=pipe) as cloud:
        description = cloud.stdout.readline() if cloud.stdout else b""
        require(bool(description), "the emulator did not start")
        yield Rig(Path(folder), json.loads(description))
