---
summary: List sole-tenant node groups
description:
  - Returns the Compute Engine sole-tenant node groups of one zone, from all pages.
fragments: [gcp, profile, reading]
includes: [compute_list]
options:
  zone: The zone to list.
  include_nodes: Whether each group also has C(nodes), with the VMs on each. It costs a request for each group.
examples: |
  - name: List the groups that are ready, with their nodes
    cloudkube.clusters.gcp_compute_node_group_info:
      project: my-project
      zone: europe-west1-b
      filters:
        - status = READY
      include_nodes: true
    register: node_groups
returns:
  resources: {type: list, elements: dict, returned: success, description: [The groups as the API spells them.]}
