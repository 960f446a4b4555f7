---
dependencies:
  - setup_fleet
