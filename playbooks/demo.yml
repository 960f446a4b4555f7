---
# `make demo` runs this five times against the emulator. Each part is a file in tasks/, and --tags picks parts.
# With real credentials in the environment it makes real clusters, which cost money until demo_state=absent.
# The ACK cluster has no nodes, so on a real account set DEMO_WAIT=false: its add-on would never turn ready.
- name: Manage clusters on two clouds
  hosts: localhost
  connection: local
  gather_facts: false

  vars:
    demo_state: present
    demo_stage: staging
    demo_wait: "{{ lookup('ansible.builtin.env', 'DEMO_WAIT') != 'false' }}"

  module_defaults:
    group/cloudkube.clusters.gcp:
      location: us-central1-a
    group/cloudkube.clusters.alicloud:
      alicloud_region: cn-hangzhou

  tasks:
    - name: A GKE cluster
      ansible.builtin.import_tasks: tasks/demo_gke.yml
      tags: [gke]

    - name: An ACK cluster with an add-on
      ansible.builtin.import_tasks: tasks/demo_ack.yml
      tags: [ack]
