---
options:
  location: The Google Cloud region that holds the cloud's record. It is required unless a longer name has it.
  validate_only: Whether to have the server check what the task would do, and change nothing. C(changes) then lists what it would do.
  enroll: Whether one that has no record is adopted from the machines where it already runs, in place of being created.
  deletion_policy: >-
    What C(state=absent) does. C(unenroll) removes only the cloud's record, and leaves it running.
    C(orphan) leaves both as they are, with a warning, as in Crossplane.
  annotations: Annotations under Kubernetes' rules, of at most 256 KiB in all. The server's own, under C(cluster.gke.io), are kept.
  BareMetalNodePoolConfig.nodeConfigs: The machines, matched by address. An entry can be the bare address. One that is taken off the list is drained.
  BareMetalNodePoolConfig.labels: Kubernetes labels on every machine.
  BareMetalNodeConfig.labels: Labels on this machine, which win over the pool's.
