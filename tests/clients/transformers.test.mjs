// Takes the build of Transformers.js to try, and the folder of an encoder within a cache.
import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';
import 'webnn-openvino/transformers';
import { InferenceSession } from 'webnn-openvino/onnxruntime';
import { assertClose, reference } from './support.mjs';

const [build, folder] = process.argv.slice(2);
const { env, matmul, pipeline, Tensor, topk } = await import(
  `../../examples/clients/node_modules/@huggingface/transformers/dist/transformers.node.${build}`
).then((module) => module.default ?? module);
env.allowRemoteModels = false;

const extractor = (options, model = folder) => pipeline('feature-extraction', model, options);

test('a pipeline runs here by default, at any size, and onnxruntime-node stays itself', async () => {
  const extract = await extractor();
  assert.ok(extract.model.sessions.model instanceof InferenceSession);
  const peer = await reference.InferenceSession.create(`${folder}/onnx/model.onnx`);
  assert.ok(peer instanceof reference.InferenceSession);
  for (const texts of [['cat'], ['A cat sleeps on the sofa'], ['A cat', 'the sofa sleeps']]) {
    const { input_ids, attention_mask } = extract.tokenizer(texts, { padding: true });
    const { last_hidden_state: expected } = await peer.run({
      input_ids: input_ids.ort_tensor,
      attention_mask: attention_mask.ort_tensor,
      token_type_ids: new reference.Tensor(new BigInt64Array(input_ids.size), input_ids.dims),
    });
    assertClose(await extract(texts), expected);
  }
  await extract.dispose();
  await assert.rejects(extract.model.sessions.model.run({}), /has been released/);
});

test('the devices are those that include the CPU', async () => {
  for (const device of ['cpu', 'auto']) await (await extractor({ device })).dispose();
  await assert.rejects(extractor({ device: 'webgpu' }), /must have 'cpu' or 'webnn'.*webgpu/);
});

test('session options arrive', async () => {
  const executionProviders = [{ name: 'webnn', precision: 'lowest' }];
  await assert.rejects(extractor({ session_options: { executionProviders } }), /precision/);
});

test('a model in the cache is converted there', async (t) => {
  const cache_dir = mkdtempSync(`${tmpdir()}/cache-`);
  t.after(() => rmSync(cache_dir, { recursive: true }));
  const cached = `${cache_dir}/owner/encoder`;
  cpSync(folder, cached, { recursive: true });
  env.cacheDir = cache_dir;
  await (await extractor({}, 'owner/encoder')).dispose();
  rmSync(`${cached}/onnx/model.webnn`);
  await assert.rejects(extractor({}, 'owner/encoder'), ({ message }) =>
    message.endsWith(`webnn convert ${cached}/onnx/model.onnx`),
  );
});

test('a model that comes as bytes is refused, not run elsewhere', async (t) => {
  const bytes = readFileSync(`${folder}/onnx/model.onnx`);
  const match = async (key) => (key.endsWith('.onnx') ? new Response(bytes) : undefined);
  Object.assign(env, { useCustomCache: true, customCache: { match, put: async () => {} } });
  t.after(() => (env.useCustomCache = false));
  await assert.rejects(extractor(), /is an ONNX model.*webnn convert/);
});

test('the functions of tensors that are ONNX models still work', async () => {
  const x = new Tensor('float32', [1, 3, 2, 0], [2, 2]);
  const [values, indices] = await topk(x, 1);
  assert.deepEqual(values.tolist(), [[3], [2]]);
  assert.deepEqual(indices.tolist(), [[1n], [0n]]);
  assert.deepEqual([...(await matmul(x, x)).data], [7, 3, 2, 6]);
});
