"""A task whose operation is still running."""

from __future__ import annotations

import os
import signal

import pytest
from controller import check, create
from tools import processes, wait_until


@pytest.fixture
def operation_time():
    return "1h"


def test_progress_arrives_while_the_cluster_builds(ansible, cloud):
    run = ansible.play(create())

    run.wait_for_progress()

    assert "progress: [here]" in run.stderr
    assert cloud.clusters()["web"]["status"] == "PROVISIONING"


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.killpg, signal.SIGTERM)],
    ids=["ctrl-c", "sigint-to-ansible-alone", "sigterm"],
)
def test_a_signal_ends_the_module_too(ansible, send, number):
    run = ansible.play(create())
    run.wait_for_progress()
    module = run.module_pid()

    send(run.process.pid, number)

    run.fails()
    wait_until(lambda: module not in processes(), "the module to end", seconds=10)


def test_a_killed_worker_takes_its_module_along(ansible):
    run = ansible.play(create())
    run.wait_for_progress()
    module = run.module_pid()

    os.kill(processes()[module][0], signal.SIGKILL)

    wait_until(lambda: module not in processes(), "the module to end", seconds=10)


def test_task_timeout_ends_the_module_and_names_the_operation(ansible, cloud):
    run = ansible.play({**create(), "timeout": 6})
    run.wait_for_progress()
    module = run.module_pid()

    run.fails()

    assert module not in processes()
    (operation,) = cloud.call("GET", f"/v1/projects/{cloud.env['GCP_PROJECT']}/locations/-/operations")["operations"]
    warning = run.stderr.partition("[WARNING]")[2]
    # Ansible 2.14 wraps warnings.
    assert operation["name"] in warning.replace("\n", ""), run.output


def test_a_killed_module_is_a_failure_that_says_so(ansible):
    run = ansible.play(
        {**create(), "register": "made", "ignore_errors": True},
        check("made is failed", "'ended with signal 9' in made.msg"),
    )
    run.wait_for_progress()

    os.kill(run.module_pid(), signal.SIGKILL)

    assert "ignored=1" in run.succeeds().stdout
