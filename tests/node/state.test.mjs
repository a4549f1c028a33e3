import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MLState, ml } from 'webnn-openvino';
import { INVALID_STATE, detach, doubling, float32, newBuilder } from './support.mjs';

/** `y` is a copy of both lanes of all the rows so far. */
function appending(engine = 'auto') {
  const context = ml.createContextSync({ engine });
  const builder = newBuilder(context);
  const past = builder.input('past', float32(2, 'past'));
  const present = builder.concat([past, builder.input('x', float32(2, 'seq'))], 1);
  const graph = builder.buildSync({ present, y: builder.identity(present) });
  const state = context.createState(graph, { past: 'present' });
  const inputs = (values) => ({ x: Float32Array.from(values) });
  const feed = (values, on = state) => [
    ...context.computeSync(graph, inputs(values), undefined, { state: on }).outputs.y,
  ];
  const start = (values, outputs) => context.compute(graph, inputs(values), outputs, { state });
  return { context, graph, state, feed, start };
}

for (const engine of ['native', 'openvino']) {
  test(`calls take effect in their order on ${engine}`, async () => {
    const { state, feed, start } = appending(engine);
    assert.ok(state instanceof MLState);
    const pending = [start([1, -1]), start([2, 3, -2, -3])];
    const twin = state.copy();
    assert.deepEqual(feed([4, -4]), [1, 2, 3, 4, -1, -2, -3, -4]);
    twin.truncate(1);
    assert.deepEqual(feed([9, -9], twin), [1, 9, -1, -9]);
    state.reset();
    assert.deepEqual(feed([5, -5]), [5, -5]);
    const [, { outputs, shapes }] = await Promise.all(pending);
    assert.deepEqual(outputs, { y: Float32Array.of(1, 2, 3, -1, -2, -3) });
    assert.deepEqual(shapes, { y: [2, 3] });
  });
}

test('a refused or failed call leaves the state as it was', async () => {
  const { context, graph, state, feed, start } = appending();
  feed([1, -1]);
  const x = new Float32Array(2);
  for (const [inputs, outputs, message] of [
    [{ x: new Float32Array(3) }, undefined, /input "x"/],
    [{ x: { data: x, shape: [2, 2] } }, undefined, /input "x"/],
    [{ x: new Int32Array(2) }, undefined, /input "x"/],
    [{}, undefined, /input "x"/],
    [{ x, past: x }, undefined, /input "past" comes from the state/],
    [{ x }, { y: x }, /output "y"/],
    [{ x }, { present: x }, /output "present" goes to the state/],
  ]) {
    const error = { name: 'TypeError', message };
    assert.throws(() => context.computeSync(graph, inputs, outputs, { state }), error);
    await assert.rejects(context.compute(graph, inputs, outputs, { state }), error);
  }
  const gone = new Float32Array(4);
  const failing = start([7, 7], { y: gone });
  detach(gone.buffer);
  await assert.rejects(failing, /detached/);
  assert.throws(() => state.truncate(2), /at most 1/);
  const y = new Float32Array(4);
  assert.equal((await start([2, -2], { y })).outputs.y, y);
  assert.deepEqual([...y], [1, 2, -1, -2]);
});

test('what is no state of the graph is named', () => {
  const { context, graph, state, feed } = appending();
  const other = doubling(float32(2), context).graph;
  const x = new Float32Array(2);
  assert.throws(() => context.computeSync(other, { x }, undefined, { state }), /another graph/);
  assert.throws(() => context.computeSync(graph, { x }, undefined, state), /\{ state \}/);
  assert.throws(() => feed([1, 1], {}), /state must be an MLState/);
  assert.throws(() => context.createState(graph, { past: 'z' }), /^TypeError: createState: .*"z"/);
  assert.throws(() => context.createState(graph, { past: 1 }), /"past" must name an output/);
  assert.throws(() => new MLState(), TypeError);
  state.destroy();
  assert.throws(() => feed([1, 1]), INVALID_STATE);
});

test('destroying the context rejects what waits', async () => {
  const { context, start } = appending();
  const pending = [start([1, 1]), start([2, 2])];
  context.destroy();
  await Promise.all(pending.map((each) => assert.rejects(each, INVALID_STATE)));
});
