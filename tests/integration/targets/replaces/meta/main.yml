---
dependencies:
  - role: setup_cloud
    vars:
      setup_cloud_kube: true
