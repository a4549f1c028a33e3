import assert from 'node:assert/strict';

export { default as reference } from '../../examples/clients/node_modules/onnxruntime-node/dist/index.js';

export function assertClose(actual, expected) {
  assert.deepEqual([actual.type, actual.dims], [expected.type, expected.dims]);
  const largest = Math.max(...expected.data.map(Math.abs));
  expected.data.forEach((value, i) =>
    assert.ok(Math.abs(actual.data[i] - value) <= 1e-5 * largest),
  );
}
