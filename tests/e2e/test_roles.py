"""The roles on each version of Ansible, whose templating differs: their results, their guards and what they print."""

from __future__ import annotations

import json
import re

from cloud import ZONE
from specs import ACK_CLUSTER, ACK_POOL, BARE_METAL_CLUSTER, BARE_METAL_POOL, GKE_CLUSTER, GROUP, REGION, TEMPLATE
from tools import ROOT

PARTS = {
    "gke": ["cluster", "node_pools", "kubeconfig"],
    "ack": ["cluster", "node_pools", "addons", "kubeconfig"],
    "bare_metal": ["cluster", "node_pools", "kubeconfig"],
    "sole_tenant": ["templates", "groups"],
}
REQUIRED = {
    "gke": {"location": ZONE, "cluster": GKE_CLUSTER},
    "ack": {"cluster": ACK_CLUSTER},
    "bare_metal": {"location": REGION, "cluster": BARE_METAL_CLUSTER},
    "sole_tenant": {},
}
TEXT = "{{ 6 * 7 }}"
NO_LOOP = {"results": [], "changed": False, "failed": False, "skipped": True}
GCP, ALICLOUD = "group/cloudkube.clusters.gcp", "group/cloudkube.clusters.alicloud"


def use(role, defaults=None, **spec):
    """Return a block that runs a role, and writes down the results that a user's next task or rescue sees."""
    results = ", ".join(f"{part}={role}_{part}_result" for part in [*PARTS[role], "stack"])

    def record(rescued):
        seen = "{{ seen | default([]) + [dict(" + results + ", rescued=" + rescued + ")] }}"
        return {"ansible.builtin.set_fact": {"seen": seen}, "no_log": True}

    include = {"name": f"cloudkube.clusters.{role}"}
    return {
        "block": [
            {"ansible.builtin.include_role": include, "vars": {f"{role}_spec": REQUIRED[role] | spec}},
            record("none"),
        ],
        "rescue": [record("ansible_failed_result.msg")],
        "module_defaults": defaults or {},
    }


def play(ansible, *uses):
    """Return what each use of a role saw, and the output, which is checked for what no run may print."""
    dest = ansible.folder / "seen.json"
    save = {"ansible.builtin.copy": {"dest": str(dest), "content": "{{ seen | to_json }}"}, "no_log": True}
    output = ansible.play(*uses, save | {"diff": False}, flags=["-vvv", "--diff"]).succeeds().output

    assert "DEPRECATION" not in output
    assert not re.search(r'FAILED! => \{\s*"censored"', output), output
    assert ansible.env["GCP_ACCESS_TOKEN"] not in output
    assert ansible.env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"] not in output
    return json.loads(dest.read_text()), output


def pool(name, **options):
    return {"name": name, "node_count": 1, **options}


def flags_of(result):
    return [flag for flag in ("changed", "failed", "skipped") if result.get(flag) is True]


def changed_in(seen):
    return list(dict.fromkeys(change["resource"] for change in seen["stack"]["changes"]))


def test_each_role_runs_without_its_optional_keys(ansible):
    assert sorted(PARTS) == sorted(path.name for path in (ROOT / "roles").iterdir())

    (*clusters, sole_tenant), output = play(ansible, *map(use, PARTS))

    # Only sole_tenant has no part that it cannot do without.
    warnings = [line for line in output.splitlines() if "[WARNING]" in line]
    assert warnings == ["[WARNING]: the stack has no parts, so nothing was read or changed"]
    for seen in clusters:
        assert seen["rescued"] is None
        assert flags_of(seen["cluster"]) == ["changed"]
        assert seen["cluster"]["name"].endswith("shop")
        assert seen["node_pools"] == NO_LOOP
        assert flags_of(seen["kubeconfig"]) == ["skipped"]
    assert flags_of(clusters[1]["addons"]) == ["skipped"]
    assert (sole_tenant["rescued"], sole_tenant["templates"], sole_tenant["groups"]) == (None, NO_LOOP, NO_LOOP)


def test_each_part_has_its_result_and_no_credential_is_printed(ansible, cloud):
    token, path = "{{ lookup('env', 'GCP_ACCESS_TOKEN') }}", ansible.home / "kubeconfig"
    existing = cloud.call("POST", "/_emulator/ack-cluster", json.dumps({"name": "shop"}))
    patch = {"tags": [{"key": "sum", "value": TEXT}]}
    cloud.call("POST", "/_emulator/edit-ack", json.dumps({"cluster_id": existing["cluster_id"], "patch": patch}))
    copied = {"name": "shop", "tags": {"copy": "{{ seen[-1].cluster.tags[0].value }}"}}
    gke = {"access_token": token, "node_pools": [pool("web"), pool("jobs", access_token=token)]}
    tenants = {"zone": ZONE, "templates": [TEMPLATE], "groups": [GROUP]}

    seen, output = play(
        ansible,
        use("gke", **gke, kubeconfig={}),
        use("gke", **gke, kubeconfig={"path": str(path)}),
        use("ack", cluster={"name": "shop"}, node_pools=[ACK_POOL], addons=[{"name": "logtail-ds"}], kubeconfig={}),
        use("ack", cluster=copied),
        use("bare_metal", node_pools=[BARE_METAL_POOL], kubeconfig={}),
        use("sole_tenant", **tenants),
        use("sole_tenant", **tenants, state="absent"),
        use("gke", **gke, kubeconfig={}, state="absent"),
    )

    assert [each["rescued"] for each in seen] == [None] * 8
    returned, written, ack, retagged, bare_metal, sole_tenant, no_tenant, no_gke = seen
    assert returned["cluster"]["status"] == "RUNNING"
    assert flags_of(returned["node_pools"]) == ["changed"]
    assert [(each["name"], each["changed"]) for each in returned["node_pools"]["results"]] == [
        ("web", True),
        ("jobs", True),
    ]
    for each in (returned, ack, bare_metal):
        assert flags_of(each["kubeconfig"]) == []
        assert each["kubeconfig"]["kubeconfig"]["current-context"] == "shop"
    assert returned["kubeconfig"]["kubeconfig"]["users"][0]["user"]["token"] not in output
    assert ack["kubeconfig"]["kubeconfig"]["users"][0]["user"]["client-key-data"] not in output
    assert "Done: 3 created" in output

    assert flags_of(written["cluster"]) == flags_of(written["node_pools"]) == []
    assert (written["kubeconfig"]["changed"], written["kubeconfig"]["context"]) == (True, "shop")
    assert "kubeconfig" not in written["kubeconfig"]
    assert path.exists()

    assert {"key": "sum", "value": TEXT} in ack["cluster"]["tags"]
    assert {"key": "copy", "value": TEXT} in retagged["cluster"]["tags"]
    assert [flags_of(ack[part]) for part in PARTS["ack"]] == [[], ["changed"], ["changed"], []]
    assert bare_metal["node_pools"]["results"][0]["state"] == "RUNNING"

    assert sole_tenant["templates"]["results"][0]["nodeType"] == TEMPLATE["node_type"]
    assert sole_tenant["groups"]["results"][0]["size"] == 1
    for each in (sole_tenant, no_tenant):
        assert flags_of(each["templates"]) == flags_of(each["groups"]) == ["changed"]
    assert [flags_of(no_gke[part]) for part in PARTS["gke"][:2]] == [["changed"], ["changed"]]
    assert cloud.clusters() == {}


def test_a_rescue_sees_each_error(ansible, cloud):
    cloud.inject("403", action="DescribeClusterUserKubeconfig", times=-1, message=f"No key {TEXT}")
    cloud.inject("operation-error", method="POST", path="/nodeGroups", message=f"No host {TEXT}")

    (denied, misspelt, tenants), output = play(
        ansible,
        use("ack", cluster=ACK_CLUSTER | {"endpoint_public_access": True}, kubeconfig={}),
        use("bare_metal", node_pools=[BARE_METAL_POOL], kubeconfig={"contxt": "shop"}),
        use("sole_tenant", zone=ZONE, templates=[TEMPLATE], groups=[GROUP]),
    )

    assert f"No key {TEXT}" in denied["rescued"]
    assert f"No key {TEXT}" in denied["kubeconfig"]["msg"]
    assert f"No key {TEXT}" in output
    assert (flags_of(denied["cluster"]), flags_of(denied["kubeconfig"])) == (["changed"], ["failed"])
    assert "kubeconfig.contxt" in misspelt["rescued"]
    assert flags_of(misspelt["cluster"]) == ["failed"]
    assert flags_of(tenants["templates"]) == ["changed"]
    assert tenants["groups"]["failed"] is True
    assert f"No host {TEXT}" in tenants["groups"]["results"][0]["msg"]


def test_a_role_takes_the_module_defaults_of_its_own_cloud_only(ansible):
    foreign = {"provider_config_ref": {"name": "missing"}, "management_policies": ["Observe"]}
    on_google = {GCP: {"project": "other-project", "state": "absent"}, ALICLOUD: foreign}
    on_alibaba = {ALICLOUD: {"alicloud_region": "cn-shanghai", "state": "absent"}, GCP: foreign}

    seen, _output = play(
        ansible,
        use("gke", on_google, kubeconfig={}),
        use("bare_metal", on_google, kubeconfig={}),
        use("sole_tenant", on_google, state="present", zone=ZONE, templates=[TEMPLATE]),
        use("ack", on_alibaba, cluster=ACK_CLUSTER | {"zone_ids": ["cn-shanghai-b"]}),
    )

    assert [each["rescued"] for each in seen] == [None] * 4
    gke, bare_metal, sole_tenant, ack = seen
    assert "/other-project/" in gke["cluster"]["selfLink"]
    assert "/other-project/" in bare_metal["cluster"]["name"]
    assert "/other-project/" in sole_tenant["templates"]["results"][0]["selfLink"]
    assert ack["cluster"]["region_id"] == "cn-shanghai"


def test_a_stockout_leaves_the_healthy_pool(ansible, cloud):
    cloud.inject("operation-error", method="POST", path="/nodePools", skip=1, message="ZONE_RESOURCE_POOL_EXHAUSTED")
    cluster = GKE_CLUSTER | {"remove_default_node_pool": True}
    replace = use("gke", cluster=cluster, node_pools=[pool("web-v2"), {"name": "web-v1", "state": "absent"}])

    (before, stockout, rerun), _output = play(
        ansible, use("gke", cluster=cluster, node_pools=[pool("web-v1")]), replace, replace
    )

    assert before["rescued"] is None
    assert "ZONE_RESOURCE_POOL_EXHAUSTED" in stockout["rescued"]
    assert flags_of(stockout["cluster"]) == []
    assert stockout["node_pools"]["failed"] is True
    new, old = stockout["node_pools"]["results"]
    assert "ZONE_RESOURCE_POOL_EXHAUSTED" in new["msg"]
    assert flags_of(old) == ["skipped"]
    assert "web-v2" in rerun["rescued"]
    assert flags_of(rerun["stack"]) == ["failed"]
    assert cloud.pools("shop") == {"web-v1": "RUNNING", "web-v2": "ERROR"}


def test_a_cluster_that_may_not_be_deleted_keeps_its_parts(ansible, cloud):
    ack = {"node_pools": [ACK_POOL], "addons": [{"name": "logtail-ds"}]}
    gke = {"node_pools": [pool("web")]}
    undeletable = GKE_CLUSTER | {"management_policies": ["Observe", "Create", "Update"]}
    created, _output = play(
        ansible, use("ack", **ack, cluster=ACK_CLUSTER | {"deletion_protection": True}), use("gke", **gke)
    )
    assert [changed_in(each) for each in created] == [
        ["cluster", "node_pool/web", "addons"],
        ["cluster", "node_pool/web"],
    ]
    writes = cloud.writes

    (protected, withheld), _output = play(
        ansible, use("ack", **ack, state="absent"), use("gke", **gke, cluster=undeletable, state="absent")
    )

    assert cloud.writes == writes
    assert "deletion_protection" in protected["rescued"]
    assert flags_of(protected["cluster"]) == ["failed"]
    assert withheld["rescued"] is None
    assert flags_of(withheld["cluster"]) == flags_of(withheld["node_pools"]) == []
    assert sorted(entry["resource"] for entry in withheld["stack"]["drift"]) == ["cluster", "node_pool/web"]


def test_a_pool_taken_out_of_the_variables_is_shown_and_can_be_purged(ansible, cloud):
    spec = {"cluster": GKE_CLUSTER | {"remove_default_node_pool": True}, "node_pools": [pool("web")]}
    inventory = ansible.folder / "clusters.yml"
    inventory.write_text(json.dumps({"plugin": "cloudkube.clusters.clusters", "projects": [cloud.env["GCP_PROJECT"]]}))
    variables = json.dumps({"cluster_spec": spec, "drift_fail": True})

    (_both, one), _output = play(
        ansible, use("gke", **spec | {"node_pools": [pool("web"), pool("jobs")]}), use("gke", **spec)
    )
    report = ansible.command("ansible-playbook", "cloudkube.clusters.drift", "-i", inventory, "-e", variables)

    assert (one["stack"]["changed"], one["stack"]["unlisted"]) == (False, ["jobs"])
    assert "Clusters that differ: 0 of 1" in report
    assert re.search(r'Pools of gke_\S+_shop that its spec does not list: jobs"', report), report

    (emptied, purged), _output = play(
        ansible, use("gke", purge_node_pools=True), use("gke", **spec, purge_node_pools=True)
    )

    assert "would delete every pool" in emptied["rescued"]
    assert changed_in(purged) == ["node_pool/jobs"]
    assert purged["node_pools"]["changed"] is True
    assert cloud.pools("shop") == {"web": "RUNNING"}
