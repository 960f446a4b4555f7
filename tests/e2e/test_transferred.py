"""Tasks that take Ansible's ordinary path for binary modules: async, become and remote hosts."""

from __future__ import annotations

import subprocess

import pytest
from controller import check, create, read
from sshd import closed_port
from tools import missing, require


def test_async_with_polling(ansible, cloud):
    ansible.play(
        {**create(), "async": 120, "poll": 1, "register": "made"},
        check("made is changed", "made.status == 'RUNNING'", "made.ansible_job_id is defined"),
    ).succeeds()

    assert list(cloud.clusters()) == ["web"]


@pytest.mark.parametrize("operation_time", ["1s"])
def test_async_fire_and_forget(ansible, cloud):
    ansible.play(
        {**create(), "async": 120, "poll": 0, "register": "job"},
        check("job is not finished"),
        {
            "ansible.builtin.async_status": {"jid": "{{ job.ansible_job_id }}"},
            "register": "made",
            "until": "made is finished",
            "retries": 100,
            "delay": 1,
        },
        check("made is changed", "made.status == 'RUNNING'"),
    ).succeeds()

    assert list(cloud.clusters()) == ["web"]


def test_become_runs_the_module_as_the_other_user(ansible, cloud):
    if subprocess.run([require("sudo"), "-n", "-u", "nobody", "true"], capture_output=True, check=False).returncode:
        missing("sudo does not run commands as nobody without a password")
    key = ansible.folder / "key.json"
    cloud.write_key(key)
    token = ansible.env.pop("GCP_ACCESS_TOKEN")
    # sudo drops the caller's variables.
    environment = {name: value for name, value in cloud.env.items() if name != "GCP_ACCESS_TOKEN"}
    as_nobody = {"become": True, "become_user": "nobody"}
    shared_tmp = {"ansible_shell_allow_world_readable_temp": True}

    ansible.play(
        {**create(access_token=token), **as_nobody},
        read(service_account_file=str(key)),
        {**read(service_account_file=str(key)), **as_nobody, "register": "denied", "ignore_errors": True},
        check("denied is failed", "'permission denied' in denied.msg"),
        environment=environment,
        vars=shared_tmp,
    ).succeeds()

    assert list(cloud.clusters()) == ["web"]


def test_remote_host_needs_no_python_and_keeps_no_files(installed, cloud, sshd):
    installed.play(
        {**create(), "check_mode": True, "register": "planned"},
        {**create(), "register": "made"},
        {**read(), "register": "found"},
        check("planned is changed", "made is changed", "found.resources[0].name == 'web'"),
        hosts={"remote": {**sshd.host, "ansible_python_interpreter": "/nonexistent"}},
        environment=cloud.env,
    ).succeeds()

    assert list(cloud.clusters()) == ["web"]
    assert list(sshd.remote_tmp.iterdir()) == []


def test_remote_host_gets_the_executable_for_its_own_platform(installed, cloud, sshd):
    foreign = "Darwin arm64" if subprocess.getoutput("uname -s") == "Linux" else "Linux aarch64"
    sshd.pretend_to_be(foreign)
    installed.env["ANSIBLE_KEEP_REMOTE_FILES"] = "true"

    # It cannot run here, so the file that was sent is the evidence.
    installed.play(read(), hosts={"remote": sshd.host}, environment=cloud.env).fails()

    (sent,) = sshd.remote_tmp.glob("*/AnsiballZ_*")
    assert sent.read_bytes()[:4] == {"Darwin arm64": b"\xcf\xfa\xed\xfe", "Linux aarch64": b"\x7fELF"}[foreign]


def test_unsupported_platform_is_named(ansible, cloud, sshd):
    sshd.pretend_to_be("SunOS sun4v")

    run = ansible.play(create(), hosts={"remote": sshd.host}, environment=cloud.env).fails()

    assert "do not run on SunOS sun4v" in run.stdout
    assert "delegate_to: localhost" in run.stdout
    assert cloud.writes == 0


def test_unreachable_host_counts_as_unreachable(ansible, sshd):
    with closed_port() as port:
        run = ansible.play(read(), hosts={"remote": {**sshd.host, "ansible_port": port}}).fails()

    assert "unreachable=1" in run.stdout
