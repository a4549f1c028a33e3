import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { doubling, programPath, runProgram, slowParts, temporaryPath } from './support.mjs';

const startWorker = (workerData) => new Worker(programPath('worker.mjs'), { workerData });

test('eight workers, started twice, are right while a ninth is terminated in mid-compute', async () => {
  for (const first of [1, 9]) {
    const doomed = startWorker('forever');
    const terminated = once(doomed, 'message').then(() => doomed.terminate());
    const checks = Array.from({ length: 8 }, async (_, i) => {
      const worker = startWorker(first + i);
      const [[results], [code]] = await Promise.all([
        once(worker, 'message'),
        once(worker, 'exit'),
      ]);
      assert.deepEqual([results, code], [Array(3).fill(2 * (first + i)), 0]);
    });
    await Promise.all([terminated, ...checks]);
  }
});

test('a 5 ms timer keeps firing during a long build and compute', async () => {
  let ticks = 0;
  // Work that blocked the loop would let no tick through, however slow the machine.
  async function ticking(start) {
    const timer = setInterval(() => ticks++, 5);
    ticks = 0;
    const result = await start().finally(() => clearInterval(timer));
    assert.ok(ticks >= 2, `${ticks} ticks`);
    return result;
  }
  const { context, builder, descriptor, x, y } = slowParts(600);
  // A constant's squarings are the build's work.
  let folded = builder.constant(descriptor, x);
  for (let i = 0; i < 600; i++) folded = builder.matmul(folded, folded);
  const graph = await ticking(() => builder.build({ y: builder.matmul(y, folded) }));
  assert.deepEqual((await ticking(() => context.compute(graph, { x }))).outputs.y, x);
});

test('a loop of tiny computes lets the event loop turn', async () => {
  const { context, graph } = doubling();
  for (let round = 0; round < 50; round++) {
    let turned = false;
    setImmediate(() => (turned = true));
    for (let i = 0; i < 1000 && !turned; i++)
      await context.compute(graph, { x: new Float32Array(2) });
    assert.ok(turned);
  }
});

test('many computes of one graph at once each get their own result', async () => {
  const length = 2 ** 17;
  const { context, graph } = doubling({ dataType: 'float32', shape: [length] });
  const x = new Float32Array(length);
  const work = Array.from({ length: 32 }, (_, i) => context.compute(graph, { x: x.fill(i) }));
  for (const [i, { outputs }] of (await Promise.all(work)).entries()) {
    assert.deepEqual(outputs.y, x.fill(2 * i));
  }
});

test("nothing needs libuv's pool", async () => {
  const pipe = temporaryPath('pipe');
  execFileSync('mkfifo', [pipe]);
  const result = await runProgram('pool.mjs', [pipe], { env: { UV_THREADPOOL_SIZE: '1' } });
  assert.deepEqual(result, { status: 0, output: 'done' });
});
