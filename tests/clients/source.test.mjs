// Takes the folder of the models of test_onnxruntime.py.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';
import { InferenceSession, Tensor } from 'webnn-openvino/onnxruntime';

const folder = process.argv[2];

/** Creates a session from a copy of the converted model, once `change` has had its way with that. */
async function createAfter(change, name = 'model.onnx') {
  const copy = fs.mkdtempSync(`${tmpdir()}/source-`);
  const before = process.cwd();
  try {
    fs.cpSync(`${folder}/external`, copy, { recursive: true });
    process.chdir(copy);
    change();
    return await InferenceSession.create(name);
  } finally {
    process.chdir(before);
    fs.rmSync(copy, { recursive: true });
  }
}

/** Keeps the file's size and times. */
function flipBit(path, offset) {
  const { atime, mtime } = fs.statSync(path);
  const bytes = fs.readFileSync(path);
  bytes[typeof offset === 'string' ? bytes.indexOf(offset) : offset] ^= 1;
  fs.writeFileSync(path, bytes);
  fs.utimesSync(path, atime, mtime);
}

test('a copy under another name still matches', async () => {
  const session = await createAfter(() => {
    for (const suffix of ['onnx', 'webnn']) fs.renameSync(`model.${suffix}`, `a.b.${suffix}`);
  }, 'a.b.onnx');
  const { y } = await session.run({ i: new Tensor('int64', [7]) });
  assert.deepEqual([...y.data], [7.5]);
});

for (const [name, change, problem] of [
  ['is missing', () => fs.rmSync('model.webnn'), /no graph file "model.webnn"/],
  ['is empty', () => fs.truncateSync('model.webnn'), /truncated/],
  ['is cut short', () => fs.truncateSync('model.webnn', 100_000), /truncated/],
  ['has a damaged record', () => flipBit('model.webnn', 'externalData'), /damaged/],
  [
    'has no record',
    () => fs.copyFileSync(`${folder}/sourceless.webnn`, 'model.webnn'),
    /does not say what model/,
  ],
  [
    "is another model's",
    () => fs.copyFileSync(`${folder}/ports.webnn`, 'model.webnn'),
    /made from another model: "model.onnx" differs/,
  ],
  ['misses a bit of the first block', () => flipBit('model.onnx', 500_000), /"model.onnx" differs/],
  ['misses a bit of the last', () => flipBit('model.onnx', 1_100_000), /"model.onnx" differs/],
  ['misses a bit of external data', () => flipBit('weights/bias', 0), /"weights\/bias" differs/],
]) {
  test(`a graph file that ${name} gets the command`, async () => {
    await assert.rejects(createAfter(change), ({ message }) => {
      assert.match(message, problem);
      return message.endsWith(':\n  webnn convert model.onnx');
    });
  });
}

test('a missing file of the model is named, and the graph file alone needs none', async () => {
  for (const path of ['model.onnx', 'weights/bias']) {
    const remove = () => fs.rmSync(path);
    await assert.rejects(createAfter(remove), { code: 'ENOENT', path });
    await createAfter(remove, 'model.webnn');
  }
});
