import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { InferenceSession, Tensor } from 'webnn-openvino/onnxruntime';
import { reference } from './support.mjs';

const fields = ({ type, data, dims, size, location }) => ({ type, data, dims, size, location });

test('import and require give the same classes', () => {
  const required = createRequire(import.meta.url)('webnn-openvino/onnxruntime');
  assert.deepEqual(required, { InferenceSession, Tensor });
});

test("a tensor is made as onnxruntime-common's is", () => {
  const classes = [
    Float16Array,
    Float32Array,
    Float64Array,
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
  ];
  classes.push(Int16Array, Uint16Array, Int32Array, Uint32Array, BigInt64Array, BigUint64Array);
  for (const given of [
    ...classes.map((Class) => [new Class(6), [2, 3]]),
    [[true, false]],
    [['a', 'b']],
    ['string', ['a'], []],
    ['bool', [true, false]],
    ['float32', [1, 2.5], [2, 1]],
    ['float32', [], [0, 3]],
    ['float16', Uint16Array.of(0, 0x3c00).subarray(1)],
    ['int64', [1, -2n]],
    ['uint8', Uint8ClampedArray.of(1)],
    ['uint8', Buffer.of(1)],
    ['int4', Uint8Array.of(0x21, 0xf), [3]],
  ])
    assert.deepEqual(fields(new Tensor(...given)), fields(new reference.Tensor(...given)));
});

test('an array of another realm is shared', () => {
  const data = runInNewContext('new Float32Array(2)');
  assert.equal(new Tensor(data).data, data);
});

test('bad arguments are named', () => {
  for (const [given, name, message] of [
    [[], 'TypeError', /does not tell its type/],
    [[[1, 2]], 'TypeError', /does not tell its type/],
    [['float', [1]], 'TypeError', /no tensor type "float"/],
    [['float32', new Int32Array(1)], 'TypeError', /Float32Array; found Int32Array/],
    [['uint4', [1]], 'TypeError', /Uint8Array; found Array/],
    [['float32', [1, 2], [3]], 'TypeError', /\[3\] need data of length 3; found 2/],
    [['float32', [1], [0.5, 2]], 'TypeError', /array of integers/],
    [['float32', [1], 1], 'TypeError', /array of integers/],
    [['float32', [1], [-1, -1]], 'RangeError', /negative/],
  ])
    assert.throws(() => new Tensor(...given), { name, message });
});

test('reshape shares the data, and dispose lets go of it', async () => {
  const tensor = new Tensor('int32', [1, 2]);
  const column = tensor.reshape([2, 1]);
  assert.equal(column.data, await tensor.getData());
  assert.deepEqual(column.dims, [2, 1]);
  tensor.dispose();
  assert.equal(tensor.location, 'none');
  assert.throws(() => tensor.data, /disposed/);
  assert.deepEqual([...column.data], [1, 2]);
});
