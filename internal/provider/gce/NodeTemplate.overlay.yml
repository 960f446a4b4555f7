---
# A template has no update call. The rules are in schema/rule.go.

name: {mode: output}
accelerators: {mode: immutable, keys: [acceleratorType]}
accelerators.acceleratorType: {format: link}
cpuOvercommitType: {mode: immutable, default: NONE}
description: {mode: immutable}
disks: {mode: immutable, keys: [diskType]}
disks.diskType: {format: link_name}
nodeAffinityLabels: {mode: immutable, labels: true}
nodeType: {mode: immutable, format: link_name, conflicts: nodeTypeFlexibility}
nodeTypeFlexibility: {mode: immutable}
serverBinding: {mode: immutable}
