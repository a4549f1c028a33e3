import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { load, ml } from 'webnn-openvino';
import * as portable from 'webnn-openvino/load';
import { xxh32 } from '../../node/lib/xxh32.mjs';
import { ROUNDS, float32, newBuilder, temporaryPath } from './support.mjs';

const context = ml.createContextSync();
const path = temporaryPath('graph.webnn');
const inputs = { x: Float32Array.of(1, -2, 3, -4) };

function saveExample() {
  const builder = newBuilder(context);
  const weights = builder.constant(float32(2, 2), Float32Array.of(1, 2, 3, 4));
  const c = builder.constant('float32', 0.5);
  const product = builder.gemm(builder.input('x', float32(2, 2)), weights, { c, label: 'dense' });
  const [top, bottom] = builder.split(
    builder.clamp(product, { minValue: -Infinity, maxValue: 0 }),
    2,
  );
  const graph = builder.buildSync({
    ['__proto__']: builder.concat([bottom, top], 0),
    '🙂': builder.clamp(builder.cast(top, 'int64'), { minValue: 2n ** 60n + 1n }),
  });
  graph.save(pathToFileURL(path));
  return context.computeSync(graph, inputs).outputs;
}
const expected = saveExample();
const file = readFileSync(path);
const headerEnd = 8 + Number(file.readBigUInt64LE());

async function outputsOf(source) {
  const builder = newBuilder(context);
  return context.computeSync(await builder.build(await load(builder, source)), inputs).outputs;
}

/** The file with other metadata, under a checksum that fits. */
function rewritten(change) {
  const header = JSON.parse(file.subarray(8, headerEnd));
  const metadata = header.__metadata__;
  change(metadata);
  metadata.checksum = `${xxh32(Buffer.from(metadata.graph))}`;
  const text = Buffer.from(JSON.stringify(header));
  const length = Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer);
  return Buffer.concat([length, text, file.subarray(headerEnd)]);
}

function seeded(state) {
  return (limit) => (state = (state * 48271) % (2 ** 31 - 1)) % limit;
}

test('a graph loads from a path, a URL and any bytes', async () => {
  const shared = new Uint8Array(new SharedArrayBuffer(file.length + 3), 3);
  shared.set(file);
  for (const source of [path, pathToFileURL(path), file, Uint8Array.from(file).buffer, shared]) {
    assert.deepEqual(await outputsOf(source), expected);
  }
  await assert.rejects(outputsOf(`${path}.absent`), { code: 'ENOENT' });
});

test('the loader calls only standard methods, and imports only its checksum', async () => {
  const builder = newBuilder(context);
  const called = new Set();
  const recorder = new Proxy(
    {},
    { get: (_, name) => called.add(name) && builder[name].bind(builder) },
  );
  await portable.load(recorder, file);
  assert.deepEqual([...called].sort(), [
    'cast',
    'clamp',
    'concat',
    'constant',
    'gemm',
    'input',
    'split',
  ]);
  const source = readFileSync(new URL('../../node/lib/load.mjs', import.meta.url), 'utf8');
  assert.deepEqual(source.match(/(?<=^import .* from ').+(?=')/gm), ['./xxh32.mjs']);
});

test('a file cut at any byte is called truncated', async () => {
  const truncated = { name: 'TypeError', message: /is truncated/ };
  for (let size = 0; size < file.length; size++) {
    await assert.rejects(outputsOf(file.subarray(0, size)), truncated);
  }
  const short = temporaryPath('short.webnn');
  writeFileSync(short, file.subarray(0, -1));
  await assert.rejects(outputsOf(short), truncated);
});

test('a damaged, a foreign and a newer file are each called so', async () => {
  const damaged = Buffer.from(file);
  damaged[file.length - 1] ^= 1;
  await assert.rejects(outputsOf(damaged), { name: 'TypeError', message: /is damaged.*checksum/ });
  await assert.rejects(outputsOf(Buffer.from('Some other file')), /not a WebNN graph file/);
  const newer = rewritten((metadata) => (metadata.version = '3'));
  await assert.rejects(outputsOf(newer), { name: 'NotSupportedError', message: /version 3/ });
});

test('mutated bytes are refused or change nothing', async () => {
  const random = seeded(1);
  for (let round = 0; round < 200 * ROUNDS; round++) {
    const bytes = Buffer.from(file);
    for (let count = 1 + random(3); count > 0; count--) bytes[random(bytes.length)] = random(256);
    await outputsOf(bytes).then(
      (outputs) => assert.deepEqual(outputs, expected),
      (error) => assert.match(`${error}`, /^(TypeError|NotSupportedError): load: /),
    );
  }
});

test('a mutated graph with a right checksum is a TypeError or a graph', async () => {
  const random = seeded(2);
  const junk = [null, -1, 0, 3, 2 ** 32, 0.5, '', 'build', 'constant', '__proto__', [], [[]], {}];
  junk.push({ operand: 0 }, { operand: 99 }, { bigint: 'x' }, undefined);
  const places = (value) =>
    value instanceof Object
      ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
      : [];
  let refused = 0;
  for (let round = 0; round < 100 * ROUNDS; round++) {
    const bytes = rewritten((metadata) => {
      const graph = JSON.parse(metadata.graph);
      const all = places(graph);
      const [parent, key] = all[random(all.length)];
      parent[key] = junk[random(junk.length)];
      metadata.graph = JSON.stringify(graph);
    });
    await load(newBuilder(context), bytes).catch((error) => {
      assert.match(`${error}`, /^TypeError: load: /);
      refused++;
    });
  }
  assert.ok(refused > 50 * ROUNDS);
});
