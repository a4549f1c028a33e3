// Ranks the lines of sentences.txt by how close they are in meaning to a query.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { ml, MLGraphBuilder, load } from 'webnn-openvino';

const MOST_TOKENS = 512;

const [folder, query, format] = process.argv.slice(2);
if (query === undefined) {
  console.error('usage: node search.mjs FOLDER QUERY [--json]');
  process.exit(2);
}

const readJson = async (name) => JSON.parse(await readFile(join(folder, name), 'utf8'));
const tokenizer = new Tokenizer(
  await readJson('tokenizer.json'),
  await readJson('tokenizer_config.json'),
);
const context = await ml.createContext();
const builder = new MLGraphBuilder(context);
const graph = await builder.build(await load(builder, join(folder, 'minilm.webnn')));

async function embed(text) {
  const { ids } = tokenizer.encode(text);
  // A long text is cut before its closing token.
  if (ids.length > MOST_TOKENS) ids.splice(MOST_TOKENS - 1, ids.length - MOST_TOKENS);
  // The arrays' length gives the open dimension its size.
  const { outputs } = await context.compute(graph, {
    input_ids: BigInt64Array.from(ids, BigInt),
    token_type_ids: new BigInt64Array(ids.length),
    attention_mask: new BigInt64Array(ids.length).fill(1n),
  });
  return Array.from(outputs.embedding);
}

const wanted = await embed(query);
const text = await readFile(new URL('sentences.txt', import.meta.url), 'utf8');
const ranking = [];
for (const sentence of text.trimEnd().split('\n')) {
  const embedding = await embed(sentence);
  const score = embedding.reduce((sum, value, i) => sum + value * wanted[i], 0);
  ranking.push({ sentence, score, embedding });
}
ranking.sort((a, b) => b.score - a.score);

if (format === '--json') {
  console.log(JSON.stringify(ranking));
} else {
  for (const { score, sentence } of ranking.slice(0, 3))
    console.log(`${score.toFixed(3)}  ${sentence}`);
}
