// Arguments: a graph file, a JSON file of its inputs' bytes in base64, and an engine. Prints what
// computeSync and compute give.
import { readFileSync } from 'node:fs';
import { MLGraphBuilder, load, ml } from 'webnn-openvino';

const [path, inputsPath, engine] = process.argv.slice(2);
const mapValues = (record, convert) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));

const context = await ml.createContext({ engine });
const builder = new MLGraphBuilder(context);
const graph = await builder.build(await load(builder, path));
const inputs = mapValues(JSON.parse(readFileSync(inputsPath)), (text) =>
  Buffer.from(text, 'base64'),
);
const results = [context.computeSync(graph, inputs), await context.compute(graph, inputs)];
console.log(
  JSON.stringify({
    engine: graph.engine,
    results: results.map(({ outputs }) => mapValues(outputs, (array) => [...array])),
  }),
);
