---
- name: Read add-ons
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.alicloud:
      alicloud_region: "{{ setup_cloud_ack_region }}"
    cloudkube.clusters.ali_cs_cluster: "{{ setup_cloud_ack_cluster }}"
    cloudkube.clusters.ali_cs_cluster_addons_info:
      cluster_name: "{{ setup_cloud_prefix }}"
  block:
    - name: Create a cluster for it
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"

    - name: Install an add-on
      cloudkube.clusters.ali_cs_cluster_addons:
        cluster_name: "{{ setup_cloud_prefix }}"
        installed_ignore: true
        addons:
          - name: logtail-ds
            config:
              LogtailDSLimitCPU: "2"

    - name: List those that are installed, in check mode too
      cloudkube.clusters.ali_cs_cluster_addons_info:
        installed: true
      register: ali_cs_cluster_addons_info_listed
      check_mode: "{{ item == 'check' }}"
      loop: [check, apply]

    - name: Both runs told ours from the bundled one and changed nothing
      ansible.builtin.assert:
        that:
          - item is not changed
          - item.resources | rejectattr('installed') | list == []
          - item.resources | selectattr('owned') | map(attribute='name') | list == ['logtail-ds']
          - "'coredns' in item.resources | map(attribute='name')"
      loop: "{{ ali_cs_cluster_addons_info_listed.results }}"
      loop_control:
        label: "{{ item.item }}"

    - name: Read one that is installed and one that is not
      cloudkube.clusters.ali_cs_cluster_addons_info:
        names: [logtail-ds, nginx-ingress-controller]
      register: ali_cs_cluster_addons_info_named

    - name: Configs and schemas come as mappings
      vars:
        found: "{{ ali_cs_cluster_addons_info_named.resources }}"
      ansible.builtin.assert:
        that:
          - found | map(attribute='name') | list == ['logtail-ds', 'nginx-ingress-controller']
          - found | map(attribute='installed') | list == [true, false]
          - found[0].version == found[0].latest_version
          - found[0].config.LogtailDSLimitCPU == '2'
          - found[1].version is not defined
          - found[1].config_schema.properties.IngressSlbNetworkType.type == 'string'

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.ali_cs_cluster:
        name: "{{ setup_cloud_prefix }}"
        state: absent
