"""A task on a local connection."""

from __future__ import annotations

import json

import pytest
from cloud import ZONE
from controller import check, create, read


def test_runs_without_a_transfer_even_when_delegated(ansible, cloud):
    # Nothing connects to this host: its task is delegated.
    hosts = {"remote": {"ansible_connection": "ssh", "ansible_host": "127.0.0.1"}}
    run = ansible.play({**create(), "delegate_to": "localhost"}, hosts=hosts, flags=["-vvv"]).succeeds()

    assert cloud.clusters()["web"]["status"] == "RUNNING"
    assert " PUT " not in run.output
    assert "mkdir" not in run.output
    assert not ansible.cache.exists()


def test_check_and_diff_show_a_change_without_making_it(ansible, cloud):
    ansible.play(create(resource_labels={"team": "blue"})).succeeds()
    writes = cloud.writes

    run = ansible.play(create(resource_labels={"team": "green"}), flags=["--check", "--diff"]).succeeds()

    lines = run.stdout.splitlines()
    assert any(line.startswith("-") and "blue" in line for line in lines), run.output
    assert any(line.startswith("+") and "green" in line for line in lines), run.output
    assert "changed=1" in run.stdout
    assert cloud.writes == writes


def test_environment_of_the_task_wins_over_the_play_and_the_process(ansible, cloud):
    token = ansible.env.pop("GCP_ACCESS_TOKEN")
    ansible.env["GCP_PROJECT"] = "from-the-process"

    ansible.play(
        {**create(), "environment": {"GCP_PROJECT": "{{ project }}", "A_NUMBER": 3}},
        environment={"GCP_ACCESS_TOKEN": token, "GCP_PROJECT": "from-the-play"},
        vars={"project": cloud.env["GCP_PROJECT"]},
    ).succeeds()

    assert list(cloud.clusters()) == ["web"]


@pytest.mark.parametrize("operation_time", ["1s"])
def test_no_log_hides_the_progress_and_the_result(ansible, cloud):
    run = ansible.play({**create("hidden-one"), "no_log": True}, create("shown-one"), flags=["-vvv"]).succeeds()

    assert sorted(cloud.clusters()) == ["hidden-one", "shown-one"]
    assert any(line.startswith("progress: [here]") and "shown-one" in line for line in run.stderr.splitlines())
    assert "hidden-one" not in run.output
    assert cloud.env["GCP_ACCESS_TOKEN"] not in run.output


def test_relative_paths_start_at_the_playbook(ansible, cloud):
    del ansible.env["GCP_ACCESS_TOKEN"]
    cloud.write_key(ansible.folder / "key.json")

    ansible.play(create(service_account_file="key.json")).succeeds()

    assert list(cloud.clusters()) == ["web"]


def test_short_names_and_group_defaults(ansible, cloud):
    defaults = {"location": ZONE, "access_token": ansible.env.pop("GCP_ACCESS_TOKEN")}

    ansible.play(
        {"gcp_container_cluster": {"name": "web", "initial_node_count": 1}},
        {"gcp_container_cluster_info": {}, "register": "found"},
        check("found.resources | map(attribute='name') | list == ['web']"),
        collections=["cloudkube.clusters"],
        module_defaults={"group/cloudkube.clusters.gcp": defaults},
    ).succeeds()

    assert cloud.clusters()["web"]["location"] == ZONE


def test_warnings_are_shown(ansible):
    run = ansible.play(create(logging_service="logging.googleapis.com")).succeeds()

    assert "[WARNING]" in run.stderr
    assert "logging.googleapis.com/kubernetes" in run.stderr


@pytest.mark.parametrize("keywords", [{}, {"async": 120, "poll": 1}], ids=["in-place", "transferred"])
def test_vaulted_unsafe_and_date_values_arrive_as_text(ansible, cloud, keywords):
    password = ansible.folder / "password"
    password.write_text("only for this test")
    ansible.env["ANSIBLE_VAULT_PASSWORD_FILE"] = str(password)
    vaulted = ansible.command("ansible-vault", "encrypt_string", "sealed")
    tasks = ansible.folder / "tasks.yml"
    tasks.write_text(f"""
- <<: {json.dumps(keywords)}
  register: made
  cloudkube.clusters.gcp_container_cluster:
    name: web
    location: {ZONE}
    initial_node_count: 1
    description: !unsafe "{{{{ 6 * 7 }}}}"
    resource_labels:
      since: 2030-01-02
      secret: {vaulted}
""")

    run = ansible.play(
        {"ansible.builtin.import_tasks": str(tasks)},
        {**read(name="web"), "register": "found"},
        {"ansible.builtin.debug": {"msg": "<{{ made.description }}> <{{ found.resources[0].description }}>"}},
    ).succeeds()

    cluster = cloud.clusters()["web"]
    assert cluster["description"] == "{{ 6 * 7 }}"
    assert cluster["resourceLabels"].items() >= {"since": "2030-01-02", "secret": "sealed"}.items()
    assert "<{{ 6 * 7 }}> <{{ 6 * 7 }}>" in run.stdout


def test_a_diff_says_what_recreates_nodes(ansible):
    ansible.play(create()).succeeds()

    def preview(**options):
        return ansible.play(create(**options), flags=["--check", "--diff"]).succeeds().stdout

    disruptive = preview(resource_labels={"a": "b"}, shielded_nodes={"enabled": False})
    assert "Recreates or removes nodes: shielded_nodes.enabled\n" in disruptive
    assert '"a": "b"' in disruptive
    assert "Recreates" not in preview(resource_labels={"a": "b"})
