// Talks to SmolLM2: answers each line that it reads, a token at a time.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Tokenizer } from '@huggingface/tokenizers';
import { ml, MLGraphBuilder, load } from 'webnn-openvino';

const SYSTEM = 'You are a helpful AI assistant named SmolLM, trained by Hugging Face';
const [START, END] = [1, 2];
const [MOST_TOKENS, MOST_IN_REPLY] = [8192, 512];

const [folder] = process.argv.slice(2);
if (folder === undefined) {
  console.error('usage: node chat.mjs FOLDER');
  process.exit(2);
}

const readJson = async (name) => JSON.parse(await readFile(join(folder, name), 'utf8'));
const tokenizer = new Tokenizer(
  await readJson('tokenizer.json'),
  await readJson('tokenizer_config.json'),
);
const encode = (text) => tokenizer.encode(text).ids;
const context = await ml.createContext();
const builder = new MLGraphBuilder(context);
const graph = await builder.build(await load(builder, join(folder, 'smollm2.webnn')));
const pasts = Object.keys(graph.inputs).filter((name) => name.startsWith('past'));
const pairs = Object.fromEntries(pasts.map((name) => [name, name.replace('past', 'present')]));
const state = context.createState(graph, pairs);
let length = 0;

/** Adds the tokens to the conversation, and returns the likeliest one to follow. */
async function feed(tokens) {
  const inputs = { tokens: Int32Array.from(tokens) };
  const { logits } = (await context.compute(graph, inputs, undefined, { state })).outputs;
  length += tokens.length;
  return logits.reduce((best, logit, token) => (logit > logits[best] ? token : best), 0);
}

await feed([START, ...encode(`system\n${SYSTEM}`)]);
const prefix = length;

async function* answer(question) {
  const turn = [END, ...encode('\n'), START];
  const tokens = [...turn, ...encode(`user\n${question}`), ...turn, ...encode('assistant\n')];
  const room = MOST_TOKENS - MOST_IN_REPLY - tokens.length;
  if (prefix > room) return yield '(That is too long for the model.)';
  if (length > room) {
    yield '(The conversation is full, and starts anew.) ';
    state.truncate((length = prefix));
  }
  const reply = [];
  let [token, shown] = [await feed(tokens), ''];
  while (token !== END && reply.length < MOST_IN_REPLY) {
    reply.push(token);
    // A character may take several tokens.
    const text = tokenizer.decode(reply, { skip_special_tokens: true }).replace(/\ufffd+$/, '');
    yield text.slice(shown.length);
    [token, shown] = [await feed([token]), text];
  }
}

process.stdout.write('> ');
for await (const line of createInterface({ input: process.stdin })) {
  for await (const piece of answer(line.trim())) process.stdout.write(piece);
  process.stdout.write('\n> ');
}
console.log();
