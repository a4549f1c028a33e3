import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import {
  INVALID_STATE,
  ROUNDS,
  doubling,
  newBuilder,
  slow,
  slowParts,
  tensorOf,
} from './support.mjs';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Starts a compute and a dispatch, each of which should yield `x`. */
async function inFlight() {
  const parts = slow();
  const { context, graph, descriptor, x } = parts;
  const [source, target] = await Promise.all([0, 1].map(() => tensorOf(context, descriptor)));
  context.writeTensor(source, x);
  context.dispatch(graph, { x: source }, { y: target });
  const computed = context.compute(graph, { x }).then(({ outputs }) => outputs.y);
  const read = context.readTensor(target).then((buffer) => new Float32Array(buffer));
  return { ...parts, source, target, work: [computed, read] };
}

test('destroying a context rejects its work and resolves `lost`', async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const { context, graph, descriptor, x, work } = await inFlight();
    const earlier = Promise.allSettled(work);
    if (round % 2) await sleep(round % 5);
    const { builder, y } = slowParts(2, context);
    const pending = [
      builder.build({ y }),
      context.compute(graph, { x }),
      context.createTensor(descriptor),
    ];
    context.destroy();
    context.destroy();
    await Promise.all(pending.map((promise) => assert.rejects(promise, INVALID_STATE)));
    for (const { value, reason } of await earlier) {
      if (reason) assert.equal(reason.name, INVALID_STATE.name);
      else assert.deepEqual(value, x);
    }
    assert.match((await context.lost).message, /destroy/);
    assert.throws(() => newBuilder(context), INVALID_STATE);
    assert.throws(() => context.computeSync(graph, { x }), INVALID_STATE);
  }
});

test('work in flight outlives its destroyed graph and input', async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const { context, graph, source, x, work } = await inFlight();
    graph.destroy();
    source.destroy();
    assert.deepEqual(await Promise.all(work), [x, x]);
    await assert.rejects(context.compute(graph, { x }), INVALID_STATE);
    assert.throws(() => context.writeTensor(source, x), TypeError);
  }
});

test('destroying a tensor rejects its pending reads', async () => {
  const { context, descriptor } = doubling();
  const tensor = await tensorOf(context, descriptor);
  const quick = context.readTensor(tensor);
  tensor.destroy();
  await assert.rejects(quick, INVALID_STATE);
  const { target, work, x } = await inFlight();
  target.destroy();
  const [computed] = await Promise.all([work[0], assert.rejects(work[1], INVALID_STATE)]);
  assert.deepEqual(computed, x);
});

test('work in flight outlives a context, graph and tensors that were dropped', async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const { work, x } = await inFlight().then(({ work, x }) => ({ work, x }));
    collectGarbage();
    assert.deepEqual(await Promise.all(work), [x, x]);
  }
});
