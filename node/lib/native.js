'use strict';

const { isMainThread } = require('node:worker_threads');
const { getSystemErrorName } = require('node:util');

/** @returns {Record<string, any>} */
function loadAddon() {
  try {
    // @ts-expect-error TypeScript does not read addons.
    return require('../dist/webnn.node');
  } catch (cause) {
    throw new Error(
      `webnn-openvino cannot load its addon on ${process.platform}-${process.arch}: ${cause}. ` +
        'Install a tarball that was packed on this kind of machine, or run `make` in a checkout.',
      { cause },
    );
  }
}

/**
 * @param {string} name
 * @param {string} message
 * @param {number} errno
 * @returns {Error}
 */
function makeError(name, message, errno) {
  if (name === 'TypeError') return new TypeError(message);
  if (name !== 'FileError') return new DOMException(message, name);
  return Object.assign(new Error(message), {
    errno: -errno,
    code: getSystemErrorName(-errno || -5),
  });
}

const native = loadAddon();
native.connect(makeError);
// process.exit() runs static destructors without waiting for an addon's threads.
if (isMainThread) process.once('exit', () => native.prepareExit());

/**
 * Starts native work that calls `done`, or returns true if it is over already.
 * @param {(done: (error?: Error, result?: any) => void) => boolean | void} begin
 * @param {unknown} [kept] What the work writes to, which must outlive it.
 * @returns {Promise<any> | undefined} No promise if the work is over.
 */
function started(begin, kept) {
  /** @type {(error: Error | undefined, result: unknown) => void} */
  let settle;
  if (begin((error, result = kept) => settle(error, result))) return undefined;
  return new Promise((resolve, reject) => {
    settle = (error, result) => (error ? reject(error) : resolve(result));
  });
}

module.exports = { native, started };
