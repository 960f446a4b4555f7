"""A stack's plan as Ansible prints it, and every module with no option that it can do without."""

from __future__ import annotations

import re

from cloud import ZONE
from specs import ACK_CLUSTER, ACK_POOL, BARE_METAL_CLUSTER, BARE_METAL_POOL, GKE_CLUSTER, GROUP, REGION, TEMPLATE
from tools import MODULES

BARE_METAL_ADMIN = {key: BARE_METAL_CLUSTER[key] for key in ("bare_metal_version", "network_config", "storage")} | {
    "name": "admin",
    "control_plane": {"control_plane_node_pool_config": {"node_pool_config": {"node_configs": ["192.0.2.1"]}}},
    "load_balancer": {
        "port_config": {"control_plane_load_balancer_port": 443},
        "vip_config": {"control_plane_vip": "192.0.2.99"},
    },
}
# In an order in which each finds what it needs.
WRITERS = {
    "gcp_container_cluster": GKE_CLUSTER | {"location": ZONE},
    "gcp_container_node_pool": {"name": "web", "cluster": "shop", "location": ZONE},
    "gcp_compute_node_template": TEMPLATE | {"region": REGION},
    "gcp_compute_node_group": GROUP | {"zone": ZONE},
    "gcp_gkeonprem_bare_metal_admin_cluster": BARE_METAL_ADMIN | {"location": REGION},
    "gcp_gkeonprem_bare_metal_cluster": BARE_METAL_CLUSTER | {"location": REGION},
    "gcp_gkeonprem_bare_metal_node_pool": BARE_METAL_POOL | {"bare_metal_cluster": "shop", "location": REGION},
    "ali_cs_cluster": ACK_CLUSTER,
    "ali_cs_node_pool": ACK_POOL | {"cluster_name": "shop"},
    "ali_cs_cluster_addons": {"cluster_name": "shop", "addons": [{"name": "logtail-ds"}]},
    "ali_cs_node": {"cluster_name": "shop", "nodepool_name": ACK_POOL["name"], "instance_ids": ["i-example"]},
    "ali_cs_permission": {"cluster_name": "shop", "uid": 203456789012345679, "role_name": "dev"},
}
GKE_PATH = f"projects/demo-project/locations/{ZONE}/clusters/shop"
# Each with its options, and what must hold of its result.
FOUND = "result.resources | length > 0"
READERS = {
    "gcp_container_cluster_info": ({"location": ZONE}, FOUND),
    "gcp_container_node_pool_info": ({"cluster": GKE_PATH}, FOUND),
    "gcp_compute_node_template_info": ({"region": REGION}, FOUND),
    "gcp_compute_node_group_info": ({"zone": ZONE}, FOUND),
    "gcp_gkeonprem_bare_metal_admin_cluster_info": ({"location": REGION}, FOUND),
    "gcp_gkeonprem_bare_metal_cluster_info": ({"location": REGION}, FOUND),
    "gcp_gkeonprem_bare_metal_node_pool_info": ({"bare_metal_cluster": "shop", "location": REGION}, FOUND),
    "ali_cs_cluster_info": ({}, FOUND),
    "ali_cs_node_pool_info": ({"cluster_name": "shop"}, FOUND),
    "ali_cs_cluster_addons_info": ({"cluster_name": "shop"}, FOUND),
    "ali_cs_node_info": ({"cluster_name": "shop"}, FOUND),
    "ali_cs_permission_info": ({"uid": "203456789012345679"}, FOUND),
    "cluster_drift": ({"cluster": GKE_PATH, "spec": {}}, "result.drift == [] and 'web' in result.unlisted"),
    "cluster_export": ({"kind": "gcp_container_cluster", "name": GKE_PATH}, "result.tasks | length > 1"),
    "cluster_fleet": ({"stacks": []}, "result.summary.total == 0"),
    "cluster_kubeconfig": ({"cluster": GKE_PATH}, "result.context == 'shop'"),
    "cluster_stack": ({}, "result.parts == {}"),
    "cluster_upgrade": ({"cluster": GKE_PATH, "state": "completed"}, "result.changes == []"),
    "cluster_upgrade_info": ({"cluster": GKE_PATH}, "result.available | length > 0"),
}


def test_each_module_runs_without_its_optional_keys(ansible):
    cases = {module: (options, "result.changes | length > 0") for module, options in WRITERS.items()} | READERS
    assert sorted(cases) == MODULES
    tasks = [
        {
            f"cloudkube.clusters.{module}": options,
            "register": "result",
            "failed_when": f"result is failed or not ({holds})",
        }
        for module, (options, holds) in cases.items()
    ]

    run = ansible.play(*tasks).succeeds()

    assert re.search(rf"ok={len(MODULES)} +changed={len(WRITERS)} ", run.stdout), run.output
    assert "DEPRECATION" not in run.output


def stack(*pools, **options):
    cluster = {"name": "shop", "remove_default_node_pool": True}
    options |= {"provider": "gke", "location": ZONE, "cluster": cluster, "node_pools": pools}
    return {"cloudkube.clusters.cluster_stack": options}


def test_check_and_diff_print_a_plan_whose_id_applies_it(ansible, cloud):
    web, old, new = ({"name": name, "node_count": 1} for name in ("web", "old", "new"))
    ansible.play(stack(web | {"config": {"machine_type": "e2-small"}}, old)).succeeds()
    pools = (web | {"config": {"machine_type": "e2-standard-4"}}, new, old | {"state": "absent"})
    writes = cloud.writes

    plan = ansible.play(stack(*pools), flags=["--check", "--diff"]).succeeds().stdout

    assert cloud.writes == writes
    mark = re.escape(" (recreates or removes nodes)")
    for lines in (
        r"\+ create node pool new of cluster shop .*\n(    .*\n)+  1\. create",
        rf'~ change node pool web of .*\n    config.machine_type: "e2-small" -> "e2-standard-4"{mark}\n  1\. .*{mark}',
        rf"- delete node pool old of .*\n  1\. delete{mark}",
        r"Plan: 1 to create, 1 to change, 1 to delete\.",
    ):
        assert re.search(f"^{lines}$", plan, re.MULTILINE), plan
    (plan_id,) = re.findall(r"^Plan id: (\S+)$", plan, re.MULTILINE)

    done = ansible.play(stack(*pools, expect_plan=plan_id), flags=["--diff"]).succeeds().stdout

    assert "Done: 1 created, 1 changed, 1 deleted." in done
    assert cloud.pools("shop") == {"web": "RUNNING", "new": "RUNNING"}
