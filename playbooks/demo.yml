---
# `make demo` runs this five times against the emulator. Each stack is a file in tasks/.
# --tags and --skip-tags pick among gke, sole_tenant, bare_metal and ack.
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

  tasks:
    - name: A GKE cluster with a pool on sole-tenant nodes
      ansible.builtin.import_tasks: tasks/demo_gke.yml

    - name: A bare metal cluster
      ansible.builtin.import_tasks: tasks/demo_bare_metal.yml
      tags: [bare_metal]

    - name: An ACK cluster with an add-on
      ansible.builtin.import_tasks: tasks/demo_ack.yml
      tags: [ack]
