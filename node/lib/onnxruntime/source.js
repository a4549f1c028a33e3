// The record that `webnn convert` leaves of a graph file's ONNX model. docs/models.md describes it.
'use strict';

const { open, stat } = require('node:fs/promises');
const { dirname, join } = require('node:path');
const { loader } = require('../loader.js');

/** @import { Port } from './signature.js' */
/** @typedef {{ size: number, checksum: number }} Fingerprint */
/**
 * @typedef {object} SourceRecord
 * @property {Fingerprint} model
 * @property {(Fingerprint & { location: string })[]} externalData
 * @property {Port[]} inputs
 * @property {Port[]} outputs
 */

const BLOCK_BYTES = 1 << 20;

/**
 * @param {Record<string, string> | undefined} metadata
 * @param {string} name Of the graph file.
 * @returns {SourceRecord | undefined}
 */
function parseRecord(metadata, name) {
  if (metadata?.source === undefined) return undefined;
  if (`${loader().xxh32(Buffer.from(`${metadata.source}`))}` !== metadata.sourceChecksum)
    throw new TypeError(`load: ${name} is damaged: its source does not match its checksum`);
  return JSON.parse(metadata.source);
}

/**
 * Reads a block at a time, which leaves the event loop free and holds little memory.
 * @param {string} path
 * @param {number} size
 */
async function checksumOf(path, size) {
  const { xxh32 } = loader();
  const block = new Uint8Array(Math.min(size, BLOCK_BYTES));
  const checksums = Buffer.alloc(4 * Math.ceil(size / BLOCK_BYTES));
  const file = await open(path);
  try {
    for (let i = 0; i * BLOCK_BYTES < size; i++) {
      const { bytesRead } = await file.read(block, 0, block.length, i * BLOCK_BYTES);
      checksums.writeUInt32LE(xxh32(block.subarray(0, bytesRead)), 4 * i);
    }
  } finally {
    await file.close();
  }
  return xxh32(checksums);
}

/**
 * The first of the model's files that is not as the record has it, if there is one.
 * @param {SourceRecord} record
 * @param {string} modelPath
 */
async function findChangedFile({ model, externalData }, modelPath) {
  const files = [
    { ...model, path: modelPath },
    ...externalData.map((file) => ({ ...file, path: join(dirname(modelPath), file.location) })),
  ];
  for (const { path, size, checksum } of files) {
    if ((await stat(path)).size !== size || (await checksumOf(path, size)) !== checksum)
      return path;
  }
  return undefined;
}

exports.findChangedFile = findChangedFile;
exports.parseRecord = parseRecord;
