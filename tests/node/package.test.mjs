import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import * as imported from 'webnn-openvino';

const require = createRequire(import.meta.url);
const CLASSES = ['ML', 'MLContext', 'MLGraph', 'MLGraphBuilder', 'MLOperand', 'MLTensor'];

test('import and require give the same objects', () => {
  const required = require('webnn-openvino');
  assert.deepEqual(Object.keys(required), [...CLASSES, 'MLState', 'load', 'ml'].sort());
  for (const name of Object.keys(required)) assert.equal(imported[name], required[name]);
});

test('only webnn-openvino/global adds globals', async () => {
  assert.equal(globalThis.navigator?.ml, undefined);
  assert.equal(globalThis.MLGraphBuilder, undefined);
  await import('webnn-openvino/global');
  assert.equal(navigator.ml, imported.ml);
  assert.match(navigator.userAgent, /^Node\.js\/\d+/);
  for (const name of CLASSES) assert.equal(globalThis[name], imported[name]);
});
