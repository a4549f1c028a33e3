// Runs all-MiniLM-L6-v2 through ONNX Runtime's API. docs/node.md says how to get the model.
//   node examples/clients/onnxruntime.mjs <model.onnx>
import { InferenceSession, Tensor } from 'webnn-openvino/onnxruntime';

// "[CLS] hello world [SEP]"
const tokens = [101, 7592, 2088, 102];

const session = await InferenceSession.create(process.argv[2]);

/** @param {number[]} values */
const row = (values) => new Tensor('int64', values, [1, values.length]);
const { last_hidden_state: states } = await session.run({
  input_ids: row(tokens),
  attention_mask: row(tokens.map(() => 1)),
  token_type_ids: row(tokens.map(() => 0)),
});
console.log(`[${states.dims}]:`, ...states.data.subarray(0, 4), '...');
await session.release();
