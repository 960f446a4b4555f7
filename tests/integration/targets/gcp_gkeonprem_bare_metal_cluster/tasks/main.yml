---
- name: Take bare metal clusters through their lives
  environment: "{{ setup_cloud_environment }}"
  module_defaults:
    group/cloudkube.clusters.gcp:
      location: "{{ setup_cloud_region }}"
    cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
      name: "{{ setup_cloud_prefix }}"
  block:
    - name: MetalLB
      ansible.builtin.import_tasks: metal_lb.yml

    - name: A manual load balancer
      ansible.builtin.import_tasks: manual_lb.yml

    - name: BGP
      ansible.builtin.import_tasks: bgp_lb.yml

    - name: Preflight checks
      ansible.builtin.import_tasks: preflight.yml
      when: setup_cloud_environment.CLOUDKUBE_EMULATOR is defined

    - name: Let go and adopt
      ansible.builtin.import_tasks: enroll.yml

  always:
    - name: Leave no cluster behind
      cloudkube.clusters.gcp_gkeonprem_bare_metal_cluster:
        state: absent
