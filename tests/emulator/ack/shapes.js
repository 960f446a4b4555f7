// Prints shapes.gen.json: the field names and types of the SDK's models.
// Run with NODE_PATH set as for the acksdktest package: node shapes.js > shapes.gen.json
const sdk = require('@alicloud/cs20151215');

const models = [
  'CreateClusterNodePoolRequest', 'CreateClusterRequest', 'DeleteClusterRequest', 'DescribeClusterDetailResponseBody',
  'DescribeClusterNodePoolDetailResponseBody', 'DescribeClustersForRegionResponseBodyClusters',
  'DescribeClustersV1ResponseBodyClusters', 'InstallClusterAddonsRequest', 'MigrateClusterRequest',
  'ModifyClusterAddonRequest', 'ModifyClusterNodePoolRequest', 'ModifyClusterRequest', 'ModifyClusterTagsRequest',
  'ScaleClusterNodePoolRequest', 'TagResourcesRequest', 'UnInstallClusterAddonsRequest', 'UntagResourcesRequest',
  'UpgradeClusterAddonsRequest', 'UpgradeClusterNodepoolRequest', 'UpgradeClusterRequest',
  'DescribeClusterAddonsUpgradeStatusRequest', 'RemoveNodePoolNodesRequest', 'UpdateClusterAuditLogConfigRequest',
  'UpdateControlPlaneLogRequest', 'UpdateKMSEncryptionRequest', 'RunClusterCheckRequest', 'ModifyNodePoolNodeConfigRequest',
  'AttachInstancesToNodePoolRequest', 'DeleteClusterNodesRequest', 'UpdateUserPermissionsRequest', 'GrantPermissionsRequest',
];

function shape(type) {
  if (typeof type === 'string') return type;
  if (type.type === 'array') return [shape(type.itemType)];
  if (type.type === 'map') return { '*': shape(type.valueType) };
  return Object.fromEntries(Object.entries(type.names()).map(([key, name]) => [name, shape(type.types()[key])]));
}

const block = (entries, indent) => `{\n${entries.map(([k, v]) => `${indent}  "${k}": ${v}`).join(',\n')}\n${indent}}`;
const fields = (model) => Object.entries(shape(sdk[model])).map(([name, type]) => [name, JSON.stringify(type)]);
console.log(block(models.map((model) => [model, block(fields(model), '  ')]), ''));
