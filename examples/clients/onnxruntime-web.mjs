// Runs all-MiniLM-L6-v2 with onnxruntime-web on this WebNN. docs/node.md says how to get the model.
//   node examples/clients/onnxruntime-web.mjs <model.onnx>
import { readFile } from 'node:fs/promises';
import 'webnn-openvino/global';
import * as ort from 'onnxruntime-web/webgpu';

// "[CLS] hello world [SEP]"
const tokens = [101n, 7592n, 2088n, 102n];

// Its WebAssembly only hands the graph over, and its threads need a browser.
ort.env.wasm.numThreads = 1;
const session = await ort.InferenceSession.create(await readFile(process.argv[2]), {
  executionProviders: ['webnn'],
  // It leaves a node with an open dimension in WebAssembly.
  freeDimensionOverrides: { batch_size: 1, sequence_length: tokens.length },
});

/** @param {bigint[]} values */
const row = (values) => new ort.Tensor('int64', values, [1, values.length]);
const { last_hidden_state: states } = await session.run({
  input_ids: row(tokens),
  attention_mask: row(tokens.map(() => 1n)),
  token_type_ids: row(tokens.map(() => 0n)),
});
console.log(`[${states.dims}]:`, ...states.data.subarray(0, 4), '...');
await session.release();
