---
setup_fleet_dir: "{{ output_dir }}/fleet"
setup_fleet_control: "{{ setup_cloud_environment.CLOUDKUBE_EMULATOR }}/_emulator"
setup_fleet_environment: "{{ setup_cloud_environment | combine({'ANSIBLE_FORCE_COLOR': 'false', 'ANSIBLE_NOCOLOR': 'true'}) }}"
setup_fleet_sources:
  plugin: cloudkube.clusters.clusters
  projects: [demo-project, other-project]
  alicloud_regions: ["{{ setup_cloud_ack_region }}"]
