"""The fleet playbooks on each version of Ansible, whose templating differs. The integration targets go deeper."""

from __future__ import annotations

import json
import re

import pytest
from controller import create


@pytest.fixture
def playbook(ansible, cloud):
    ansible.play(create(master_version="1.30", description="{{ '{{ 6 * 7 }}' }}")).succeeds()
    inventory = ansible.folder / "clusters.yml"
    inventory.write_text(json.dumps({"plugin": "cloudkube.clusters.clusters", "projects": [cloud.env["GCP_PROJECT"]]}))

    def run(name, *flags, **variables):
        args = (f"cloudkube.clusters.{name}", "-i", inventory, "-e", json.dumps(variables), *flags)
        return ansible.command("ansible-playbook", *args)

    return run


def test_drift_prints_the_clouds_text_as_it_is(playbook):
    output = playbook("drift", cluster_spec={"cluster": {"description": "new"}, "node_pools": [{"name": "extra"}]})

    assert re.search(r"_web +cluster +description +\{\{ 6 \* 7 \}\} +new", output), output
    assert re.search(r"_web +node_pool/extra +state +absent +present", output), output


def test_upgrade_takes_the_pools_along_on_a_long_way(playbook, cloud):
    writes = cloud.writes
    assert "Would upgrade the pool default-pool to 1.33" in playbook("upgrade", "--check", upgrade_version="1.33")
    assert cloud.writes == writes

    playbook("upgrade", upgrade_version="1.33")

    cluster = cloud.clusters()["web"]
    assert cluster["currentMasterVersion"].startswith("1.33.")
    assert cluster["nodePools"][0]["version"].startswith("1.33.")
