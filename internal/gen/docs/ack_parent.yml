---
options:
  cluster_id: The cluster's id, or a registered result that holds it. This or I(cluster_name) is required.
  cluster_name: The cluster's exact name. The task fails if the region has several of that name.
