"""Fixtures. `make e2e` builds what they need: bin/, the emulator and the tarball."""

from __future__ import annotations

import contextlib
import os
import signal
from pathlib import Path

import pytest
from cloud import emulator
from controller import Controller
from sshd import ssh_server
from tools import ROOT, missing, output_of, require


def pytest_configure():
    # A background job inherits an ignored SIGINT, and Ansible would inherit it in turn. A handler ends that chain.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", params=["current", "oldest"])
def programs(request):
    """The folder that holds one version's ansible-playbook and Python."""
    if request.param == "current":
        return Path(require("ansible-playbook")).resolve().parent
    folder = Path(os.environ.get("CLOUDKUBE_OLDEST_ANSIBLE", "/usr/bin"))
    if not (folder / "ansible-playbook").exists():
        missing(f"ansible-core 2.14 is not installed in {folder}")
    version = output_of(folder / "python3", "-c", "from ansible.release import __version__; print(__version__)")
    if not version.startswith("2.14."):
        missing(f"the ansible-core in {folder} is {version.strip()}, not 2.14")
    return folder


@pytest.fixture(scope="session")
def path_without_go(tmp_path_factory):
    """A folder of links to the system's programs and the emulator, less Go and the Kubernetes API server."""
    folder = tmp_path_factory.mktemp("path")
    found = {path.name: path for system in ("/bin", "/usr/bin") for path in Path(system).iterdir()}
    found.update({name: require(name) for name in ("bash", "cloudkube-emulator", "git")})
    for name, path in found.items():
        if name not in {"go", "kube-apiserver", "etcd"}:
            (folder / name).symlink_to(path)
    return folder


@pytest.fixture
def operation_time():
    return "20ms"


@pytest.fixture
def cloud(tmp_path, operation_time):
    with emulator(tmp_path, operation_time) as running:
        yield running


@pytest.fixture
def bare(programs, path_without_go, cloud, tmp_path):
    """A controller with no collection and no Go."""
    # A system folder that holds both Ansible and Go is already linked into the other.
    path = [path_without_go] if (programs / "go").exists() else [programs, path_without_go]
    env = {
        **cloud.env,
        "PATH": os.pathsep.join(map(str, path)),
        "ANSIBLE_GALAXY_SERVER": cloud.env["CLOUDKUBE_EMULATOR"],
    }
    with contextlib.closing(Controller(programs, tmp_path, env)) as controller:
        yield controller


@pytest.fixture
def ansible(bare):
    """A controller whose collection is this checkout."""
    assert (ROOT / "bin").is_dir(), "run make build first"
    bare.link(ROOT)
    return bare


@pytest.fixture(scope="session")
def tarball():
    found = list(ROOT.glob("dist/cloudkube-clusters-*.tar.gz"))
    assert len(found) == 1, "run make dist first"
    return found[0]


@pytest.fixture
def installed(bare, tarball):
    """A controller whose collection came from the tarball."""
    bare.install(tarball)
    return bare


@pytest.fixture
def sshd(tmp_path):
    with ssh_server(tmp_path / "sshd") as server:
        yield server
