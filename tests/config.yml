---
modules:
  # The Python files only hold documentation; nothing in Python runs on a managed host.
  python_requires: controller
