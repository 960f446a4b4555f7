---
- name: Get a kubeconfig
  cloudkube.clusters.cluster_kubeconfig:
    cluster: "{{ cluster_kubeconfig_cluster }}"
  register: cluster_kubeconfig_access

- name: Apply a manifest with it
  vars:
    # scripts/integration.sh puts this on PATH.
    ansible_python_interpreter: "{{ lookup('ansible.builtin.pipe', 'command -v kubernetes-python') }}"
  kubernetes.core.k8s:
    kubeconfig: "{{ cluster_kubeconfig_access.kubeconfig }}"
    # The Python client obeys HTTPS_PROXY, but not NO_PROXY.
    no_proxy: 127.0.0.1
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: "{{ cluster_kubeconfig_name }}"
        namespace: default
      data:
        run: "{{ setup_cloud_prefix }}"

- name: Merge a context into a file
  cloudkube.clusters.cluster_kubeconfig:
    cluster: "{{ cluster_kubeconfig_cluster }}"
    path: "{{ cluster_kubeconfig_path }}"
    context: "{{ cluster_kubeconfig_name }}"
  check_mode: "{{ item == 'check' }}"
  loop: [check, apply, check, apply]
  register: cluster_kubeconfig_merged

- name: Read the object back with kubectl
  ansible.builtin.command: >-
    kubectl --kubeconfig {{ cluster_kubeconfig_path }} --context {{ cluster_kubeconfig_name }}
    get configmap {{ cluster_kubeconfig_name }} --namespace default -o jsonpath={.data.run}
  register: cluster_kubeconfig_read
  changed_when: false

- name: Look at the file
  ansible.builtin.stat:
    path: "{{ cluster_kubeconfig_path }}"
  register: cluster_kubeconfig_file

- name: Both forms reach the cluster, and the file is private and written once
  ansible.builtin.assert:
    that:
      - cluster_kubeconfig_access is not changed
      - cluster_kubeconfig_access.expiry > now(utc=true).strftime('%Y-%m-%dT%H:%M:%SZ')
      - cluster_kubeconfig_read.stdout == setup_cloud_prefix
      - cluster_kubeconfig_merged.results | map(attribute='changed') | list == [true, true, false, false]
      - cluster_kubeconfig_merged.results | selectattr('kubeconfig', 'defined') | list == []
      - cluster_kubeconfig_file.stat.mode == '0600'
