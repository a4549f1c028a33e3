// Ranks the lines of sentences.txt by how close they are in meaning to a query.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { ml, MLGraphBuilder, load } from 'webnn-openvino';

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
const length = graph.inputs.input_ids.shape[1];

async function embed(text) {
  const { ids } = tokenizer.encode(text);
  // A long text is cut before its closing token.
  if (ids.length > length) ids.splice(length - 1, ids.length - length);
  const padded = (values) => BigInt64Array.from({ length }, (_, i) => BigInt(values[i] ?? 0));
  const { outputs } = await context.compute(graph, {
    input_ids: padded(ids),
    token_type_ids: padded([]),
    attention_mask: padded(ids.map(() => 1)),
    pooling_mask: new Float32Array(length).fill(1, 0, ids.length),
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
