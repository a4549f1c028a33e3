import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { detach, doubling, float32, newBuilder, slow, tensorOf } from './support.mjs';

const bytesOf = (source) =>
  new Uint8Array(source.buffer ?? source, source.byteOffset, source.byteLength);
const floatsOf = (source) => new Float32Array(bytesOf(source).slice().buffer);

/** Each kind of buffer that holds so many bytes. */
const kindsOfBuffer = (size) => [
  new ArrayBuffer(size),
  new SharedArrayBuffer(size),
  new Float32Array(new ArrayBuffer(size + 8), 4, size / 4),
  new Uint8Array(new ArrayBuffer(size + 8), 1, size),
  new Int8Array(new SharedArrayBuffer(size + 8), 3, size),
  new DataView(new ArrayBuffer(size + 8), 5, size),
  Buffer.alloc(size),
  runInNewContext(`new Float32Array(${size / 4})`),
];

for (const length of [2, 2 ** 18]) {
  test(`every kind of buffer carries ${length} numbers in and out`, async () => {
    const { context, graph, descriptor } = doubling(float32(length));
    const tensor = await tensorOf(context, descriptor);
    const values = Float32Array.from({ length }, (_, i) => i + 1);
    const doubled = values.map((value) => 2 * value);
    for (const [i, x] of kindsOfBuffer(4 * length).entries()) {
      const blank = () => kindsOfBuffer(4 * length)[i];
      bytesOf(x).set(bytesOf(values));
      context.writeTensor(tensor, x);
      for (const [compute, read] of [
        ['compute', 'readTensor'],
        ['computeSync', 'readTensorSync'],
      ]) {
        const [y, copy] = [blank(), blank()];
        assert.equal((await context[compute](graph, { x }, { y })).outputs.y, y);
        assert.deepEqual(floatsOf(y), doubled);
        assert.equal(await context[read](tensor, copy), undefined);
        assert.deepEqual(floatsOf(copy), values);
      }
    }
  });

  test(`one buffer of ${length} numbers is both input and output`, async () => {
    const { context } = doubling();
    const builder = newBuilder(context);
    const graph = builder.buildSync({ y: builder.reverse(builder.input('x', float32(length))) });
    for (const compute of ['compute', 'computeSync']) {
      const x = Float32Array.from({ length }, (_, i) => i);
      const reversed = x.slice().reverse();
      await context[compute](graph, { x }, { y: x });
      assert.deepEqual(x, reversed);
    }
  });
}

test('float16 is a Float16Array, or a Uint16Array of bits', () => {
  const { context, graph } = doubling({ dataType: 'float16', shape: [1] });
  const { buffer } = Uint16Array.of(0, 0x3c00);
  for (const x of [new Uint16Array(buffer, 2), new Float16Array(buffer, 2)]) {
    const { y } = context.computeSync(graph, { x }).outputs;
    assert.deepEqual(y, Float16Array.of(2));
  }
});

test('a buffer of another type or size, or a detached one, is refused', async () => {
  const { context, graph, descriptor } = doubling();
  const tensor = await tensorOf(context, descriptor);
  const detached = kindsOfBuffer(8).filter((_, i) => [0, 2, 5].includes(i));
  for (const source of detached) detach(source.buffer ?? source);
  for (const x of [
    ...detached,
    new Int32Array(2),
    new Float64Array(1),
    new Float32Array(1),
    null,
  ]) {
    assert.throws(() => context.computeSync(graph, { x }), TypeError);
    assert.throws(
      () => context.computeSync(graph, { x: new Float32Array(2) }, { y: x }),
      TypeError,
    );
    assert.throws(() => context.writeTensor(tensor, x), TypeError);
    assert.throws(() => newBuilder(context).constant(descriptor, x), TypeError);
    await assert.rejects(context.readTensor(tensor, x), TypeError);
  }
});

test('as in browsers, tensors take integers of the other sign, and room to spare', async () => {
  const { context } = doubling();
  const tensor = await tensorOf(context, { dataType: 'int32', shape: [1] });
  context.writeTensor(tensor, Uint32Array.of(2 ** 32 - 1));
  for (const read of ['readTensor', 'readTensorSync']) {
    const room = Int32Array.of(7, 7);
    await context[read](tensor, room);
    assert.deepEqual(room, Int32Array.of(-1, 7));
  }
  assert.throws(() => context.writeTensor(tensor, new Int32Array(2)), TypeError);
});

test('a getter that detaches an earlier argument causes a TypeError', () => {
  const { context, graph } = doubling();
  const x = new Float32Array(2);
  const outputs = {
    get y() {
      return detach(x.buffer);
    },
  };
  assert.throws(() => context.computeSync(graph, { x }, outputs), /empty or detached/);
});

const spoilers = { detached: detach };
if ('resize' in ArrayBuffer.prototype) spoilers.shrunk = (buffer) => buffer.resize(4);

for (const [how, spoil] of Object.entries(spoilers)) {
  test(`a buffer is ${how} while work is in flight`, async () => {
    const { context, graph, descriptor, x } = slow();
    const copyOfX = () => {
      const copy = new Float32Array(new ArrayBuffer(x.byteLength, { maxByteLength: x.byteLength }));
      copy.set(x);
      return copy;
    };
    const [source, target] = await Promise.all([0, 1].map(() => tensorOf(context, descriptor)));
    const [input, written, output, read] = [0, 1, 2, 3].map(copyOfX);
    const computed = context.compute(graph, { x: input });
    context.dispatch(graph, { x: source }, { y: target });
    context.writeTensor(source, written);
    const refusals = [
      context.compute(graph, { x }, { y: output }),
      context.readTensor(target, read),
    ];
    for (const array of [input, written, output, read]) spoil(array.fill(9).buffer);
    await Promise.all(refusals.map((refusal) => assert.rejects(refusal, /detached or resized/)));
    assert.deepEqual((await computed).outputs.y, x);
    assert.deepEqual(new Float32Array(await context.readTensor(source)), x);
  });
}

test('constants are copied at the call', async () => {
  const { context, descriptor } = doubling();
  const builder = newBuilder(context);
  const data = Float32Array.of(1, 2);
  const plain = builder.constant(descriptor, data);
  const shared = context.createConstantTensor(descriptor, data);
  data.fill(9);
  const graph = await builder.build({ y: builder.add(plain, builder.constant(await shared)) });
  assert.deepEqual(context.computeSync(graph, {}).outputs.y, Float32Array.of(2, 4));
});

test("results are V8's own buffers, which can be transferred, and are never reused", async () => {
  const { context, graph, descriptor, x } = slow(1);
  const tensor = await tensorOf(context, descriptor);
  context.writeTensor(tensor, x);
  const results = [];
  for (let i = 0; i < 32; i++) {
    results.push(
      context.computeSync(graph, { x }).outputs.y.buffer,
      (await context.compute(graph, { x })).outputs.y.buffer,
      context.readTensorSync(tensor),
      await context.readTensor(tensor),
    );
  }
  // Only V8's allocator counts here.
  assert.ok(process.memoryUsage().arrayBuffers >= results.length * x.byteLength);
  context.computeSync(graph, { x: x.map(() => 0) });
  for (const result of results) {
    assert.deepEqual(new Float32Array(detach(result)), x);
    assert.equal(result.byteLength, 0);
  }
});
