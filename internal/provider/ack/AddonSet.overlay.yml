---
# The list of a task's add-ons. Each is then planned on its own, under DesiredAddon.overlay.yml.

addons: {via: addon, keys: [name], named_by: name}
