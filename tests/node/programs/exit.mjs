// Ends in the way that its first argument names, after as many milliseconds as its second.
import { Worker, isMainThread } from 'node:worker_threads';
import { doubling, slow, slowParts, tensorOf } from '../support.mjs';

const [way, delay] = process.argv.slice(2);

async function startWork() {
  const { context, graph, descriptor, x } = slow(4);
  const [source, target] = await Promise.all([0, 1].map(() => tensorOf(context, descriptor)));
  const { builder, y } = slowParts(12, context);
  context.dispatch(graph, { x: source }, { y: target });
  return {
    work: Promise.all([
      builder.build({ y }),
      context.compute(graph, { x }),
      context.readTensor(target),
    ]),
  };
}

async function workForever(started) {
  const { work } = await startWork();
  setTimeout(started, Number(delay));
  await work;
  for (;;) await (await startWork()).work;
}

const ways = {
  pending: async () => void (await startWork()).work.then(() => console.log('settled')),
  exit: () => workForever(() => process.exit(7)),
  interrupt: () => workForever(() => console.log('ready')),
  worker() {
    if (!isMainThread) return workForever(() => console.log('ready'));
    const worker = new Worker(new URL(import.meta.url), { argv: [way, delay], stdout: true });
    worker.stdout.once('data', () => process.exit(7));
  },
  async idle() {
    globalThis.kept = doubling();
    const { context, graph, descriptor } = globalThis.kept;
    context.lost.then(() => console.log('lost'));
    const tensor = await context.createTensor(descriptor);
    const refused = [
      context.compute(graph, {}),
      context.readTensor(tensor),
      slowParts(1).builder.build({}),
    ];
    console.log((await Promise.allSettled(refused)).map(({ reason }) => reason.name).join());
  },
  handler() {
    const { context, graph } = doubling();
    process.on('exit', () =>
      console.log(context.computeSync(graph, { x: Float32Array.of(1, 2) }).outputs.y.join()),
    );
  },
};
await ways[way]();
