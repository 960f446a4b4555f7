---
options:
  rolling_policy.max_parallelism: How many nodes change at once, from 1 to 10. The default is a tenth of the pool, within those limits.
  rolling_policy.max_failed_nodes: How many nodes may fail before ACK stops. Its default is 0. The task fails for any that did, and names them.
  rolling_policy.batch_interval: The minutes between two batches of an upgrade, 0 or from 5 to 120. It cannot go with a I(pause_policy) that pauses.
  rolling_policy.pause_policy: >-
    Whether ACK pauses an upgrade after its first batch, or after each. The task then fails, because the nodes are not done.
    M(cloudkube.clusters.cluster_upgrade) resumes or cancels the upgrade.
