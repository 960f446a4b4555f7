---
options:
  DataDisk.auto_format: Whether the disk is formatted and mounted. The API marks it as deprecated.
  DataDisk.file_system: The file system that I(auto_format) makes. The API marks it as deprecated.
  DataDisk.mount_target: Where I(auto_format) mounts the disk. The API marks it as deprecated.
  KubernetesConfig.labels: Kubernetes labels on each node.
  KubernetesConfig.user_data: A script that each new node runs, in Base64.
  ScalingGroup.data_disks: The data disks of each node. A disk keeps the settings that its entry omits.
  ScalingGroup.desired_size: >-
    How many nodes the pool has. ACK may not drain those that a lower size removes. While I(auto_scaling) is on, it draws a warning
    and is not enforced.
  ScalingGroup.instance_charge_type: How the instances are paid for. A new pool gets C(PostPaid) unless this says otherwise.
  ScalingGroup.instance_types: The ECS instance types, best first. Required to create a pool.
  ScalingGroup.login_password: The password for logging in to the nodes, in place of I(key_pair). It is never returned, or checked later.
  ScalingGroup.tags: Tags on each ECS instance.
  ScalingGroup.vswitch_ids: The vSwitches of the nodes, best first. Required to create a pool.
