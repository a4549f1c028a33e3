// Prints a BERT-like model's output from onnxruntime-web on this WebNN and from onnxruntime-node.
import { readFileSync } from 'node:fs';
import 'webnn-openvino/global';
import * as web from '../../examples/clients/node_modules/onnxruntime-web/dist/ort.webgpu.bundle.min.mjs';
import reference from '../../examples/clients/node_modules/onnxruntime-node/dist/index.js';

const [path, tokensJson] = process.argv.slice(2);
const tokens = JSON.parse(tokensJson);

async function run(ort, options) {
  const session = await ort.InferenceSession.create(readFileSync(path), {
    freeDimensionOverrides: { batch_size: 1, sequence_length: tokens.length },
    ...options,
  });
  const row = (values) => new ort.Tensor('int64', values.map(BigInt), [1, values.length]);
  const outputs = await session.run({
    input_ids: row(tokens),
    attention_mask: row(tokens.map((token) => token !== 0)),
    token_type_ids: row(tokens.map(() => 0)),
  });
  await session.release();
  return Array.from(outputs.last_hidden_state.data);
}

let dispatches = 0;
const { dispatch } = globalThis.MLContext.prototype;
globalThis.MLContext.prototype.dispatch = function (...given) {
  dispatches++;
  dispatch.apply(this, given);
};

web.env.wasm.numThreads = 1;
web.env.logLevel = 'info';
const actual = await run(web, { executionProviders: ['webnn'], logSeverityLevel: 1 });
console.log(JSON.stringify({ actual, expected: await run(reference), dispatches }));
