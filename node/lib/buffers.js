// The arrays that results arrive in. They are V8's own, as Electron demands.
'use strict';

const { bytesOf } = require('./webidl.js');

/** @import { MLOperandDataType } from './operators.js' */
/** @typedef {Float32Array | Float16Array | Uint16Array | Int32Array | Uint32Array | BigInt64Array | BigUint64Array | Int8Array | Uint8Array} TypedArray */

/** @type {Record<MLOperandDataType, { new (length: number): TypedArray, BYTES_PER_ELEMENT: number }>} */
const ARRAY_TYPES = {
  float32: Float32Array,
  float16: Float16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int4: Uint8Array,
  uint4: Uint8Array,
};

/**
 * @param {MLOperandDataType} dataType
 * @param {readonly number[]} shape
 */
function byteLengthOf(dataType, shape) {
  const elements = shape.reduce((count, size) => count * size, 1);
  if (dataType.endsWith('int4')) return Math.ceil(elements / 2);
  return elements * ARRAY_TYPES[dataType].BYTES_PER_ELEMENT;
}

/**
 * @param {MLOperandDataType} dataType
 * @param {readonly number[]} shape
 * @param {string} method
 * @param {'OperationError' | 'UnknownError'} errorName For when memory runs out.
 * @returns {() => TypedArray}
 */
function arrayMaker(dataType, shape, method, errorName) {
  const ArrayType = ARRAY_TYPES[dataType];
  const bytes = byteLengthOf(dataType, shape);
  const length = bytes / ArrayType.BYTES_PER_ELEMENT;
  return () => {
    try {
      return new ArrayType(length);
    } catch {
      throw new DOMException(`${method}: out of memory: cannot allocate ${bytes} bytes`, errorName);
    }
  };
}

/**
 * Copies a result to the caller's buffer, which may have changed while the result was computed.
 * @param {ArrayBufferView} result
 * @param {ArrayBufferView} target
 * @param {string} subject
 * @param {string} [name]
 */
function fill(result, target, subject, name) {
  if (target.byteLength !== result.byteLength) {
    const named = name === undefined ? subject : `${subject} ${JSON.stringify(name)}`;
    throw new TypeError(`${named} was detached or resized before it was filled`);
  }
  if (target.constructor === result.constructor) /** @type {any} */ (target).set(result);
  else bytesOf(target).set(bytesOf(result));
}

exports.ARRAY_TYPES = ARRAY_TYPES;
exports.arrayMaker = arrayMaker;
exports.byteLengthOf = byteLengthOf;
exports.fill = fill;
