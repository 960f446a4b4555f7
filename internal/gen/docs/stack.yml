---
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
