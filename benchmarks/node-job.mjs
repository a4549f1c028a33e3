// Reads the job that race.py describes, and prepares each contestant for it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const ARRAY_TYPES = { float32: Float32Array, int64: BigInt64Array };

export const job = JSON.parse(process.argv[process.argv.length - 1]);

/** @type {Record<string, any>} */
export const inputs = {};
/** @type {Record<string, any>} */
export const shaped = {};
for (const [name, { type, shape, file }] of Object.entries(job.inputs)) {
  inputs[name] = new ARRAY_TYPES[type](Uint8Array.from(readFileSync(file)).buffer);
  shaped[name] = { data: inputs[name], shape };
}

export function requireOnnxRuntime() {
  return createRequire(new URL('../examples/clients/', import.meta.url))('onnxruntime-node');
}

/**
 * @param {any} ort
 * @returns {Promise<() => Promise<Float32Array>>}
 */
export async function onnxRuntimeRunner(ort) {
  const session = await ort.InferenceSession.create(job.model, { intraOpNumThreads: job.threads });
  const feeds = {};
  for (const [name, { type, shape }] of Object.entries(job.inputs))
    feeds[name] = new ort.Tensor(type, inputs[name], shape);
  const [output] = session.outputNames;
  return async () => (await session.run(feeds))[output].data;
}
