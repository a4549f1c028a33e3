// Builds each graph file once and makes its calls. A call's folder holds its arrays' bytes.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ml, MLGraphBuilder, load } from 'webnn-openvino';

const ARRAYS = { float32: Float32Array, int32: Int32Array, int64: BigInt64Array };

const context = await ml.createContext();
const outputShapes = [];
for (const job of JSON.parse(readFileSync(process.argv[2], 'utf8'))) {
  const builder = new MLGraphBuilder(context);
  const graph = await builder.build(await load(builder, job.graph));
  for (const call of job.calls) {
    const inputs = Object.entries(call.shapes).map(([name, shape]) => {
      const { buffer } = new Uint8Array(readFileSync(join(call.folder, `in-${name}`)));
      return [name, { data: new ARRAYS[graph.inputs[name].dataType](buffer), shape }];
    });
    const { outputs, shapes } = await context.compute(graph, Object.fromEntries(inputs));
    for (const [name, data] of Object.entries(outputs))
      writeFileSync(join(call.folder, `out-${name}`), data);
    outputShapes.push(shapes);
  }
}
console.log(JSON.stringify(outputShapes));
