import assert from 'node:assert/strict';
import { test } from 'node:test';
import { doubling, float32, tensorOf } from './support.mjs';

for (const length of [1, 2 ** 18]) {
  test(`work on ${length} numbers takes effect in the order of the calls, across graphs`, async () => {
    const { context, graph, descriptor } = doubling(float32(length));
    const other = doubling(descriptor, context).graph;
    const [a, b] = await Promise.all([0, 1].map(() => tensorOf(context, descriptor)));
    const reads = [context.readTensor(a)];
    const data = new Float32Array(length);
    for (let i = 1; i <= 40; i++) {
      context.writeTensor(a, data.fill(i));
      context.dispatch(graph, { x: a }, { y: b });
      context.dispatch(other, { x: b }, { y: a });
      reads.push(i % 10 === 0 ? context.readTensorSync(a) : context.readTensor(a));
    }
    for (const [i, read] of (await Promise.all(reads)).entries()) {
      assert.deepEqual(new Float32Array(read), data.fill(4 * i));
    }
  });
}

test('a tensor serves only as it was created, and a refusal leaves the context usable', async () => {
  const { context, graph, descriptor } = doubling();
  const [x, y] = await Promise.all([0, 1].map(() => tensorOf(context, descriptor)));
  const plain = await context.createTensor(descriptor);
  assert.deepEqual([plain.readable, plain.writable, plain.constant], [false, false, false]);
  await assert.rejects(context.readTensor(plain), TypeError);
  assert.throws(() => context.writeTensor(plain, new Float32Array(2)), TypeError);
  for (const misfit of [
    y,
    await tensorOf(context, float32(1, 2)),
    await tensorOf(doubling().context, descriptor),
    await context.createConstantTensor(descriptor, new Float32Array(2)),
    new Float32Array(2),
  ]) {
    assert.throws(() => context.dispatch(graph, { x: misfit }, { y }), {
      name: 'TypeError',
      message: /"x"/,
    });
  }
  assert.throws(() => context.dispatch(graph, {}, { y }), TypeError);
  assert.throws(() => context.dispatch(graph, { x, extra: plain }, { y }), TypeError);
  context.writeTensor(x, Float32Array.of(1, 2));
  context.dispatch(graph, { x }, { y });
  assert.deepEqual(new Float32Array(await context.readTensor(y)), Float32Array.of(2, 4));
});
