// Run by generation.py: for each prompt that it reads, times that and some greedy tokens.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { MLGraphBuilder, load, ml } from 'webnn-openvino';

const [contestant, folder] = process.argv.slice(2);
const [threads, tokenCount] = process.argv.slice(4).map(Number);

/** @typedef {(tokens: number[], length: number) => Promise<Float32Array> | Float32Array} Step Gives the logits of all. */

/**
 * @param {number[]} tokens
 * @param {number} length Of the text with them.
 * @param {readonly string[]} names
 */
function feedsOf(tokens, length, names) {
  const feeds = {
    input_ids: BigInt64Array.from(tokens, BigInt),
    attention_mask: new BigInt64Array(length).fill(1n),
    position_ids: BigInt64Array.from(tokens, (_, i) => BigInt(length - tokens.length + i)),
  };
  return Object.entries(feeds).filter(([name]) => names.includes(name));
}

/** @param {readonly string[]} names */
const pairsOf = (names) =>
  names
    .filter((name) => name.startsWith('past'))
    .map((name) => [name, name.replace('past_key_values', 'present')]);

/** @returns {Promise<() => Step>} */
async function loadWebnn() {
  const context = await ml.createContext({ threads });
  const builder = new MLGraphBuilder(context);
  const graph = await builder.build(await load(builder, `${folder}/model.webnn`));
  const names = Object.keys(graph.inputs);
  const state = context.createState(graph, Object.fromEntries(pairsOf(names)));
  // ONNX Runtime keeps the memory of its results too.
  const vocabulary = Number(graph.outputs.logits.shape[2]);
  let room = new Float32Array();
  return () => {
    state.reset();
    return (tokens, length) => {
      const feeds = feedsOf(tokens, length, names).map(([name, data]) => [
        name,
        { data, shape: [1, data.length] },
      ]);
      if (room.length < tokens.length * vocabulary)
        room = new Float32Array(tokens.length * vocabulary);
      const logits = room.subarray(0, tokens.length * vocabulary);
      context.computeSync(graph, Object.fromEntries(feeds), { logits }, { state });
      return logits;
    };
  };
}

/** @returns {Promise<() => Step>} */
async function loadOnnxruntime() {
  const require = createRequire(new URL('../examples/clients/', import.meta.url));
  const { InferenceSession, Tensor } = require('onnxruntime-node');
  const session = await InferenceSession.create(`${folder}/model.onnx`, {
    intraOpNumThreads: threads,
  });
  const pairs = pairsOf(session.inputNames);
  return () => {
    let cache = pairs.map(([past]) => [past, new Tensor('float32', [], [1, 3, 0, 64])]);
    return async (tokens, length) => {
      const feeds = feedsOf(tokens, length, session.inputNames).map(([name, data]) => [
        name,
        new Tensor('int64', data, [1, data.length]),
      ]);
      const outputs = await session.run(Object.fromEntries([...feeds, ...cache]));
      cache = pairs.map(([past, present]) => [past, outputs[present]]);
      return outputs.logits.data;
    };
  };
}

/** @param {Float32Array} logits */
function best(logits) {
  let token = 0;
  for (let i = 1, greatest = logits[0]; i < logits.length; i++) {
    if (logits[i] <= greatest) continue;
    greatest = logits[i];
    token = i;
  }
  return token;
}

const start = await (contestant === 'webnn' ? loadWebnn() : loadOnnxruntime());
for await (const line of createInterface({ input: process.stdin })) {
  const step = start();
  const seconds = [];
  /** @type {Float32Array} */
  let logits = new Float32Array();
  for (let tokens = JSON.parse(line), length = 0; seconds.length <= tokenCount;) {
    const began = performance.now();
    const all = await step(tokens, (length += tokens.length));
    logits = all.subarray(-all.length / tokens.length);
    tokens = [best(logits)];
    seconds.push((performance.now() - began) / 1000);
  }
  const peak = 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
  console.log(JSON.stringify({ seconds, logits: [...logits], 'peak bytes': peak }));
}
