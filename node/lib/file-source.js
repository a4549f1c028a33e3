// Lets the loader read a file straight into the core's memory, so that no copy of it is ever held.
'use strict';

const { open } = require('node:fs/promises');
const { native, started } = require('./native.js');

/** @import { Source } from './load.mjs' with { 'resolution-mode': 'import' } */

/** What `builder.constant` takes from the loader in place of a buffer. */
class FileConstant {
  /**
   * @param {unknown} handle
   * @param {number} index
   */
  constructor(handle, index) {
    this.place = [handle, index];
  }
}

/**
 * @template T
 * @param {string | URL} path
 * @param {(source: Source) => Promise<T>} use
 */
async function withFile(path, use) {
  const file = await open(path);
  try {
    return await use({
      name: `"${path}"`,
      size: (await file.stat()).size,
      async read(offset, size) {
        const { buffer, bytesRead } = await file.read(new Uint8Array(size), 0, size, offset);
        return buffer.subarray(0, bytesRead);
      },
      async constants(spans) {
        /** @type {{ handle: unknown, checksums: number[] }} */
        const { handle, checksums } = await started((done) =>
          native.readConstants(file.fd, spans.flat(), done),
        );
        return checksums.map((checksum, i) => ({ data: new FileConstant(handle, i), checksum }));
      },
    });
  } finally {
    await file.close();
  }
}

exports.FileConstant = FileConstant;
exports.withFile = withFile;
