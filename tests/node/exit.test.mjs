import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ROUNDS, runProgram } from './support.mjs';

const interrupt = { onOutput: (child) => child.kill('SIGINT') };

for (const [title, way, expected, options] of [
  [
    'pending work keeps the process alive until it settles',
    'pending',
    { status: 0, output: 'settled' },
  ],
  ['process.exit() with work pending', 'exit', { status: 7, output: '' }],
  ["process.exit() with a worker's work pending", 'worker', { status: 7, output: '' }],
  ['SIGINT with work pending', 'interrupt', { status: 'SIGINT', output: 'ready' }, interrupt],
]) {
  test(title, async () => {
    for (let round = 0; round < ROUNDS; round++) {
      const delay = (round * 7) % 40;
      assert.deepEqual(await runProgram('exit.mjs', [way, delay], options), expected);
    }
  });
}

test('an idle context and rejected calls let the process exit', async () => {
  const expected = { status: 0, output: 'TypeError,TypeError,TypeError' };
  assert.deepEqual(await runProgram('exit.mjs', ['idle']), expected);
});

test('an exit handler can still compute', async () => {
  assert.deepEqual(await runProgram('exit.mjs', ['handler']), { status: 0, output: '2,4' });
});
