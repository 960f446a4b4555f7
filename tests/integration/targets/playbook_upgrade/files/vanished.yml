---
all:
  hosts:
    vanished:
      # Its fork ends last, which must not cost it its place in the order.
      cluster_provider: "{{ lookup('ansible.builtin.pipe', 'sleep 0.3; echo bare_metal') }}"
      cluster_id: projects/demo-project/locations/europe-west1/bareMetalClusters/vanished
    second:
      cluster_provider: bare_metal
      cluster_id: projects/demo-project/locations/europe-west1/bareMetalClusters/second
