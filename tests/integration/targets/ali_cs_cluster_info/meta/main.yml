---
dependencies:
  - setup_cloud
