---
setup_cloud_script: "{{ lookup('ansible.builtin.env', 'ANSIBLE_COLLECTIONS_PATH') }}/ansible_collections/cloudkube/clusters/scripts/emulator.sh"
setup_cloud_emulator_dir: "{{ output_dir }}/emulator"

# integration_config.yml may set these for a real project.
setup_cloud_zone: us-central1-a
setup_cloud_other_zone: us-central1-b
