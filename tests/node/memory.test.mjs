import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runProgram } from './support.mjs';

// Each limit is far below what a leak would add: 300 MB of results, or 2,400 MB and more of weights.
for (const [title, job, mostMegabytes] of [
  ['100,000 calls of computeSync', ['computing', 'computeSync'], 64],
  ['100,000 calls of compute', ['computing', 'compute'], 64],
  ['200 dropped graphs of 16 MB from buildSync', ['building', 'buildSync'], 256],
  ['200 dropped graphs of 16 MB from build', ['building', 'build'], 256],
  ['a producer that outruns the queue', ['producing'], 320],
]) {
  test(`memory stays level through ${title}`, async (t) => {
    const { status, output } = await runProgram('memory.mjs', job);
    t.diagnostic(`grew by ${output} MB`);
    assert.equal(status, 0);
    assert.ok(parseInt(output) <= mostMegabytes, `grew by ${output} MB`);
  });
}
