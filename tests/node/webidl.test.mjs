import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as webnn from 'webnn-openvino';
import { INVALID_STATE, doubling, float32, newBuilder, tensorOf } from './support.mjs';

const { ml } = webnn;

test('[EnforceRange] truncates, converts, and refuses what is out of range', () => {
  const builder = newBuilder();
  const shape = new Set([2.9, '3', true, { valueOf: () => 4 }]);
  const x = builder.constant({ dataType: 'float32', shape }, new Float32Array(24));
  assert.deepEqual(x.shape, [2, 3, 1, 4]);
  // Where a dimension may be a name, a string is one.
  assert.deepEqual(builder.input('x', { dataType: 'float32', shape }).shape, [2, '3', 1, 4]);
  assert.deepEqual(builder.argMax(x, -0.9).shape, [3, 1, 4]);
  for (const bad of [-1, 2 ** 32, 2 ** 32 + 1, NaN, Infinity, 1n, 'one', {}, Symbol(), undefined]) {
    assert.throws(() => builder.input('y', float32(bad === 'one' ? '' : bad)), TypeError);
    assert.throws(() => builder.softmax(x, bad), TypeError);
  }
  for (const bad of [4, '4', null, { length: 1, 0: 4 }]) {
    assert.throws(() => builder.input('y', { dataType: 'float32', shape: bad }), TypeError);
  }
});

test('a double must be finite, and an enumeration one of its strings', () => {
  const builder = newBuilder();
  const x = builder.input('x', float32(1));
  for (const alpha of [NaN, Infinity, 1n])
    assert.throws(() => builder.elu(x, { alpha }), TypeError);
  assert.equal(builder.cast(x, { toString: () => 'int8' }).dataType, 'int8');
  for (const bad of ['Int8', null, 0]) assert.throws(() => builder.cast(x, bad), TypeError);
});

test('an MLNumber keeps all 64 bits of a bigint, and saturates beyond them', () => {
  const context = ml.createContextSync();
  const builder = newBuilder(context);
  const odd = 2n ** 62n + 1n;
  const graph = builder.buildSync({
    clamped: builder.clamp(builder.input('x', { dataType: 'int64', shape: [] }), { minValue: odd }),
    large: builder.identity(builder.constant('uint64', 2n ** 64n - 2n)),
    huge: builder.identity(builder.constant('int64', -(2n ** 80n))),
  });
  assert.deepEqual(context.computeSync(graph, { x: BigInt64Array.of(0n) }).outputs, {
    clamped: BigInt64Array.of(odd),
    large: BigUint64Array.of(2n ** 64n - 2n),
    huge: BigInt64Array.of(-(2n ** 63n)),
  });
});

test('dictionaries: unknown members are not read, known ones once and in order', () => {
  const builder = newBuilder(ml.createContextSync({ unknown: 1 }));
  const x = builder.input('x', { ...float32(2), dimensions: [7] });
  const read = [];
  builder.clamp(x, new Proxy({ unknown: 1 }, { get: (_, name) => void read.push(name) }));
  assert.deepEqual(read, ['label', 'maxValue', 'minValue']);
  assert.deepEqual(builder.relu(x, null).shape, [2]);
  assert.throws(() => builder.relu(x, 1), TypeError);
});

test('a getter that changes the options changes only what is read after it', () => {
  const builder = newBuilder();
  const x = builder.input('x', float32(2, 3));
  const axes = [0];
  const options = {
    axes,
    get keepDimensions() {
      axes.splice(0, 1, 1, 99);
      return true;
    },
  };
  assert.deepEqual(builder.reduceSum(x, options).shape, [1, 3]);
});

test('a getter may throw, build the graph, or destroy the context', () => {
  const context = ml.createContextSync();
  const calling = (action) => {
    const builder = newBuilder(context);
    const x = builder.input('x', float32(1));
    return () =>
      builder.elu(x, Object.defineProperty({}, 'alpha', { get: () => void action(builder, x) }));
  };
  assert.throws(
    calling(() => decodeURI('%')),
    URIError,
  );
  assert.throws(
    calling((builder, x) => builder.buildSync({ y: builder.relu(x) })),
    INVALID_STATE,
  );
  assert.throws(
    calling(() => context.destroy()),
    INVALID_STATE,
  );
});

test('methods that return promises reject, and never throw', async () => {
  const { context, graph } = doubling();
  const tensor = await tensorOf(context, float32(2));
  for (const call of [
    () => ml.createContext(1),
    () => ml.createContext({ powerPreference: 'most' }),
    () => ml.createContext.call({}),
    () => newBuilder(context).build(),
    () => newBuilder(context).build({}),
    () => newBuilder(context).build({ y: 1 }),
    () => webnn.MLGraphBuilder.prototype.build.call(null, {}),
    () => context.compute(),
    () => context.compute(graph, {}),
    () => context.compute(graph, { x: [1, 2] }),
    () => context.compute(doubling().graph, { x: new Float32Array(2) }),
    () => context.createTensor(),
    () => context.createConstantTensor(float32(2)),
    () => context.readTensor({}),
    () => context.readTensor(tensor, undefined),
    () => Reflect.get(webnn.MLContext.prototype, 'lost', {}),
    () => webnn.load(newBuilder(context), 1),
  ]) {
    await assert.rejects(call(), TypeError, `${call}`);
  }
});

test('too few arguments are a TypeError, even once the builder has built', () => {
  const builder = newBuilder();
  const x = builder.input('x', float32(1));
  builder.buildSync({ y: builder.relu(x) });
  assert.throws(() => builder.add(x), { name: 'TypeError', message: /add: needs 2 arguments/ });
  assert.throws(() => builder.add(x, x), INVALID_STATE);
});

test('only MLGraphBuilder can be constructed, and a look-alike is no instance', () => {
  for (const name of ['ML', 'MLContext', 'MLGraph', 'MLOperand', 'MLTensor']) {
    assert.throws(() => new webnn[name](), { name: 'TypeError', message: 'Illegal constructor' });
    assert.equal(webnn[name].prototype[Symbol.toStringTag], name);
  }
  assert.throws(() => newBuilder(Object.create(webnn.MLContext.prototype)), TypeError);
  const builder = newBuilder();
  const foreign = newBuilder().input('x', float32(1));
  for (const fake of [Object.create(webnn.MLOperand.prototype), { operand: 0 }, foreign]) {
    assert.throws(() => builder.relu(fake), TypeError);
  }
});
