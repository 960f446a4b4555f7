---
discovery: compute/v1/compute-api.json

# Options that the API's types lack. make generate adds them to those from the discovery document,
# so a new type needs a name that the document does not use.

NodeGroup: {nodeTemplateRef: ObjectReference, nodeTemplateSelector: Selector}
ShareSettings: {projectMap: [SharedProject]}
SharedProject:
  id: string
  idRef: ObjectReference
  idSelector: Selector
  projectId: string
  projectIdRef: ObjectReference
  projectIdSelector: Selector
ObjectReference: {name: string, namespace: string, policy: ReferencePolicy}
Selector: {matchControllerRef: bool, matchLabels: {"*": string}, namespace: string, policy: ReferencePolicy}
ReferencePolicy: {resolution: Required|Optional, resolve: IfNotPresent|Always}
