'use strict';

const { setImmediate } = require('node:timers');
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

/** @typedef {[name: string, message: string, errno: number]} Failure */

/**
 * @param {Failure} failure
 * @returns {Error}
 */
function makeError([name, message, errno]) {
  if (name === 'TypeError') return new TypeError(message);
  if (name !== 'FileError') return new DOMException(message, name);
  return Object.assign(new Error(message), {
    errno: -errno,
    code: getSystemErrorName(-errno || -5),
  });
}

// Test runners load this file once for each realm, and the addon only once. So its functions must be
// called on `native`, for errors of this realm, and the arrays that they return copied before a user
// sees them.
/** @type {Record<string, any>} */
const native = { ...loadAddon(), makeError };
// process.exit() runs static destructors without waiting for an addon's threads.
if (isMainThread && !process.listeners('exit').includes(native.prepareExit))
  process.once('exit', native.prepareExit);

let hasSettledThisTurn = false;

/**
 * Node delivers up to a thousand results without turning its loop, if each starts work that ends
 * in time. So all but a turn's first wait for its end, in their order.
 * @param {() => void} settle
 */
function inTurn(settle) {
  if (hasSettledThisTurn) return void setImmediate(settle);
  hasSettledThisTurn = true;
  setImmediate(() => (hasSettledThisTurn = false));
  settle();
}

/**
 * Starts native work that calls `done`, or returns true if it is over already.
 * @param {(done: (failure?: Failure, result?: any) => void) => boolean | void} begin
 * @param {unknown} [kept] What the work writes to, which must outlive it.
 * @returns {Promise<any> | undefined} No promise if the work is over.
 */
function started(begin, kept) {
  /** @type {(failure: Failure | undefined, result: unknown) => void} */
  let settle;
  if (begin((failure, result = kept) => settle(failure, result))) return undefined;
  return new Promise((resolve, reject) => {
    settle = (failure, result) =>
      inTurn(() => (failure ? reject(makeError(failure)) : resolve(result)));
  });
}

exports.makeError = makeError;
exports.native = native;
exports.started = started;
