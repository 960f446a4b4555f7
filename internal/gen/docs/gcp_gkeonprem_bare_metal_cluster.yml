---
summary: Create, change, adopt and delete a GKE bare metal user cluster
description:
  - Brings a bare metal user cluster to the given state through the GKE On-Prem API, and changes an existing one in place.
  - >-
    Creating one needs I(admin_cluster_membership), I(bare_metal_version), I(network_config), I(control_plane), I(load_balancer) and
    I(storage). A task that changes one needs only what it changes.
fragments: [gcp, profile, lifecycle]
includes: [onprem_common]
options:
  deletion_protection: >-
    Whether C(state=absent) fails before any write. It lasts between tasks as the annotation C(cloudkube-deletion-protection),
    which only this collection obeys. Turn it off in a task with C(state=present).
  name: The cluster's id, its full resource name, C(LOCATION/ID) or C(PROJECT/LOCATION/ID).
  allow_preflight_failure: >-
    Whether the record is kept when a creation's preflight checks fail. The task still fails, and the next run tries the creation again.
  force: For C(state=absent), whether the cluster's node pools go with it. Otherwise a cluster that has pools fails the task before any write.
  local_name: With I(enroll), the cluster's name on its admin cluster, if that is not its id.
  local_namespace: With I(enroll), the cluster's namespace on its admin cluster.
  admin_cluster_membership: The fleet membership of the admin cluster, as C(projects/PROJECT/locations/LOCATION/memberships/NAME).
  bare_metal_version: >-
    The oldest version that the cluster may run, in full or as short as C(1.33). An older cluster is upgraded if the API offers that
    step; a newer one is left alone. C(latest) takes as many upgrades as it needs.
  binary_authorization: Whether images must pass the project's Binary Authorization policy.
  cluster_operations: Whether the logs of workloads are collected too.
  control_plane: The machines of the control plane, and flags for its API server.
  description: Free text about the cluster.
  load_balancer: The cluster's virtual addresses, and exactly one of MetalLB, BGP and a load balancer of your own.
  BareMetalLoadBalancerAddressPool.addresses: IPv4 or IPv6 ranges, each as C(192.0.2.8/29) or C(192.0.2.8-192.0.2.15).
  maintenance_config: Ranges or single addresses whose machines are cordoned and drained for maintenance.
  network_config: The address ranges of pods and Services, and extra networking features.
  node_access_config: The user that the admin cluster logs in to the machines as.
  node_config: How many pods a machine may run, and its container runtime.
  os_environment_config: Whether the package repository is left out when machines are set up.
  proxy: The proxy through which the cluster reaches the internet.
  security_config: The users who are administrators of the cluster. An entry can be the bare name.
  storage: The paths and storage classes of local volumes.
  upgrade_policy: Whether node pools are upgraded one after another or together.
examples: |
  - name: A cluster with MetalLB
    cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
      name: my-project/europe-west1/factory
      admin_cluster_membership: projects/my-project/locations/global/memberships/admin
      bare_metal_version: "1.33"
      network_config:
        island_mode_cidr:
          pod_address_cidr_blocks: [192.168.0.0/16]
          service_address_cidr_blocks: [10.96.0.0/20]
      control_plane:
        control_plane_node_pool_config:
          node_pool_config:
            node_configs: [192.0.2.11, 192.0.2.12, 192.0.2.13]
      load_balancer:
        port_config:
          control_plane_load_balancer_port: 443
        vip_config:
          control_plane_vip: 192.0.2.100
          ingress_vip: 192.0.2.101
        metal_lb_config:
          address_pools:
            - pool: services
              addresses: [192.0.2.101-192.0.2.120]
      storage:
        lvp_share_config:
          lvp_config: {path: /mnt/share, storage_class: shared}
        lvp_node_mounts_config: {path: /mnt/disks, storage_class: disks}

  - name: Stop managing a cluster, and leave it running
    cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
      name: my-project/europe-west1/factory
      state: absent
      deletion_policy: unenroll
      force: true
returns:
  name:
    type: str
    returned: unless the options were refused
    description:
      - The cluster's full resource name. Every other field of the API's BareMetalCluster is returned beside it, as the API spells it.
  id: {type: str, returned: unless the options were refused, description: [The same as C(name).]}
  project: {type: str, returned: unless the options were refused, description: [The cluster's project.]}
  location: {type: str, returned: unless the options were refused, description: [The region of its record.]}
  state: {type: str, returned: when the cluster exists, description: ['The cluster''s state, such as C(RUNNING).']}
  status: {type: dict, returned: when the cluster exists, description: ['The version that runs, conditions, and any error.']}
  endpoint: {type: str, returned: when the cluster exists, description: [The address of the API server.]}
  fleet: {type: dict, returned: when the cluster exists, description: [The cluster's fleet membership.]}
  etag: {type: str, returned: when the cluster exists, description: [A checksum that changes with the cluster.]}
  validationCheck: {type: dict, returned: when checks have run, description: [The outcome of the last preflight checks.]}
