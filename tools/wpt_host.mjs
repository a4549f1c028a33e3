// Stands in for the page of one web-platform-tests file, and writes each result as a line of JSON.
// run_wpt.py starts it.
import { openSync, readFileSync, writeSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runInThisContext } from 'node:vm';
import 'webnn-openvino/global';

/** @type {{ checkout: string, url: string, title: string, scripts: string[], results: string }} */
const { checkout, url, title, scripts, results } = JSON.parse(process.argv[2]);
const resultFile = openSync(results, 'w');

/** @param {{ name?: string, status: number, message: string | null }} result */
const report = ({ name, status, message }) =>
  writeSync(resultFile, `${JSON.stringify({ name, status, message })}\n`);

/** @param {string} path */
const runScript = (path) => runInThisContext(readFileSync(path, 'utf8'), { filename: path });

const page = new EventTarget();
Object.assign(globalThis, {
  self: globalThis,
  window: globalThis,
  Window: class Window {},
  GLOBAL: { isWindow: () => true, isWorker: () => false, isShadowRealm: () => false },
  META_TITLE: title,
  location: new URL(url),
  crossOriginIsolated: true,
  addEventListener: page.addEventListener.bind(page),
  fetch: async (/** @type {string} */ path) =>
    new Response(await readFile(join(checkout, new URL(path, url).pathname))),
});

/** @param {any} error */
const raise = (error) =>
  page.dispatchEvent(Object.assign(new Event('error'), { error, message: `${error}` }));
process.on('uncaughtException', raise);
process.on('unhandledRejection', (reason) =>
  page.dispatchEvent(Object.assign(new Event('unhandledrejection'), { reason })),
);

runScript(join(checkout, 'resources/testharness.js'));
globalThis.add_completion_callback((tests, harness) => {
  tests.forEach(report);
  report(harness);
  process.exit();
});
// With nothing left to wait for, the tests that have not ended never will.
process.once('beforeExit', () => globalThis.timeout());
for (const script of scripts) {
  try {
    runScript(script);
  } catch (error) {
    raise(error);
  }
}
globalThis.done();
