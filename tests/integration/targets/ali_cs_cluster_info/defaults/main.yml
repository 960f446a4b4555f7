---
# One name starts the other, because ACK's own filter matches substrings.
ali_cs_cluster_info_names: ["{{ setup_cloud_prefix }}", "{{ setup_cloud_prefix }}-b"]
