---
# The instances that a task wants in a pool. The live value holds only those of them that are nodes of it, so the list can only grow.
instance_ids: {via: attach, as: instances, set: true, format: lower, aliases: [instances, instance_id], disrupts: on_growth}
