// Run by sentences.py: loads MiniLM, and times a call for each sentence. Imports are not timed.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const [client, contestant, jobPath] = process.argv.slice(2);
const { folder, threads, texts, tokens } = JSON.parse(readFileSync(jobPath, 'utf8'));
const options = { intraOpNumThreads: threads };
const require = createRequire(new URL('../examples/clients/', import.meta.url));

/** @typedef {() => Promise<(index: number) => Promise<Float32Array>>} Load */

/** @returns {Load} */
function importSession() {
  const name = contestant === 'webnn' ? 'webnn-openvino/onnxruntime' : 'onnxruntime-node';
  const { InferenceSession, Tensor } = require(name);
  /** @param {number[]} values */
  const row = (values) => new Tensor('int64', values, [1, values.length]);
  const feeds = tokens.map((/** @type {number[]} */ ids) => ({
    input_ids: row(ids),
    attention_mask: row(ids.map(() => 1)),
    token_type_ids: row(ids.map(() => 0)),
  }));
  return async () => {
    const session = await InferenceSession.create(`${folder}/onnx/model.onnx`, options);
    return async (i) => (await session.run(feeds[i])).last_hidden_state.data;
  };
}

/** @returns {Load} */
function importPipeline() {
  if (contestant === 'webnn') require('webnn-openvino/transformers');
  const { env, pipeline } = require('@huggingface/transformers');
  env.allowRemoteModels = false;
  return async () => {
    const settings = { dtype: 'fp32', session_options: options };
    const extract = await pipeline('feature-extraction', folder, settings);
    return async (i) => (await extract(texts[i], { pooling: 'mean', normalize: true })).data;
  };
}

const load = client === 'pipeline' ? importPipeline() : importSession();
const seconds = () => performance.now() / 1000;
let start = seconds();
const embed = await load();
const loading = seconds() - start;
const [calls, samples] = [[], []];
for (let i = 0; i < texts.length; i++) {
  start = seconds();
  const values = await embed(i);
  calls.push(seconds() - start);
  samples.push([...values.subarray(-8)]);
}
// The peak in process.resourceUsage() includes the parent's at the fork.
const peak = 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
console.log(JSON.stringify({ loading, calls, samples, 'peak bytes': peak }));
