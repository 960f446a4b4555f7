---
summary: Manage a cluster with its pools, add-ons, sole-tenant nodes and kubeconfig in one task
version_added: 0.2.0
description:
  - Plans every part first, and raises every refusal that can be known before the first write.
  - Then it makes capacity before it removes any, and removes nothing more after a failure. A cluster that may not be deleted keeps all of its parts.
  - Each part takes the options of its own module. The place, the credentials and the lifecycle options beside the parts reach all of them,
    and a part's own value wins.
notes:
  - Pools of a GKE cluster that disturb no nodes change five at a time. Whatever recreates or removes nodes is done alone.
  - No pool is shrunk or deleted while a listed pool that stays is missing or in error.
  - >-
    The project, region, credentials and I(validate_only) inside I(cluster) reach the other parts too. So do its I(deletion_policy) and
    I(ignore_errors), except for I(admin_cluster).
  - With a I(kubeconfig) that has no C(path), the result holds a secret. Give the task C(no_log).
fragments: [gcp, alicloud, profile]
options:
  provider: >-
    The kind of cluster. Without it, a project means C(gke) and an Alibaba region C(ack),
    so bare metal needs it unless there is an I(admin_cluster), and so do a teardown and a purge on GKE.
  location: The cluster's zone or region.
  zone: The zone of the node groups, which also gives the region of the node templates. The default is the cluster's, if that is zonal.
  node_templates: For GKE, the options of M(cloudkube.clusters.gcp_compute_node_template) for each template.
  node_groups: For GKE, the options of M(cloudkube.clusters.gcp_compute_node_group) for each group.
  admin_cluster: >-
    For bare metal, the options of M(cloudkube.clusters.gcp_gkeonprem_bare_metal_admin_cluster). The cluster runs under it, and their upgrades
    alternate as the version rules demand. Without a C(bare_metal_version), it is upgraded as far as the cluster's version needs.
  cluster: >-
    The options of M(cloudkube.clusters.gcp_container_cluster), M(cloudkube.clusters.ali_cs_cluster) or
    M(cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster). Pools, add-ons and a kubeconfig need it, with at least its name.
  node_pools: >-
    For each pool, the options of the provider's pool module, without the cluster. An entry with C(state=absent) is deleted
    once all the others are ready.
  purge_node_pools: >-
    Whether pools that the task does not list are deleted, with their nodes. Those that the cloud made itself are kept.
    It needs at least one pool in I(node_pools) that stays.
  nodes: For ACK, the options of M(cloudkube.clusters.ali_cs_node) for each set of nodes to attach or remove, without the cluster.
  permissions: For ACK, the options of M(cloudkube.clusters.ali_cs_permission) for each grant, without the cluster.
  addons: For ACK, the option C(addons) of M(cloudkube.clusters.ali_cs_cluster_addons).
  addon_options: That module's other options, such as C(wait_until).
  kubeconfig: The options of M(cloudkube.clusters.cluster_kubeconfig), without the cluster. Without this key, no credential is fetched.
  expect_plan: >-
    The C(plan_id) of a run in check mode. If the plan is now another one, the task fails before any write and shows it.
    If nothing is left to do, the task succeeds.
  state: Whether the stack should exist. C(absent) takes the pools, the add-ons and the kubeconfig context along, whatever state they give.
  wait: Whether to wait for the last step to end. A step that another one follows is always awaited.
  wait_timeout: The seconds that each part may take, not counting the time that it waits for its turn. The default is that of the part's module.
  purge_labels: Whether labels, tags and annotations that a given map lacks are removed.
  allow_disruption: Whether the task may recreate or remove nodes. If not, it fails before any write.
  management_policies: What the task may do, as in each part's module. What it forbids comes back in C(drift) with a warning.
  deletion_policy: What C(state=absent) does. C(orphan) deletes nothing, and C(unenroll), for bare metal, removes only the cloud's records.
  enroll: For bare metal, whether a cluster or pool that has no record is adopted in place of being created.
  ignore_errors: >-
    For bare metal, whether a deletion removes the cloud's records even if the hardware is dead. This is an option of the module,
    not Ansible's task keyword of the same name.
  validate_only: For bare metal, whether to have the server check the steps, and change nothing.
examples: |
  - name: Keep a cluster with exactly these pools
    cloudkube.clusters.cluster_stack:
      provider: gke
      project: my-project
      location: europe-west1
      cluster:
        name: shop
        remove_default_node_pool: true
        deletion_protection: true
      node_pools:
        - name: web
          node_count: 3
        - name: batch
          node_count: 1
          config: {spot: true}
      purge_node_pools: true

  - name: Replace a pool by another, which is ready before the old one goes
    cloudkube.clusters.cluster_stack:
      provider: gke
      project: my-project
      location: europe-west1
      cluster: {name: shop}
      node_pools:
        - {name: web-v2, node_count: 3}
        - {name: web, state: absent}

  - name: Upgrade a bare metal cluster, and its admin cluster wherever that must go first
    cloudkube.clusters.cluster_stack:
      provider: bare_metal
      project: my-project
      location: europe-west1
      admin_cluster: {name: admin}
      cluster: {name: factory, bare_metal_version: "1.34"}
returns:
  changes:
    type: list
    elements: dict
    returned: unless the options were refused
    description:
      - >-
        What changed, or in check mode would change, as C(resource), C(path), C(before), C(after) and C(recreates_nodes). C(resource) is C(cluster),
        C(admin_cluster), C(node_pool/<name>), C(addons), C(node_template/<name>), C(node_group/<name>) or C(kubeconfig).
  drift: {type: list, elements: dict, returned: unless the options were refused, description: ['What a policy forbade mending, in the same form.']}
  steps_done: {type: list, elements: str, returned: outside check mode, description: ['The steps that ended well, each after its resource.']}
  steps_planned: {type: list, elements: str, returned: in check mode, description: ['The steps that a real run would take, in order.']}
  plan_id: {type: str, returned: unless a part could not be planned, description: ['A digest of the plan, for I(expect_plan).']}
  unlisted:
    type: list
    elements: str
    returned: unless the options were refused
    description: ['The names of the pools that the task found and does not list, also if it then purged them.']
  listed:
    type: dict
    returned: unless the options were refused
    description: ['For each option that lists parts, such as C(node_pools), the resources of its entries in their order.']
  parts:
    type: dict
    returned: unless the options were refused
    description:
      - By resource, the result that the part's own module would give. A part that failed has C(failed) and C(msg), and one that was not reached C(skipped).
