---
# `make demo` runs this five times against the emulator. Each part is a file in tasks/, and --tags picks parts.
# With real credentials in the environment it makes real clusters, which cost money until demo_state=absent.
# The ACK cluster has no nodes, so on a real account set DEMO_WAIT=false: its add-on would never turn ready.
# The bare metal cluster needs machines and an admin cluster, so there also pass --skip-tags bare_metal.
- name: Manage clusters on two clouds
  hosts: localhost
  connection: local
  gather_facts: false

  vars:
    demo_state: present
    demo_stage: staging
    demo_wait: "{{ lookup('ansible.builtin.env', 'DEMO_WAIT') != 'false' }}"

  module_defaults:
    cloudkube.clusters.gcp_container_cluster:
      location: us-central1-a
    group/cloudkube.clusters.alicloud:
      alicloud_region: cn-hangzhou

  tasks:
    - name: The sole-tenant nodes, which go before their cluster
      ansible.builtin.include_tasks:
        file: tasks/demo_sole_tenant_absent.yml
        apply:
          tags: [sole_tenant]
      when: demo_state == 'absent'
      tags: [sole_tenant]

    - name: A GKE cluster
      ansible.builtin.import_tasks: tasks/demo_gke.yml
      tags: [gke]

    - name: Sole-tenant nodes for that cluster
      ansible.builtin.import_tasks: tasks/demo_sole_tenant.yml
      when: demo_state == 'present'
      tags: [sole_tenant]

    - name: A bare metal cluster
      ansible.builtin.import_tasks: tasks/demo_bare_metal.yml
      tags: [bare_metal]

    - name: An ACK cluster with an add-on
      ansible.builtin.import_tasks: tasks/demo_ack.yml
      tags: [ack]
