// Does a job for each case in a JSON file, and writes the answers to another.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { ml, MLGraphBuilder } from 'webnn-openvino';

const [job, requestPath, responsePath] = process.argv.slice(2);
const context = await ml.createContext();

const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, convert(value, name)]));
const digest = (array) =>
  createHash('sha1')
    .update(Buffer.from(array.buffer ?? array))
    .digest('hex');

function decode(value, operands) {
  if (Array.isArray(value)) return value.map((item) => decode(item, operands));
  if (value?.operand !== undefined) return operands[value.operand];
  if (value?.bigint !== undefined) return BigInt(value.bigint);
  return ['NaN', 'Infinity', '-Infinity', '-0'].includes(value) ? Number(value) : value;
}

function call(builder, operator, operands) {
  const values = operator.arguments.map(([, value]) => decode(value, operands));
  const options = mapValues(operator.options ?? {}, (value) => decode(value, operands));
  return [builder[operator.name](...values, options)].flat();
}

async function tensorsFor(ports, usage) {
  const tensors = {};
  for (const [name, port] of Object.entries(ports))
    tensors[name] = await context.createTensor({ ...port, ...usage });
  return tensors;
}

async function dispatch(graph, inputs) {
  const sources = await tensorsFor(graph.inputs, { writable: true });
  const targets = await tensorsFor(graph.outputs, { readable: true });
  for (const name in sources) context.writeTensor(sources[name], inputs[name]);
  context.dispatch(graph, sources, targets);
  for (const name in targets) targets[name] = await context.readTensor(targets[name]);
  return targets;
}

const jobs = {
  async compute(request) {
    const builder = new MLGraphBuilder(context);
    const operands = mapValues(request.inputs, (tensor, name) =>
      tensor.constant
        ? builder.constant(tensor, readFileSync(tensor.file))
        : builder.input(name, tensor),
    );
    for (const operator of request.operators) {
      const names = [operator.outputs].flat();
      call(builder, operator, operands).forEach((result, i) => (operands[names[i]] = result));
    }
    const graph = await builder.build(
      Object.fromEntries(request.outputs.map((name) => [name, operands[name]])),
    );
    const inputs = mapValues(graph.inputs, (_, name) => readFileSync(request.inputs[name].file));
    const paths = {
      computeSync: context.computeSync(graph, inputs).outputs,
      compute: (await context.compute(graph, inputs)).outputs,
      dispatch: await dispatch(graph, inputs),
    };
    graph.destroy();
    return mapValues(paths, (outputs) => mapValues(outputs, digest));
  },

  validate(request) {
    const builder = new MLGraphBuilder(context);
    const operands = mapValues(request.inputs, (tensor, name) => builder.input(name, tensor));
    try {
      return {
        outputs: call(builder, request.operator, operands).map(({ dataType, shape }) => ({
          dataType,
          shape,
        })),
      };
    } catch ({ name, message }) {
      return { error: name, message };
    }
  },
};

const responses = [];
for (const request of JSON.parse(readFileSync(requestPath, 'utf8')))
  responses.push(await jobs[job](request));
writeFileSync(responsePath, JSON.stringify(responses));
