import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load, ml } from 'webnn-openvino';
import { float32, newBuilder, temporaryPath, tensorOf } from './support.mjs';

const context = ml.createContextSync();
const builder = newBuilder(context);
builder.input('types', float32(2));
const graph = builder.buildSync({ y: builder.neg(builder.input('ids', float32(2))) });
const tokens = { types: [0, 0, 0], ids: Float32Array.of(1, 2) };

test('compute ignores an input that no output needs, in a saved graph too', async () => {
  const path = temporaryPath('graph.webnn');
  graph.save(path);
  const second = newBuilder(context);
  for (const each of [graph, second.buildSync(await load(second, path))]) {
    assert.deepEqual(Object.keys(each.inputs), ['ids']);
    assert.deepEqual(context.computeSync(each, tokens).outputs.y, Float32Array.of(-1, -2));
    assert.deepEqual((await context.compute(each, tokens)).outputs.y, Float32Array.of(-1, -2));
    assert.throws(() => context.computeSync(each, { ...tokens, typos: tokens.ids }), {
      name: 'TypeError',
      message: /no input "typos"/,
    });
  }
});

test('loading leaves its name free', async () => {
  const path = temporaryPath('graph.webnn');
  graph.save(path);
  const [early, late] = [newBuilder(context), newBuilder(context)];
  early.input('types', float32(2));
  await load(early, path);
  const y = late.add((await load(late, path)).y, late.input('types', float32(2)));
  assert.deepEqual(Object.keys(late.buildSync({ y }).inputs), ['ids', 'types']);
});

test('dispatch refuses it, as the standard does', async () => {
  const [ids, types, y] = await Promise.all([0, 1, 2].map(() => tensorOf(context, float32(2))));
  assert.throws(() => context.dispatch(graph, { ids, types }, { y }), {
    name: 'TypeError',
    message: /no input "types", since no output needs it/,
  });
});
