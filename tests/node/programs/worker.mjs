// Posts twice its number, as the three ways of computing find it, or computes until it is ended.
import { parentPort, workerData } from 'node:worker_threads';
import { doubling, float32, slow, tensorOf } from '../support.mjs';

async function computeForever() {
  const { context, graph, x } = slow();
  for (;;) {
    const work = [0, 1, 2].map(() => context.compute(graph, { x }));
    parentPort.postMessage('computing');
    context.computeSync(graph, { x });
    await Promise.all(work);
  }
}

async function double() {
  const length = 2 ** 17;
  const { context, graph, descriptor } = doubling(float32(length));
  const x = new Float32Array(length).fill(workerData);
  const [source, target] = await Promise.all([0, 1].map(() => tensorOf(context, descriptor)));
  context.writeTensor(source, x);
  context.dispatch(graph, { x: source }, { y: target });
  const results = [
    context.computeSync(graph, { x }).outputs.y,
    (await context.compute(graph, { x })).outputs.y,
    new Float32Array(await context.readTensor(target)),
  ];
  parentPort.postMessage(results.flatMap((result) => [...new Set(result)]));
}

await (workerData === 'forever' ? computeForever() : double());
