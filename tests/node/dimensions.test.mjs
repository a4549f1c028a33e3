import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { load, ml } from 'webnn-openvino';
import { doubling, float32, newBuilder, temporaryPath, tensorOf } from './support.mjs';

const context = ml.createContextSync();
const floats = (...values) => new Float32Array(values);
const refusal = (message) => ({ name: 'TypeError', message });

function joining() {
  const builder = newBuilder(context);
  const past = builder.input('past', float32('batch', 'past'));
  const joined = builder.concat([past, builder.input('x', float32('batch', 'seq'))], 1, {
    label: 'join',
  });
  const [batch, total] = joined.shape;
  return builder.buildSync({
    y: builder.reshape(joined, [batch, 1, total]),
    size: builder.shape(joined),
  });
}

const graph = joining();
const past = { data: floats(1, 2), shape: [2, 1] };

test('ports have names, and computeShapes sizes', () => {
  assert.deepEqual(graph.inputs.x.shape, ['batch', 'seq']);
  assert.deepEqual(graph.outputs.y.shape, ['batch', 1, 'past+seq']);
  const shapes = graph.computeShapes({ past: [2, 0], x: new Uint32Array([2, 37]) });
  assert.deepEqual(shapes, { y: [2, 1, 37], size: [2] });
  assert.deepEqual(doubling().graph.computeShapes({ x: [2] }), { y: [2] });
});

for (const method of ['compute', 'computeSync']) {
  const compute = async (...args) => context[method](...args);

  test(`${method} takes shapes, and gives them`, async () => {
    const x = { data: floats(3, 4, 5, 6).buffer, shape: [2, 2] };
    const { outputs, shapes } = await compute(graph, { past, x });
    assert.deepEqual(outputs, { y: floats(1, 3, 4, 2, 5, 6), size: new Uint32Array([2, 3]) });
    assert.deepEqual(shapes, { y: [2, 1, 3], size: [2] });
    const y = new Float32Array(6);
    assert.equal((await compute(graph, { past, x }, { y })).outputs.y, y);
    assert.deepEqual(y, outputs.y);
  });

  test(`${method} works at sizes from nothing to large`, async () => {
    for (const seq of [0, 1, 300_000]) {
      const x = new Float32Array(seq).fill(7);
      const { outputs } = await compute(graph, { x, past: { data: floats(), shape: [1, 0] } });
      assert.deepEqual(outputs.y, x);
    }
  });

  test(`${method} takes a shape for a fixed input too`, async () => {
    const fixed = doubling(float32(1, 2), context).graph;
    const { outputs, shapes } = await compute(fixed, { x: { data: floats(1, 2), shape: [1, 2] } });
    assert.deepEqual([outputs.y, shapes], [floats(2, 4), { y: [1, 2] }]);
    await assert.rejects(compute(fixed, { x: past }), refusal(/\[1, 2\]; found shape \[2, 1\]/));
  });

  test(`${method} says what is wrong with the sizes`, async () => {
    const refusals = [
      [{ past, x: { data: floats(1), shape: [1, 1] } }, /"batch" .* 2 in input "past" and 1 in/],
      [{ past, x: { data: floats(1), shape: [2, 1] } }, /float32\[2, 1\], 2 elements; found 1/],
      [{ past, x: floats(1, 2, 3) }, /3 elements, which no size of "seq" gives/],
      [{ past: floats(1, 2), x: floats(1, 2) }, /does not settle .* \{ data, shape \}/],
      [{ past, x: new Float64Array(2) }, /float32\[batch, seq\]; found float64/],
      [{ past, x: { data: [1, 2], shape: [2, 1] } }, /found a plain array/],
      [{ past, x: { data: floats(1, 2), shape: [2, -1] } }, /input "x": each size .* found -1/],
      [{ past, x: { data: floats(), shape: [2, 2 ** 30 - 1] } }, /"x" is .* the limit is/],
      [{ past }, /"x" is missing/],
    ];
    for (const [inputs, message] of refusals)
      await assert.rejects(compute(graph, inputs), refusal(message));
    const wrong = compute(graph, { past, x: floats(3, 4) }, { y: floats(0) });
    await assert.rejects(wrong, refusal(/output "y" must be float32\[2, 1, 2\]/));
  });
}

test('a length settles a name that repeats', () => {
  const square = doubling(float32('n', 2, 'n'), context).graph;
  assert.deepEqual(context.computeSync(square, { x: new Float32Array(18) }).shapes.y, [3, 2, 3]);
});

test('dispatch checks its tensors', async () => {
  const [first, x, y, wrong] = await Promise.all(
    [
      [1, 1],
      [1, 2],
      [1, 1, 3],
      [1, 1, 4],
    ].map((shape) => tensorOf(context, float32(...shape))),
  );
  const size = await tensorOf(context, { dataType: 'uint32', shape: [2] });
  context.writeTensor(x, floats(5, 6));
  assert.throws(
    () => context.dispatch(graph, { past: first, x }, { y: wrong, size }),
    refusal(/"y" must be float32\[1, 1, 3\]; found float32\[1, 1, 4\]/),
  );
  context.dispatch(graph, { past: first, x }, { y, size });
  assert.deepEqual(new Float32Array(await context.readTensor(y)), floats(0, 5, 6));
});

test('a file keeps the names', async () => {
  const path = temporaryPath('open.webnn');
  graph.save(path);
  for (const source of [path, readFileSync(path)]) {
    const builder = newBuilder(context);
    const loaded = await builder.build(await load(builder, source));
    assert.deepEqual([loaded.inputs, loaded.outputs], [graph.inputs, graph.outputs]);
    const { outputs } = context.computeSync(loaded, { past, x: floats(3, 4) });
    assert.deepEqual(outputs.y, floats(1, 3, 2, 4));
  }
});
