---
- name: Compare a cluster with a spec
  environment: "{{ setup_fleet_environment }}"
  module_defaults:
    cloudkube.clusters.cluster_drift:
      cluster: shop
      provider: gke
      location: us-central1-a
  block:
    - name: Compare with a spec that holds
      cloudkube.clusters.cluster_drift:
        spec:
          node_pools: [{name: web}]
      register: cluster_drift_same

    - name: Compare with one that does not
      cloudkube.clusters.cluster_drift:
        spec:
          cluster:
            resource_labels: {owner: new}
          node_pools:
            - name: web
              config: {machine_type: n2-standard-8}
      register: cluster_drift_different

    - name: Compare with one that wants no other pool
      cloudkube.clusters.cluster_drift:
        spec:
          node_pools: [{name: web}]
          purge_node_pools: true
      register: cluster_drift_purging

    - name: Compare with a misspelt one
      cloudkube.clusters.cluster_drift:
        spec:
          node_pools: [{name: web, node_cuont: 1}]
      register: cluster_drift_misspelt
      ignore_errors: true

    - name: Read the request log
      ansible.builtin.uri:
        url: "{{ setup_fleet_control }}/requests"
      register: cluster_drift_log

    - name: The differences are reported, and nothing was written
      ansible.builtin.assert:
        that:
          - cluster_drift_same.drift == []
          - cluster_drift_same.unlisted == ['default-pool']
          - cluster_drift_purging.drift | map(attribute='resource') | list == ['node_pool/default-pool']
          - cluster_drift_different is not changed
          - cluster_drift_different.drift | map(attribute='resource') | list == ['cluster', 'node_pool/web']
          - cluster_drift_different.drift[1].before == 'e2-standard-4'
          - cluster_drift_different.drift[1].recreates_nodes
          - "'spec.node_pools[0].node_cuont: unknown option' in cluster_drift_misspelt.msg"
          - cluster_drift_log.json.writes == 0
