---
summary: List the installed and available add-ons of an ACK cluster
description:
  - Returns each add-on that a Container Service for Kubernetes cluster has or can have, with its upgrades and the schema of its config.
fragments: [alicloud, profile, reading]
includes: [ack_parent]
options:
  names: Returns only these add-ons.
  installed: Returns only the add-ons that are installed, or if false only those that are not.
examples: |
  - name: See how an add-on can be configured
    cloudkube.clusters.ali_cs_cluster_addons_info:
      alicloud_region: cn-hangzhou
      cluster_name: shop
      names: [coredns]
    register: addons
returns:
  resources:
    type: list
    elements: dict
    returned: success
    description:
      - >-
        The add-ons by name. Each has C(name), C(installed), C(latest_version), C(newer_versions), C(supported_actions) and
        C(config_schema), a mapping. An installed one also has C(version), C(state), C(config) as a mapping, and C(owned),
        which tells whether it was installed under I(installed_ignore).
