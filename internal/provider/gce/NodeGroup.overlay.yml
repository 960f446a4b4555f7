---
# What the discovery document cannot say about a node group. The rules are in schema/rule.go.
# Calls are made in the order of their lines.

name: {mode: output}
fingerprint: {mode: output}
locationHint: {mode: output}  # for Google's own tools

initialSize: {virtual: int, mode: initial, min: 0, known_as: [initial_node_count]}
maintenanceWindow: {mode: immutable}
maintenanceWindow.startTime: {format: offset_time}

# These are resolved into nodeTemplate and projectId before anything is compared.
nodeTemplateRef: {virtual: block, via: setNodeTemplate}
nodeTemplateSelector: {virtual: block, via: setNodeTemplate}
SharedProject.id: {virtual: string, format: trimmed}
SharedProject.idRef: {virtual: block}
SharedProject.idSelector: {virtual: block}
SharedProject.projectId: {format: trimmed}
SharedProject.projectIdRef: {virtual: block}
SharedProject.projectIdSelector: {virtual: block}
ObjectReference.name: {required: true, format: trimmed}
ObjectReference.namespace: {virtual: string}
Selector.matchLabels: {required: true}
Selector.matchControllerRef: {refuse: "has no meaning here, because no Kubernetes object owns a task; use match_labels alone"}

nodeTemplate: {via: setNodeTemplate, as: nodeTemplate, format: link_path, refers_to: nodeTemplates, to_create: true, never_empty: true}

# One patch, because the server checks the policies against each other.
autoscalingPolicy: {via: patch, as: autoscalingPolicy, group: the settings, disrupts: by_nodes}
autoscalingPolicy.minNodes: {min: 0}
autoscalingPolicy.maxNodes: {min: 0}
autoscalingPolicy.mode: {default: "OFF"}
description: {via: patch, as: description, group: the settings}
maintenanceInterval: {via: patch, as: maintenanceInterval, group: the settings, default: AS_NEEDED}
maintenancePolicy: {via: patch, as: maintenancePolicy, group: the settings, default: DEFAULT, same: [DEFAULT, MAINTENANCE_POLICY_UNSPECIFIED]}
shareSettings:
  via: patch
  as: shareSettings
  group: the settings
  drop_when: [{key: shareType, is: LOCAL, drop: [projectMap]}, {key: shareType, is: ORGANIZATION, drop: [projectMap]}]
shareSettings.shareType: {default: LOCAL, same: [LOCAL, SHARE_TYPE_UNSPECIFIED]}
shareSettings.projectMap: {set: true, named_by: id}

size: {virtual: int, min: 0, via: resize, as: size, disrupts: on_shrink, known_as: [target_size, node_count]}
