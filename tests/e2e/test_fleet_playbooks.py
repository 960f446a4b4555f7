"""The fleet playbooks on each version of Ansible, whose templating differs. The conformance tests go deeper."""

from __future__ import annotations

import json
import re
import subprocess

import pytest
from cloud import ZONE
from controller import create
from tools import PATIENCE_SECONDS


@pytest.fixture
def playbook(ansible):
    def run(name, *flags, fails=False, **variables):
        target = name if name.endswith(".yml") else f"cloudkube.clusters.{name}"
        argv = [ansible.programs / "ansible-playbook", target, "-e", json.dumps(variables), *flags]
        options = {"env": ansible.env, "cwd": ansible.home, "timeout": PATIENCE_SECONDS}
        done = subprocess.run(argv, input="", capture_output=True, text=True, check=False, **options)
        assert (done.returncode != 0) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def listed(ansible, cloud):
    """The flags for an inventory that lists one cluster."""
    ansible.play(create(master_version="1.30", description="{{ '{{ 6 * 7 }}' }}")).succeeds()
    source = {"plugin": "cloudkube.clusters.clusters", "projects": [cloud.env["GCP_PROJECT"]]}
    return "-i", write(ansible, "clusters.yml", source)


def write(ansible, name, content):
    """Return a path that is relative to where the playbooks are run."""
    (ansible.home / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return name


def by_hand(ansible, hosts, **variables):
    """Return the flags for an inventory of GKE clusters that are named like their hosts."""
    variables |= {"cluster_provider": "gke", "cluster_name": "{{ inventory_hostname }}", "cluster_location": ZONE}
    groups = {"fleet": {"hosts": hosts, "vars": variables}, "others": {"hosts": {"elsewhere": {}}}}
    return "-i", write(ansible, "hosts.yml", groups)


def test_drift_prints_the_clouds_text_as_it_is(playbook, listed):
    spec = {"cluster": {"description": "new"}, "node_pools": [{"name": "extra"}]}

    output = playbook("drift", *listed, cluster_spec=spec)

    assert re.search(r"_web +cluster +description +\{\{ 6 \* 7 \}\} +new", output), output
    assert re.search(r"_web +node_pool/extra +state +absent +present", output), output


def test_drift_sees_variables_as_each_hosts_own_task_would(ansible, playbook):
    ansible.play(create("a"), create("b")).succeeds()
    typo = {"cluster": {"description": "{{ mispelt }}"}}
    hosts = {"a": {"team": "red"}, "b": {"specs": {"b": typo}}, "c": {"specs": {}}}
    labels = {"team": "{{ team }}", "cost": "{{ cost | default(omit) }}"}
    variables = {"cluster_spec": "{{ specs[cluster_name] }}"}
    inventory = by_hand(ansible, hosts, specs={"a": {"cluster": {"resource_labels": labels}}})
    site = write(ansible, "site.yml", [{"import_playbook": "cloudkube.clusters.drift", "vars": variables}])

    output = playbook(site, *inventory, "--limit", "a,c")

    assert re.search(r'"a +cluster +resource_labels +\S+ +\{\\"team\\": \\"red\\"\}"', output), output
    assert "No cluster_spec: c" in output

    output = playbook("drift", *inventory, "--limit", "b", cluster_spec=typo, fails=True)

    assert re.search(r"Could not compare b: cluster_spec: .*mispelt", output), output

    # The environment's credentials must not stand in.
    output = playbook("drift", *inventory, "-l", "b", cluster_spec={}, cluster_auth="{{ mispelt }}", fails=True)

    assert re.search(r"Could not compare b: cluster_auth: .*mispelt", output), output


def test_a_fleet_file_is_planned_and_applied(ansible, playbook, cloud):
    cluster = {"initial_node_count": 1, "resource_labels": {"env": "{{ stage }}"}, "network": "{{ n | default(omit) }}"}
    stacks = [{"cluster": {"name": name}} for name in ("a", "b")]
    source = write(ansible, "fleet.yml", {"provider": "gke", "location": ZONE, "cluster": cluster, "stacks": stacks})
    files = {"fleet_file": source, "plan_file": "out/plan.json"}

    output = playbook("plan", **files, plan_summary="out/plan.md", stage="test")

    for text in (output, (ansible.home / "out/plan.md").read_text()):
        assert re.search(r'^\+ create cluster b .*\n(    .*\n)*    resource_labels: \{"env":"test"\}$', text, re.M)
        assert "Plan: 2 to create, 0 to change, 0 to delete." in text
    assert json.loads((ansible.home / "out/plan.json").read_text())["format"] == 1
    assert "/b: its plan is not the one in plan_file" in playbook("apply", **files, stage="prod", fails=True)
    assert "--limit" in playbook("apply", *by_hand(ansible, {"a": {}}), "-l", "a", **files, stage="test", fails=True)
    assert "cannot narrow a fleet_file" in playbook("apply", "-l", "a", **files, stage="test", fails=True)
    assert cloud.writes == 0

    assert "Done: 2 created" in playbook("apply", **files, stage="test")
    assert [cluster["resourceLabels"] for cluster in cloud.clusters().values()] == [{"env": "test"}] * 2


def test_vaulted_values_stay_out_of_a_plan(ansible, playbook):
    password = ("--vault-password-file", write(ansible, "password", "open"))
    inline, named = (ansible.command("ansible-vault", "encrypt_string", *password, f"marker-{n}") for n in "12")
    cluster = "cluster:\n  name: a\n  initial_node_count: 1\n  resource_labels: {licence: 'x-{{ licence }}'}\n"
    place = f"provider: gke\nlocation: {ZONE}\nstacks: [{{}}]\n"
    source = write(ansible, "fleet.yml", f"{place}{cluster}  description: {inline}")
    variables = write(ansible, "vars.yml", f"licence: '{{{{ vault_licence }}}}'\nvault_licence: {named}")
    files = {"fleet_file": source, "plan_file": "plan.json", "plan_summary": "plan.md"}

    output = playbook("plan", *password, "-e", f"@{variables}", **files)

    for text in (output, (ansible.home / "plan.md").read_text(), (ansible.home / "plan.json").read_text()):
        assert "licence" in text
        assert "marker" not in text

    write(ansible, source, "stacks: [")
    assert "fleet.yml" in playbook("plan", **files, fails=True)
    assert not (ansible.home / "plan.json").exists()


def test_an_inventory_is_planned_whole_and_applied_in_parts(ansible, playbook, cloud):
    inventory = by_hand(ansible, {"a": {}, "b": {}}, cluster_spec={"cluster": {"initial_node_count": 1}})

    assert "Stacks to change: 2 of 2" in playbook("plan", *inventory, plan_file="plan.json")
    playbook("apply", *inventory, "--limit", "b", plan_file="plan.json")

    assert list(cloud.clusters()) == ["b"]


def test_upgrade_takes_the_pools_along_on_a_long_way(playbook, listed, cloud):
    writes = cloud.writes
    output = playbook("upgrade", *listed, "--check", upgrade_version="1.33")
    assert re.search(r"_web +0 +1\.30\S+ +1\.31\S+ > 1\.32\S+ > 1\.33\S+ +none", output), output
    assert "Would upgrade the pool default-pool to 1.33" in output
    assert cloud.writes == writes

    playbook("upgrade", *listed, upgrade_version="1.33")

    cluster = cloud.clusters()["web"]
    assert cluster["currentMasterVersion"].startswith("1.33.")
    assert cluster["nodePools"][0]["version"].startswith("1.33.")


def test_a_rollout_follows_rings_and_the_limit_and_stops_at_a_failed_hook(ansible, playbook, cloud):
    ansible.play(*(create(name, master_version="1.32") for name in "abc")).succeeds()
    inventory = by_hand(ansible, {"a": {"upgrade_ring": 1}, "b": {}, "c": {}}, upgrade_soak=1, upgrade_version="1.33")
    before = [{"ansible.builtin.command": "echo before {{ inventory_hostname }}", "register": "said"}]
    before += [{"ansible.builtin.debug": {"msg": "hook: {{ said.stdout }}"}}]
    after = [{"ansible.builtin.debug": {"msg": "hook: after {{ inventory_hostname }}"}}]
    after += [{"ansible.builtin.assert": {"that": "cluster_version is version('1.33', '>')"}}]
    after += [{"ansible.builtin.fail": {}, "when": "inventory_hostname == broken"}]
    hooks = {
        "upgrade_before": write(ansible, "before.yml", before),
        "upgrade_after": write(ansible, "after.yml", after),
    }

    def roll(**options):
        output = playbook("upgrade", *inventory, "--limit", "a,c,b", **hooks, **options)
        upgraded = [name for name, live in cloud.clusters().items() if live["currentMasterVersion"].startswith("1.33")]
        return re.findall(r'"hook: (\w+ \w)"', output), upgraded, "soak for 1s" in output

    assert roll(broken="b", fails=True) == (["before c", "after c", "before b", "after b"], ["b", "c"], False)
    assert roll(broken="b", fails=True) == (["after c", "after b"], ["b", "c"], False)
    assert roll(broken="") == (["after c", "after b", "before a", "after a"], ["a", "b", "c"], True)


def test_a_cluster_that_breaks_during_a_rollout_stops_it(ansible, playbook, cloud):
    ansible.play(*(create(name, master_version="1.32") for name in "ab")).succeeds()
    inventory = by_hand(ansible, {"a": {}, "b": {"upgrade_ring": 1}}, upgrade_require=["healthy"])
    edit = {"location": ZONE, "cluster": "a", "patch": {"status": "DEGRADED"}}
    request = {"url": f"{cloud.env['CLOUDKUBE_EMULATOR']}/_emulator/edit-cluster", "method": "POST", "body": edit}
    after = write(ansible, "after.yml", [{"ansible.builtin.uri": request | {"body_format": "json"}}])

    output = playbook("upgrade", *inventory, upgrade_version="1.33", upgrade_after=after, fails=True)

    assert "a: healthy: the cluster is degraded" in output
    assert [live["currentMasterVersion"][:4] for live in cloud.clusters().values()] == ["1.33", "1.32"]


def test_a_hook_that_cannot_reach_its_host_stops_the_rollout(ansible, playbook, cloud):
    ansible.play(*(create(name, master_version="1.32") for name in "ab")).succeeds()
    ssh = ansible.home / write(ansible, "ssh", "#!/bin/sh\nexit 255\n")
    ssh.chmod(0o755)
    bastion = write(ansible, "bastion.ini", f"bastion ansible_connection=ssh ansible_ssh_executable={ssh}")
    hook = write(ansible, "hook.yml", [{"ping": {}, "delegate_to": "bastion", "when": "inventory_hostname == 'a'"}])
    inventory = by_hand(ansible, {"a": {}, "b": {"upgrade_ring": 1}}, upgrade_version="1.33")
    writes = cloud.writes

    output = playbook("upgrade", *inventory, "-i", bastion, upgrade_before=hook, fails=True)

    assert "because a did not finish" in output
    assert cloud.writes == writes


@pytest.mark.parametrize("content", ["- debug: [", "- no_such_module: {}", "debug: {}"])
def test_a_broken_hook_is_found_before_any_upgrade(ansible, playbook, cloud, content):
    ansible.play(*(create(name, master_version="1.32") for name in "ab")).succeeds()
    writes, hook = cloud.writes, write(ansible, "hook.yml", content)
    inventory = by_hand(ansible, {"a": {}, "b": {}}, upgrade_version="1.33")

    output = playbook("upgrade", *inventory, "--limit", "fleet", upgrade_after=hook, fails=True)

    assert "Load upgrade_before and upgrade_after" in output
    assert cloud.writes == writes


def test_a_rollout_tells_of_variables_that_did_not_arrive(ansible, playbook, listed):
    source = json.loads((ansible.home / listed[1]).read_text())
    for folder in ("group_vars", "inventory"):
        (ansible.home / folder).mkdir()
    ring = {"compose": {"upgrade_ring": "0 if cluster_labels.env == 'staging' else 1"}}

    output = playbook(
        "upgrade", "-i", write(ansible, "inventory/clusters.yml", source | ring), upgrade_version="1.31", fails=True
    )

    assert "upgrade_ring: has no value" in output
    assert "group_vars for this playbook" in " ".join(output.split())


def test_a_rollout_does_not_need_the_secrets_of_a_spec(ansible, playbook, listed):
    password = ("--vault-password-file", write(ansible, "password", "open"))
    secret = ansible.command("ansible-vault", "encrypt_string", *password, "marker")
    variables = write(ansible, "vars.yml", f"cluster_spec:\n  cluster:\n    description: {secret}")

    output = playbook("upgrade", *listed, "-e", f"@{variables}", "--check", upgrade_version="1.31")

    assert "cluster_spec counts as not set" in " ".join(output.split())


def test_a_rollout_goes_on_after_another_host_failed_in_an_earlier_play(ansible, playbook, listed, cloud):
    earlier = {"hosts": "all", "gather_facts": False, "tasks": [{"fail": {}, "when": "cluster_name is undefined"}]}
    site = write(ansible, "site.yml", [earlier, {"import_playbook": "cloudkube.clusters.upgrade"}])

    playbook(site, "-i", write(ansible, "others.ini", "elsewhere"), *listed, upgrade_version="1.31", fails=True)

    assert cloud.clusters()["web"]["currentMasterVersion"].startswith("1.31.")
