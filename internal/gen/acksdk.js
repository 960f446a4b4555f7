// Prints internal/provider/ack/sdk.gen.json: the names and types of the current members of Alibaba's models,
// in the form of a discovery document. make generate runs it, with the SDK in NODE_PATH.
const fs = require('fs');
const path = require('path');

const source = path.join(path.dirname(require.resolve('@alicloud/cs20151215/package.json')), 'src/models');
const sdk = require('@alicloud/cs20151215');

// Each type joins the members of these models. An update takes some that a creation does not.
const types = {
  Cluster: [sdk.CreateClusterRequest, sdk.ModifyClusterRequest],
  NodePool: [sdk.CreateClusterNodePoolRequest, sdk.ModifyClusterNodePoolRequest],
  ContainerdConfig: [sdk.ContainerdConfig],
  OsConfig: [sdk.ModifyNodePoolNodeConfigRequestOsConfig],
};

const omitted = {
  Cluster: [
    'control_plane_config', 'ssh_flags', // dedicated clusters
    'name', 'region_id', 'client_token', // the module sets these
    'api_server_custom_cert_sans', 'api_server_eip', 'cluster_name', 'enable_rrsa', // an update's names for members that the creation has
    'nodepools', // shapes.yml gives them the pool's type
  ],
  NodePool: [
    'eflo_node_group', 'host_network', 'interconnect_mode', 'intranet', // edge and Lingjun pools
    'concurrency', 'update_nodes', // say how an update is made
  ],
};

// A released option stays, though the API has deprecated it.
const released = { Cluster: ['pod_vswitch_ids'], DataDisk: ['auto_format', 'file_system', 'mount_target'] };

// The SDK marks a deprecation only in a comment. This maps each class to its deprecated properties.
const deprecations = {};
for (const file of fs.readdirSync(source)) {
  for (const body of fs.readFileSync(path.join(source, file), 'utf8').split('export class ').slice(1)) {
    const comments = [...body.matchAll(/\/\*\*(.*?)\*\/\s*(\w+)\??:/gs)];
    deprecations[body.match(/^\w+/)[0]] = comments.filter((found) => found[1].includes('@deprecated')).map((found) => found[2]);
  }
}

const schemas = {};
const pascalCase = (name) => name.replace(/(?:^|_)(\w)/g, (_, letter) => letter.toUpperCase());

function describe(type, parent, name) {
  if (typeof type === 'string') return { type: type === 'number' ? 'integer' : type }; // shapes.yml names the fractions
  if (type.type === 'array') return { items: describe(type.itemType, parent, name) };
  if (type.type === 'map') return { additionalProperties: describe(type.valueType, parent, name) };
  // A class that belongs to one model has that model's name in front of its own.
  return { $ref: addType(type.name.startsWith(parent.name) ? pascalCase(name) : type.name, type) };
}

function addType(typeName, model) {
  const { properties } = (schemas[typeName] ??= { properties: {} });
  for (const [key, name] of Object.entries(model.names())) {
    const deprecated = deprecations[model.name].includes(key);
    const wanted = deprecated ? released[typeName]?.includes(name) : !omitted[typeName]?.includes(name);
    if (wanted) properties[name] = { ...describe(model.types()[key], model, name), ...(deprecated && { deprecated }) };
  }
  return typeName;
}

for (const [name, models] of Object.entries(types)) models.forEach((model) => addType(name, model));

const block = (entries, indent) => `{\n${entries.sort().map(([key, value]) => `${indent}  "${key}": ${value}`).join(',\n')}\n${indent}}`;
const members = (type) => Object.entries(type.properties).map(([name, member]) => [name, JSON.stringify(member)]);
console.log(`{"schemas": ${block(Object.entries(schemas).map(([name, type]) => [name, `{"properties": ${block(members(type), '  ')}}`]), '')}}`);
