---
setup_cloud_script: "{{ lookup('ansible.builtin.env', 'ANSIBLE_COLLECTIONS_PATH') }}/ansible_collections/cloudkube/clusters/scripts/emulator.sh"
setup_cloud_emulator_dir: "{{ output_dir }}/emulator"
setup_cloud_kube: false

# integration_config.yml may set these for a real account.
setup_cloud_zone: us-central1-a
setup_cloud_other_zone: us-central1-b
setup_cloud_region: us-central1
setup_cloud_gke_minors: ["1.30", "1.31", "1.32"]
# Not the region of the emulator's variables, so that a target notices if module_defaults is lost.
setup_cloud_ack_region: cn-shanghai
setup_cloud_ack_vpc: vpc-example
setup_cloud_ack_vswitch: vsw-example
setup_cloud_ack_instance_type: ecs.g7.xlarge
setup_cloud_ack_minors: ["1.32", "1.33"]

# What every ACK cluster of the targets is created with.
setup_cloud_ack_cluster:
  vpc_id: "{{ setup_cloud_ack_vpc }}"
  vswitch_ids: ["{{ setup_cloud_ack_vswitch }}"]
  service_cidr: 172.21.0.0/20
  container_cidr: 172.20.0.0/16
  addons:
    - name: flannel
