---
# One add-on. A new version and a new config share a call.
name: {mode: initial}
cleanup_cloud_resources: {mode: initial}
version: {via: addon, as: version, group: it}
config: {via: addon, as: config, group: it}
