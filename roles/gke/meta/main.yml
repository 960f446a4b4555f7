---
galaxy_info:
  author: cloudkube.clusters maintainers
  description: A GKE cluster with its node pools and kubeconfig
  license: GPL-3.0-or-later
  min_ansible_version: "2.14"
dependencies: []
