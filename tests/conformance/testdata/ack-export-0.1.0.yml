---
- name: Keep the cluster shop
  cloudkube.clusters.ali_cs_cluster:
    name: shop
    alicloud_region: cn-hangzhou
    addons:
      - name: terway-eniip
    cluster_spec: ack.pro.small
    endpoint_public_access: true
    kubernetes_version: "1.32"
    resource_group_id: rg-default
    security_group_id: sg-1ae975093586533e4f3b
    service_cidr: 172.19.0.0/20
    timezone: Asia/Shanghai
    vpc_id: vpc-emulator
    vswitch_ids:
      - vsw-emulator

- name: Keep the node pool web
  cloudkube.clusters.ali_cs_node_pool:
    name: web
    alicloud_region: cn-hangzhou
    cluster_name: shop
    kubernetes_config:
      runtime_version: 1.6.36
    scaling_group:
      desired_size: 2
      image_type: AliyunLinux3
      instance_types:
        - ecs.g7.xlarge
      security_group_ids:
        - sg-1ae975093586533e4f3b
      system_disk_category: cloud_efficiency
      system_disk_size: 120
      vswitch_ids:
        - vsw-1

- name: Keep the add-ons of shop
  cloudkube.clusters.ali_cs_cluster_addons:
    alicloud_region: cn-hangzhou
    cluster_name: shop
    addons:
      - name: logtail-ds
        config:
          a: x[0]
        version: v1.8.5.0-aliyun
