'use strict';

const { open } = require('node:fs/promises');

/** @import { Source } from './load.mjs' with { 'resolution-mode': 'import' } */

/**
 * Lets the loader read a file piece by piece, so that no copy of the whole is ever held.
 * @template T
 * @param {string | URL} path
 * @param {(source: Source) => Promise<T>} use
 */
async function withFile(path, use) {
  const file = await open(path);
  const rooms = [new Uint8Array(), new Uint8Array()];
  let turn = 0;
  /** @type {Source['read']} */
  async function read(offset, size) {
    turn = 1 - turn;
    if (rooms[turn].length < size) rooms[turn] = new Uint8Array(size);
    const bytes = rooms[turn].subarray(0, size);
    for (let filled = 0; filled < size;) {
      const { bytesRead } = await file.read(
        bytes,
        filled,
        Math.min(size - filled, 2 ** 30),
        offset + filled,
      );
      if (bytesRead === 0) return bytes.subarray(0, filled);
      filled += bytesRead;
    }
    return bytes;
  }
  try {
    return await use({ name: `"${path}"`, size: (await file.stat()).size, read });
  } finally {
    await file.close();
  }
}

module.exports = { withFile };
