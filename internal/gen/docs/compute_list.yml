---
options:
  name: Returns only the one of this name.
  filters: Expressions in Compute Engine's filter language, such as C(name = web), as a list or as one text. All must hold.
