---
all:
  hosts:
    vanished:
      cluster_provider: bare_metal
      cluster_id: projects/demo-project/locations/europe-west1/bareMetalClusters/vanished
    second:
      cluster_provider: bare_metal
      cluster_id: projects/demo-project/locations/europe-west1/bareMetalClusters/second
