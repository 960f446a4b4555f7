---
galaxy_info:
  author: cloudkube.clusters maintainers
  description: Sole-tenant node templates and groups
  license: GPL-3.0-or-later
  min_ansible_version: "2.14"
dependencies: []
