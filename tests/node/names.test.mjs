import assert from 'node:assert/strict';
import { test } from 'node:test';
import { doubling, float32, newBuilder, tensorOf } from './support.mjs';

const NAMES = ['a', 'a\0', 'a\0b', '🙂', '__proto__', 'constructor', '1', '0'];
const byName = (make) => Object.fromEntries(NAMES.map((name, i) => [name, make(i, name)]));

test('any name serves an input and an output, on every path', async () => {
  const { context } = doubling();
  const builder = newBuilder(context);
  const graph = await builder.build(
    byName((_, name) => builder.neg(builder.input(name, float32(1)))),
  );
  assert.deepEqual(
    graph.inputs,
    byName(() => float32(1)),
  );
  const inputs = byName((i) => Float32Array.of(i + 1));
  const expected = byName((i) => Float32Array.of(-i - 1));
  for (const compute of ['compute', 'computeSync']) {
    assert.deepEqual((await context[compute](graph, inputs)).outputs, expected);
    const outputs = byName(() => new Float32Array(1));
    await context[compute](graph, inputs, outputs);
    assert.deepEqual(outputs, expected);
  }
  const tensors = await Promise.all([...NAMES, ...NAMES].map(() => tensorOf(context, float32(1))));
  const [sources, targets] = [byName(() => tensors.pop()), byName(() => tensors.pop())];
  for (const name of NAMES) context.writeTensor(sources[name], inputs[name]);
  context.dispatch(graph, sources, targets);
  assert.deepEqual(
    byName((_, name) => new Float32Array(context.readTensorSync(targets[name]))),
    expected,
  );
});

test('a lone surrogate in a name becomes U+FFFD', async () => {
  const { context } = doubling();
  const builder = newBuilder(context);
  const graph = builder.buildSync({ '\ud800': builder.neg(builder.input('\udc00', float32())) });
  for (const compute of ['compute', 'computeSync']) {
    const y = new Float32Array(1);
    const { outputs } = await context[compute](
      graph,
      { '\udc00': Float32Array.of(1) },
      { '\ud800': y },
    );
    assert.equal(outputs['\ufffd'], y);
    assert.equal(y[0], -1);
  }
});

test('one operand under two names has two storages', async () => {
  const { context } = doubling();
  const builder = newBuilder(context);
  const same = builder.identity(builder.input('x', float32(1)));
  const graph = builder.buildSync({ x: same, y: same });
  const x = Float32Array.of(3);
  for (const compute of ['compute', 'computeSync']) {
    const { outputs } = await context[compute](graph, { x });
    assert.deepEqual(outputs, { x, y: x });
    assert.equal(new Set([x.buffer, outputs.x.buffer, outputs.y.buffer]).size, 3);
    await assert.rejects(async () => context[compute](graph, { x }, { x, y: x }), /share memory/);
  }
});
