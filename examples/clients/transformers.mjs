// Compares sentences with Transformers.js on this package. docs/node.md says how to get the model.
//   node examples/clients/transformers.mjs <folder of all-MiniLM-L6-v2>
import { resolve } from 'node:path';
import 'webnn-openvino/transformers';
import { dot, env, pipeline } from '@huggingface/transformers';

const sentences = ['A cat sleeps on the sofa', 'A kitten naps on the couch', 'Shares fell today'];

env.allowRemoteModels = false;
const extract = await pipeline('feature-extraction', resolve(process.argv[2]), { dtype: 'fp32' });

let first;
for (const sentence of sentences) {
  const { data: embedding } = await extract(sentence, { pooling: 'mean', normalize: true });
  first ??= embedding;
  console.log(dot(first, embedding).toFixed(3), sentence);
}
await extract.dispose();
