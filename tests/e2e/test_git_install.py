"""An install from a git URL, which holds no executable."""

from __future__ import annotations

import json
import os
import shutil

import pytest
from controller import local_hosts, read
from tools import ROOT, output_of, require, write_script

# Stands for a later commit: it answers every task in a way that the real modules never do.
OTHER_MAIN = """package main

func main() { println(`{"progress": "this is the other version"}`); panic("no result") }
"""


def commit(repository):
    env = {"PATH": os.environ["PATH"], "HOME": str(repository)}
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "--all"], [*identity, "commit", "--message", "Snapshot"]):
        output_of(require("git"), *command, cwd=repository, env=env)


def replace_main(collection):
    for source in collection.glob("modules/all/*.go"):
        source.unlink()
    (collection / "modules/all/main.go").write_text(OTHER_MAIN)


@pytest.fixture
def repository(tmp_path):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path / "repository"
    for name in output_of("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    commit(folder)
    return folder


@pytest.fixture
def from_git(bare, repository):
    bare.install(f"git+file://{repository}")
    return bare


@pytest.fixture
def go(bare, tmp_path):
    """Put the real Go on PATH, offline and with its caches, behind a script that counts its runs."""
    settings = json.loads(output_of(require("go"), "env", "-json", "GOCACHE", "GOMODCACHE", "GOROOT", cwd=ROOT))
    calls = tmp_path / "go-calls"
    calls.touch()
    write_script(tmp_path / "go/go", f'echo "$1" >>"{calls}"\nexec "{settings.pop("GOROOT")}/bin/go" "$@"')
    bare.env.update(settings, GOPROXY="off", GOTOOLCHAIN="local", PATH=f"{tmp_path}/go:{bare.env['PATH']}")
    return lambda: calls.read_text().split()


def test_runs_the_demo_and_builds_once(from_git, go):
    output = output_of(ROOT / "scripts/demo.sh", env={**from_git.env, "DEMO_OPERATION_TIME": "20ms"})

    assert "without waiting for the Deployment" in output
    assert "The demo passed." in output
    assert go() == ["build"]


def test_without_go_it_says_so(from_git):
    run = from_git.play(read()).fails()

    assert "Go is needed" in run.stdout
    assert "release tarball" in run.stdout


def test_fifty_forks_build_once_and_a_reinstall_builds_again(from_git, repository, go):
    run = from_git.play(read(), hosts=local_hosts(50), flags=["--forks", "50"]).succeeds()

    assert run.stdout.count("ok: [host") == 50
    assert go() == ["build"]

    # The version number stays the same.
    replace_main(repository)
    commit(repository)
    from_git.install(f"git+file://{repository}")

    assert "progress: [here] this is the other version" in from_git.play(read()).fails().stderr


def test_an_unbuilt_checkout_follows_its_sources(bare, repository, go):
    bare.link(repository)
    replace_main(repository)
    for _run in range(2):
        assert "progress: [here] this is the other version" in bare.play(read()).fails().stderr
    assert go() == ["build"]

    (repository / "modules/all/main.go").write_text(OTHER_MAIN.replace("other", "third"))

    assert "progress: [here] this is the third version" in bare.play(read()).fails().stderr


def test_forks_share_a_failed_build(from_git, tmp_path):
    write_script(tmp_path / "go/go", "sleep 3; echo 'the disk is full' >&2; exit 1")
    from_git.env["PATH"] = f"{tmp_path}/go:{from_git.env['PATH']}"

    run = from_git.play(read(), hosts=local_hosts(5)).fails()

    assert sum(line.startswith("fatal:") and "the disk is full" in line for line in run.stdout.splitlines()) == 5
    # A fork that starts after the failure may try again.
    assert run.stderr.count("building the modules") < 5
