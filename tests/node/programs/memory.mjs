// Repeats the job that its argument names, and prints by how many megabytes the peak of resident
// memory rose after the first quarter.
import { doubling, float32, newBuilder, slow, tensorOf } from '../support.mjs';

const WEIGHTS = 4 * 2 ** 20;

async function growth(rounds, step) {
  let early;
  for (let round = 0; round < rounds; round++) {
    if (round === rounds / 4) early = process.resourceUsage().maxRSS;
    const work = step(round);
    // A synchronous loop must never yield, not even to promises.
    if (work instanceof Promise) await work;
  }
  return (process.resourceUsage().maxRSS - early) / 1024;
}

function computing(method) {
  const { context, graph } = doubling(float32(1024));
  const x = new Float32Array(1024);
  return growth(100_000, () => context[method](graph, { x }));
}

function building(method) {
  const { context } = doubling();
  const weights = new Float32Array(WEIGHTS);
  return growth(200, (round) => {
    weights[0] = round;
    const builder = newBuilder(context);
    const x = builder.input('x', float32(1));
    return builder[method]({ y: builder.add(x, builder.constant(float32(WEIGHTS), weights)) });
  });
}

async function producing() {
  const { context, graph, descriptor } = slow(16);
  const [x, y] = await Promise.all([0, 1].map(() => tensorOf(context, descriptor)));
  const large = await tensorOf(context, float32(WEIGHTS));
  const data = new Float32Array(WEIGHTS);
  const megabytes = await growth(120, () => {
    context.dispatch(graph, { x }, { y });
    for (let i = 0; i < 2; i++) context.writeTensor(large, data);
  });
  context.destroy();
  return megabytes;
}

const [job, method] = process.argv.slice(2);
console.log(Math.round(await { computing, building, producing }[job](method)));
