---
# Options that the API's types lack. make generate adds them to those from the discovery document.

NodeGroup: {nodeTemplateRef: Reference, nodeTemplateSelector: Selector}
ShareSettings: {projectMap: [SharedProject]}
SharedProject:
  id: string
  idRef: Reference
  idSelector: Selector
  projectId: string
  projectIdRef: Reference
  projectIdSelector: Selector
Reference: {name: string, namespace: string, policy: ReferencePolicy}
Selector: {matchControllerRef: bool, matchLabels: {"*": string}, namespace: string, policy: ReferencePolicy}
ReferencePolicy: {resolution: Required|Optional, resolve: IfNotPresent|Always}
