---
options:
  location: The Google Cloud region that holds the cloud's record. It is required unless a longer name has it.
  validate_only: Whether to have the server check what the task would do, and change nothing. C(changes) then lists what it would do.
  enroll: Whether one that has no record is adopted from the machines where it already runs, in place of being created.
  deletion_policy: >-
    What C(state=absent) does. C(unenroll) removes only the cloud's record, and leaves it running.
    C(orphan) leaves both as they are, with a warning, as in Crossplane.
  annotations: >-
    Annotations under Kubernetes' rules, of at most 256 KiB in all. A purge keeps those under C(cluster.gke.io), and warns of any that the
    server is not known to set. An empty value removes a key under C(preview.baremetal.cluster.gke.io), or
    C(baremetal.cluster.gke.io/prevent-deletion). Switching a cluster's preview feature counts as recreating nodes.
  BareMetalNodePoolConfig.nodeConfigs: The machines, matched by address. An entry can be the bare address. One that is taken off the list is drained.
  BareMetalNodePoolConfig.labels: Kubernetes labels on every machine.
  BareMetalNodeConfig.labels: Labels on this machine, which win over the pool's.
