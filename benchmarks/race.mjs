// Answers race.py: for [runner, count], the seconds that a call takes, or for a count of 0 its result.
import { createInterface } from 'node:readline';
import { load, ml, MLGraphBuilder } from 'webnn-openvino';
import { inputs, job, onnxRuntimeRunner, requireOnnxRuntime, shaped } from './node-job.mjs';

const context = await ml.createContext({ threads: job.threads });
const builder = new MLGraphBuilder(context);
const graph = await builder.build(await load(builder, job.graph));
const [output] = Object.keys(graph.outputs);
const [sources, shapes] = [{}, {}];
for (const [name, { type: dataType, shape }] of Object.entries(job.inputs)) {
  sources[name] = await context.createTensor({ dataType, shape, writable: true });
  shapes[name] = shape;
}
const shape = graph.computeShapes(shapes)[output];
const targets = {
  [output]: await context.createTensor({ ...graph.outputs[output], shape, readable: true }),
};

const isOpen = Object.values(graph.inputs).some(({ shape }) => !shape.every(Number.isInteger));
const feeds = isOpen ? shaped : inputs;

const runners = {
  'onnxruntime-node': await onnxRuntimeRunner(requireOnnxRuntime()),
  'Node sync': () => context.computeSync(graph, feeds).outputs[output],
  'Node async': async () => (await context.compute(graph, feeds)).outputs[output],
  'Node dispatch': async () => {
    for (const name in sources) context.writeTensor(sources[name], inputs[name]);
    context.dispatch(graph, sources, targets);
    return new Float32Array(await context.readTensor(targets[output]));
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, count] = JSON.parse(line);
  const run = runners[name];
  const start = performance.now();
  for (let i = 0; i < count; i++) {
    const result = run();
    if (result instanceof Promise) await result;
  }
  const seconds = (performance.now() - start) / 1000 / count;
  console.log(JSON.stringify(count > 0 ? seconds : Array.from(await run())));
}
