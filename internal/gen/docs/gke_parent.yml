---
options:
  cluster: The cluster that holds the pool. A path or a registered result also supplies I(project) and I(location), and must agree with them if they are given.
  location: The cluster's zone or region. It is required when I(cluster) is only a name.
