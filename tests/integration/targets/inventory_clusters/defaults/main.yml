---
inventory_clusters_files:
  narrow:
    locations: [us-central1]
    providers: [gke]
    filters: [cluster_project != 'demo-project']
    keyed_groups:
      - {key: cluster_labels.owner, prefix: owner}
  strict: {timeout: 3}
  lenient: {timeout: 3, on_error: warn}
inventory_clusters_row: !unsafe >-
  row:{{ [cluster_provider, cluster_name, cluster_location, cluster_version[:4], cluster_status,
  cluster_labels.get('owner', ''), ansible_connection] | join(',') }}
