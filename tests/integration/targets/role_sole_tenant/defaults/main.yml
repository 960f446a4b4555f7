---
role_sole_tenant_up: ["node_template/{{ setup_cloud_prefix }}", "node_group/{{ setup_cloud_prefix }}-a", "node_group/{{ setup_cloud_prefix }}-b"]
role_sole_tenant_down: ["node_group/{{ setup_cloud_prefix }}-a", "node_group/{{ setup_cloud_prefix }}-b", "node_template/{{ setup_cloud_prefix }}"]
role_sole_tenant_secrets:
  - "{{ setup_cloud_environment.GCP_ACCESS_TOKEN | default('ya29.') }}"
role_sole_tenant_spec:
  access_token: "{{ setup_cloud_environment.GCP_ACCESS_TOKEN | default(none) }}"
  zone: "{{ setup_cloud_zone }}"
  templates:
    - name: "{{ setup_cloud_prefix }}"
      node_type: "{{ setup_cloud_node_type }}"
  groups:
    - name: "{{ setup_cloud_prefix }}-a"
      node_template: "{{ setup_cloud_prefix }}"
      size: 1
    - name: "{{ setup_cloud_prefix }}-b"
      node_template: "{{ setup_cloud_prefix }}"
      size: 0
