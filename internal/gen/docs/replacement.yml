---
options:
  drain: How the nodes of the pool in I(replaces) are drained. DaemonSet and mirror pods stay until their node is deleted.
  drain.timeout: >-
    The seconds that one node may take, including the start of its pods elsewhere. With 0, only I(wait_timeout) bounds that,
    except that an evicted pod must find a node within 10 minutes.
    It also bounds the wait for the new nodes to become Ready, which is otherwise 20 minutes.
  drain.max_parallel: How many nodes are drained at a time.
  drain.delete_emptydir_data: Whether pods with an C(emptyDir) volume are evicted, which loses its data. Otherwise such a pod fails the task before any write.
  drain.force: >-
    Whether pods without a controller are evicted, although nothing starts them again. Otherwise such a pod fails the task before any write.
    It never overrides a PodDisruptionBudget.
  drain.endpoint: The endpoint of the cluster's Kubernetes API, as in M(cloudkube.clusters.cluster_kubeconfig). By default it is the public one, if that is on.
