// Compares sentences with Transformers.js on this WebNN. docs/node.md says how to get the model.
//   node examples/clients/transformers.mjs <folder of all-MiniLM-L6-v2>
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import 'webnn-openvino/global';
import * as ort from 'onnxruntime-web/webgpu';

const LENGTH = 16;
const sentences = ['A cat sleeps on the sofa', 'A kitten naps on the couch', 'Shares fell today'];

// In Node, Transformers.js offers no WebNN and passes paths. It takes another runtime from here.
ort.env.wasm.numThreads = 1;
ort.env.wasm.wasmPaths = new URL('node_modules/onnxruntime-web/dist/', import.meta.url).href;
globalThis[Symbol.for('onnxruntime')] = {
  ...ort,
  InferenceSession: {
    create: async (path, options) => ort.InferenceSession.create(await readFile(path), options),
  },
};
const { AutoModel, AutoTokenizer, env, mean_pooling } = await import('@huggingface/transformers');
env.allowRemoteModels = false;

const folder = resolve(process.argv[2]);
const tokenizer = await AutoTokenizer.from_pretrained(folder);
const model = await AutoModel.from_pretrained(folder, {
  device: 'auto',
  dtype: 'fp32',
  session_options: {
    executionProviders: ['webnn'],
    freeDimensionOverrides: { batch_size: sentences.length, sequence_length: LENGTH },
  },
});

// WebNN's shapes are fixed, so every sentence is padded to one length.
const inputs = tokenizer(sentences, {
  padding: 'max_length',
  max_length: LENGTH,
  truncation: true,
});
const { last_hidden_state: states } = await model(inputs);
const embeddings = mean_pooling(states, inputs.attention_mask).normalize(2, -1).tolist();
embeddings.forEach((embedding, i) => {
  const similarity = embedding.reduce((sum, value, k) => sum + value * embeddings[0][k], 0);
  console.log(similarity.toFixed(3), sentences[i]);
});
await model.dispose();
