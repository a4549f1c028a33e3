import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ml } from 'webnn-openvino';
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

function blockFor(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

test('a small read settles after a large one that has ended unnoticed', async () => {
  const context = ml.createContextSync();
  const [large, small] = await Promise.all([2 ** 17, 1].map((n) => tensorOf(context, float32(n))));
  const settled = [];
  const reads = [large, small, large, small, small].map((tensor, i) => {
    blockFor(5);
    return context.readTensor(tensor).finally(() => settled.push(i));
  });
  await Promise.all(reads);
  assert.deepEqual(settled, [0, 1, 2, 3, 4]);
});

for (const length of [1, 2 ** 17]) {
  test(`reads of ${length} numbers fill one buffer in turn, blocking or not`, async () => {
    const context = ml.createContextSync();
    const tensor = await tensorOf(context, float32(length));
    const out = new Float32Array(length);
    function written(value) {
      context.writeTensor(tensor, new Float32Array(length).fill(value));
      return tensor;
    }
    const seen = [1, 2, 3].map((n) => context.readTensor(written(n), out).then(() => out[0]));
    blockFor(5);
    assert.deepEqual(await Promise.all(seen), [1, 2, 3]);
    const pending = [4, 5].map((value) => context.readTensor(written(value), out));
    context.readTensorSync(written(6), out);
    await Promise.all(pending);
    assert.deepEqual(out, new Float32Array(length).fill(6));
  });
}
