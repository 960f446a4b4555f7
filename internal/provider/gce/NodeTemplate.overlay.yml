---
# A template has no update call. The rules are in schema/rule.go.

name: {mode: output}
accelerators: {mode: immutable, keys: [acceleratorType]}
accelerators.acceleratorType: {format: link}
cpuOvercommitType: {mode: immutable, default: NONE}
description: {mode: immutable}
disks: {mode: immutable, keys: [diskType]}
disks.diskSizeGb: {zero_is_auto: true}
disks.diskType: {format: link_name}
nodeAffinityLabels: {mode: immutable, labels: true}
nodeType: {mode: immutable, format: link_name, refers_to: nodeTypes, conflicts: nodeTypeFlexibility}
nodeTypeFlexibility: {mode: immutable}
serverBinding: {mode: immutable}
serverBinding.type: {default: RESTART_NODE_ON_ANY_SERVER, same: [RESTART_NODE_ON_ANY_SERVER, SERVER_BINDING_TYPE_UNSPECIFIED]}
