---
options:
  deletion_policy: What C(state=absent) does. C(orphan) leaves the resource as it is, with a warning, as in Crossplane.
