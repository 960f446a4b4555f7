"""The least that each kind of resource can be created with."""

from __future__ import annotations

REGION = "us-central1"

GKE_CLUSTER = {"name": "shop", "initial_node_count": 1}
TEMPLATE = {"name": "big", "node_type": "n2-node-80-640"}
GROUP = {"name": "tenants", "node_template": "big", "size": 1}

ACK_CLUSTER = {
    "name": "shop",
    "zone_ids": ["cn-hangzhou-j"],
    "service_cidr": "172.21.0.0/20",
    "container_cidr": "172.20.0.0/16",
    "addons": [{"name": "flannel"}],
}
ACK_POOL = {"name": "web", "scaling_group": {"instance_types": ["ecs.g7.xlarge"], "vswitch_ids": ["vsw-1"]}}

BARE_METAL_CLUSTER = {
    "name": "shop",
    "admin_cluster_membership": "projects/demo-project/locations/global/memberships/admin",
    "bare_metal_version": "1.33",
    "network_config": {
        "island_mode_cidr": {
            "pod_address_cidr_blocks": ["192.168.0.0/16"],
            "service_address_cidr_blocks": ["10.96.0.0/20"],
        }
    },
    "control_plane": {"control_plane_node_pool_config": {"node_pool_config": {"node_configs": ["192.0.2.11"]}}},
    "load_balancer": {
        "port_config": {"control_plane_load_balancer_port": 443},
        "vip_config": {"control_plane_vip": "192.0.2.100", "ingress_vip": "192.0.2.101"},
        "manual_lb_config": {"enabled": True},
    },
    "storage": {
        "lvp_share_config": {"lvp_config": {"path": "/mnt/share", "storage_class": "shared"}},
        "lvp_node_mounts_config": {"path": "/mnt/disks", "storage_class": "disks"},
    },
}
BARE_METAL_POOL = {"name": "web", "node_pool_config": {"node_configs": ["192.0.2.21"]}}
