// Takes the folder of the models of test_onnxruntime.py.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ml, MLGraphBuilder } from 'webnn-openvino';
import { InferenceSession, Tensor } from 'webnn-openvino/onnxruntime';
import { reference } from './support.mjs';

const folder = process.argv[2];
const open = (name, options) => InferenceSession.create(`${folder}/${name}.onnx`, options);
const session = await open('ports');
const peer = await reference.InferenceSession.create(`${folder}/ports.onnx`, {
  logSeverityLevel: 3,
});

function feeds(rows, Class = Tensor) {
  const counting = Array.from({ length: 2 * rows }, (_, i) => i);
  const keep = counting.map((i) => i % 3 === 0);
  return {
    z: new Class('float32', counting, [rows, 2]),
    unneeded: new Class(new Float64Array(rows)),
    keep: new Class('bool', keep, [rows, 2]),
  };
}

const plain = (results) =>
  Object.entries(results).map(([name, { type, dims, data }]) => [name, type, dims, [...data]]);

test('names, metadata and results are those of onnxruntime-node', async () => {
  for (const key of ['inputNames', 'outputNames', 'inputMetadata', 'outputMetadata'])
    assert.deepEqual(session[key], peer[key]);
  for (const rows of [3, 1, 0, 40]) {
    const expected = plain(await peer.run(feeds(rows, reference.Tensor)));
    for (const Class of [Tensor, reference.Tensor]) {
      const results = await session.run({ ...feeds(rows, Class), other: 1 });
      assert.ok(results.kept instanceof Tensor);
      assert.deepEqual(plain(results), expected);
    }
  }
});

test('every data type passes through', async () => {
  const types = await open('types');
  const values = { float16: Uint16Array.of(0x3c00, 0xc100), int64: [-(2n ** 62n) - 1n, 1n] };
  const given = types.inputMetadata.map(({ type }) => new Tensor(type, values[type] ?? [1, 0]));
  const named = Object.fromEntries(types.inputNames.map((name, i) => [name, given[i]]));
  const results = Object.values(await types.run(named));
  const contents = ({ type, data }) => [type, data];
  assert.equal(new Set(given.map(({ type }) => type)).size, 9);
  assert.deepEqual(results.map(contents), given.map(contents));

  // Transformers.js feeds float16 as its bits.
  const bits = { type: 'float16', data: values.float16, dims: [2] };
  const { y_float16 } = await types.run({ ...named, x_float16: bits });
  assert.deepEqual(y_float16.data, named.x_float16.data);

  const packed = Uint8Array.of(0xf1, 0x07);
  const nibbles = { x: new Tensor('int4', packed, [3]), u: new Tensor('uint4', packed, [3]) };
  const { y, v } = await (await open('nibbles')).run(nibbles);
  assert.deepEqual([...y.data, ...v.data], [2, -2, 14, 2, 30, 14]);
});

test('a graph file loads by its path, its URL or its bytes', async () => {
  const path = `${folder}/ports.webnn`;
  const bytes = readFileSync(path);
  const padded = Uint8Array.from([0, 0, 0, ...bytes, 0]);
  const expected = plain(await session.run(feeds(2)));
  for (const given of [
    [path],
    [pathToFileURL(`${folder}/ports.onnx`)],
    [bytes],
    [Uint8Array.from(bytes).buffer, {}],
    [padded.slice(0, -1).buffer, 3],
    [padded.buffer, 3, bytes.length, {}],
  ])
    assert.deepEqual(
      plain(await (await InferenceSession.create(...given)).run(feeds(2))),
      expected,
    );
  await assert.rejects(InferenceSession.create(padded.buffer, 5, bytes.length), RangeError);
  await assert.rejects(InferenceSession.create(7), /a path or bytes; found 7/);
  await assert.rejects(InferenceSession.create(readFileSync(`${folder}/ports.onnx`)), {
    message: /is an ONNX model.*webnn convert/,
  });
  assert.throws(() => new InferenceSession(), /Illegal constructor/);
});

test("a graph file without a source has the graph's own ports", async () => {
  const bare = await InferenceSession.create(`${folder}/sourceless.webnn`);
  assert.deepEqual(bare.inputMetadata, [
    { name: 'z', isTensor: true, type: 'float32', shape: ['rows', 2] },
    { name: 'keep', isTensor: true, type: 'uint8', shape: ['rows', 2] },
  ]);
  const { kept } = await bare.run({ z: feeds(1).z, keep: new Tensor('uint8', [1, 0], [1, 2]) });
  assert.deepEqual([...kept.data], [0, 20]);
});

test('fetches choose outputs, and fill the tensors that they give', async () => {
  const names = async (...rest) => Object.keys(await session.run(feeds(1), ...rest));
  assert.deepEqual(await names(['dims', 'kept'], { tag: 'a' }), ['kept', 'dims']);
  assert.deepEqual(await names({ dropped: null }), ['dropped']);
  assert.deepEqual(await names({ logSeverityLevel: 3, terminate: false }), session.outputNames);
  for (const Class of [Tensor, reference.Tensor]) {
    const kept = new Class(new Float32Array(2), [1, 2]);
    assert.equal((await session.run(feeds(1), { kept })).kept.data, kept.data);
    assert.deepEqual([...kept.data], [0, 20]);
  }
});

test('a bad run names the cause, and leaves the session usable', async () => {
  const good = feeds(1);
  const disposed = feeds(1).z;
  disposed.dispose();
  const withZ = (z) => [{ ...good, z }];
  for (const [given, name, message] of [
    [[], 'TypeError', /feeds must be a plain object/],
    [[good.z], 'TypeError', /feeds must be a plain object/],
    [[new Map()], 'TypeError', /feeds must be a plain object/],
    [[{ ...good, unneeded: undefined }], 'TypeError', /"unneeded" is missing/],
    [withZ(new Float32Array(2)), 'TypeError', /"z" must be a Tensor; found .*Float32Array/],
    [withZ(new Tensor('int32', [1, 2], [1, 2])), 'TypeError', /"z" must be float32; found int32/],
    [withZ(good.z.reshape([2, 1])), 'TypeError', /"z" must have dims \[rows, 2\]; found \[2, 1\]/],
    [withZ(good.z.reshape([1, 2, 1])), 'TypeError', /"z" must have dims/],
    [withZ({ ...good.z, data: [1] }), 'TypeError', /"z": dims \[1,2\] need data of length 2/],
    [withZ(disposed), 'TypeError', /"z": .*disposed/],
    [withZ(feeds(3).z), 'TypeError', /rows/],
    [[good, []], 'TypeError', /must name an output/],
    [[good, ['lost']], 'RangeError', /no output 'lost'/],
    [[good, { lost: null }], 'TypeError', /"lost" is not a run option, nor an output/],
    [[good, { kept: null, dims: 1 }], 'TypeError', /"dims" must be null or a Tensor/],
    [[good, { kept: feeds(2).z }], 'TypeError', /"kept" must have dims \[1, 2\]/],
    [[good, 'kept'], 'TypeError', /options must be an object/],
    [[good, { terminate: true }], 'NotSupportedError', /terminate/],
    [[good, ['kept'], { activeLoraAdapters: [{}] }], 'NotSupportedError', /activeLoraAdapters/],
  ])
    await assert.rejects(session.run(...given), { name, message });
  assert.deepEqual([...(await session.run(good)).dims.data], [1n, 2n]);
});

test('what the conversion fixed is held to', async () => {
  const x = (...values) => new Tensor('float32', values);
  const sized = await open('sized');
  assert.deepEqual([...(await sized.run({ x: x(1, 2, 3) })).y.data], [3n]);
  await assert.rejects(sized.run({ x: x(1, 2) }), /"x" must have dims \[3\]; found \[2\]/);

  const branch = await open('branch');
  const run = (flag) => branch.run({ flag: new Tensor([flag]), x: x(1) });
  assert.deepEqual([...(await run(true)).y.data], [-1]);
  await assert.rejects(run(false), /"flag" differs from the value that .*--constant/);
});

test('freeDimensionOverrides fixes dimensions', async () => {
  const fixed = await open('ports', { freeDimensionOverrides: { rows: 3, absent: 1 } });
  assert.deepEqual(fixed.outputMetadata[0].shape, [3, 2]);
  assert.deepEqual(plain(await fixed.run(feeds(3))), plain(await session.run(feeds(3))));
  await assert.rejects(fixed.run(feeds(2)), /must have dims \[3, 2\]/);
});

test('session options are heeded, ignored as hints, or refused by name', async () => {
  const webnn = (options) => ({ executionProviders: [{ name: 'webnn', ...options }] });
  for (const options of [
    { executionProviders: ['cuda', { name: 'cpu', useArena: true }], intraOpNumThreads: 0 },
    { graphOptimizationLevel: 'all', enableProfiling: false, externalData: [], extra: {} },
    { preferredOutputLocation: { kept: 'cpu' }, intraOpNumThreads: 1 },
    webnn({ deviceType: 'cpu', numThreads: 1, precision: 'high' }),
  ])
    await (await open('ports', options)).run(feeds(1));
  for (const [options, name, message] of [
    [3, 'TypeError', /options must be an object/],
    [{ threads: 1 }, 'TypeError', /"threads" is not a session option/],
    [{ intraOpNumThreads: -1 }, 'TypeError', /intraOpNumThreads/],
    [{ intraOpNumThreads: 5000 }, 'TypeError', /threads/],
    [{ freeDimensionOverrides: { rows: 1.5 } }, 'TypeError', /"rows"\] must be a positive/],
    [{ executionProviders: 'cpu' }, 'TypeError', /must be an array/],
    [{ executionProviders: ['cuda'] }, 'NotSupportedError', /'cuda'/],
    [webnn({ deviceType: 'npu' }), 'NotSupportedError', /npu/i],
    [webnn({ context: {} }), 'TypeError', /MLContext/],
    [{ enableProfiling: true }, 'NotSupportedError', /enableProfiling/],
    [{ externalData: ['a'] }, 'NotSupportedError', /externalData/],
    [{ preferredOutputLocation: 'gpu-buffer' }, 'NotSupportedError', /gpu-buffer/],
  ])
    await assert.rejects(open('ports', options), { name, message });
  assert.throws(() => session.startProfiling(), { name: 'NotSupportedError' });
});

test('release waits for the runs in flight, and spares a context that was lent', async () => {
  const context = await ml.createContext();
  for (const options of [{}, { executionProviders: [{ name: 'webnn', context }] }]) {
    const brief = await open('ports', options);
    const runs = [50_000, 2, 70_000].map((rows) => brief.run(feeds(rows)));
    await Promise.all([brief.release(), brief.release()]);
    const rows = (await Promise.all(runs)).map(({ kept }) => kept.dims[0]);
    assert.deepEqual(rows, [50_000, 2, 70_000]);
    await assert.rejects(brief.run(feeds(1)), { name: 'InvalidStateError' });
  }
  assert.ok(new MLGraphBuilder(context));
});
