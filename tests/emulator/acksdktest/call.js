// Runs one SDK method. Reads the job from standard input and writes the outcome to standard output.
const fs = require('node:fs');
const sdk = require('@alicloud/cs20151215');

// toModel builds a model from the API's field names. It refuses what the model
// lacks, because the SDK would drop that without a word.
function toModel(type, value, path) {
  if (type.type === 'array') return value.map((item) => toModel(type.itemType, item, path));
  if (typeof type !== 'function') return value;
  const [names, types, model] = [type.names(), type.types(), new type({})];
  for (const [name, item] of Object.entries(value)) {
    const property = Object.keys(names).find((key) => names[key] === name) ?? name;
    if (!types[property]) throw new Error(`the SDK has no field ${path}.${name}`);
    model[property] = toModel(types[property], item, `${path}.${name}`);
  }
  return model;
}

function toArgument(method, value) {
  if (typeof value !== 'object') return value;
  const name = `${method[0].toUpperCase()}${method.slice(1)}Request`;
  if (!sdk[name]) throw new Error(`the SDK has no ${name}`);
  if (Array.isArray(value)) value = { [Object.keys(sdk[name].names())[0]]: value };
  return toModel(sdk[name], value, name);
}

async function main({ config, method, args }) {
  const client = new sdk.default(config);
  const built = (args ?? []).map((value) => toArgument(method, value));
  try {
    const { body } = (await client[method](...built)).toMap();
    return { body: Array.isArray(body) ? { items: body } : body ?? {} };
  } catch (error) {
    if (!error.statusCode) throw error;
    return { error: { code: error.code, message: error.message, status: error.statusCode } };
  }
}

main(JSON.parse(fs.readFileSync(0, 'utf8'))).then((outcome) => process.stdout.write(JSON.stringify(outcome)));
