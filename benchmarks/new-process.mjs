// Run by startup.py: the way from a file to its first result, imports aside.
import { load, ml, MLGraphBuilder } from 'webnn-openvino';
import { job, onnxRuntimeRunner, requireOnnxRuntime, shaped } from './node-job.mjs';

/** @type {Record<string, number>} */
const figures = {};

/** @type {<T>(name: string, call: () => Promise<T>) => Promise<T>} */
async function timed(name, call) {
  const start = performance.now();
  const result = await call();
  figures[name] = (performance.now() - start) / 1000;
  return result;
}

async function withWebNN(build = 'build') {
  const context = await ml.createContext({ threads: job.threads, cacheDir: job.cache });
  const builder = new MLGraphBuilder(context);
  const outputs = await load(builder, job.graph);
  const graph = await timed(build, () => builder.build(outputs));
  await context.compute(graph, shaped);
  return graph;
}

if (process.argv[2] === 'webnn') {
  const graph = await timed('first result', withWebNN);
  await withWebNN('rebuild');
  graph.destroy();
} else {
  const ort = requireOnnxRuntime();
  await timed('first result', async () => (await onnxRuntimeRunner(ort))());
}
console.log(JSON.stringify(figures));
