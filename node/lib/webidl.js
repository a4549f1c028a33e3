// WebIDL's conversions, in its order. A value that one cannot convert is passed on, so that the core
// words the error as it does for Python.
'use strict';

const { toUSVString, types } = require('node:util');

/** @import { MLOperandDataType } from './operators.js' */
/** @typedef {{ dataType: MLOperandDataType, shape: Iterable<number> }} MLOperandDescriptor */
/** @typedef {number | string} MLDimension A size, or the name of one that each call settles. */
/** @typedef {{ dataType: MLOperandDataType, shape: Iterable<MLDimension> }} MLInputOperandDescriptor */
/** @typedef {ArrayBufferLike | ArrayBufferView} BufferSource */

/** Lets the package, and nobody else, call the constructors of interfaces that have none. */
const INTERNAL = Symbol('internal');

/** @param {unknown} token */
function requireInternal(token) {
  if (token !== INTERNAL) throw new TypeError('Illegal constructor');
}

/**
 * WebIDL counts the arguments before it looks at any of them, or at the object's state.
 * @param {string} method
 * @param {number} needed
 * @param {number} found
 */
function requireArguments(method, needed, found) {
  if (found >= needed) return;
  throw new TypeError(
    `${method}: needs ${needed} argument${needed > 1 ? 's' : ''}; found ${found}`,
  );
}

/**
 * Gives a class the enumerable members and the tag of an interface.
 * @param {Function} type
 */
function exposeInterface(type) {
  for (const name of Object.getOwnPropertyNames(type.prototype)) {
    if (name !== 'constructor') Object.defineProperty(type.prototype, name, { enumerable: true });
  }
  Object.defineProperty(type.prototype, Symbol.toStringTag, {
    value: type.name,
    configurable: true,
  });
}

/**
 * @param {unknown} value
 * @returns {value is Record<PropertyKey, any>}
 */
function isObject(value) {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

/**
 * A value of the wrong kind, in a form that the addon can read without running the caller's code.
 * @param {unknown} value
 */
function misfit(value) {
  if (value === null) return { other: 'null' };
  if (Array.isArray(value)) return { other: 'a list' };
  return isObject(value) || typeof value === 'symbol'
    ? { other: `a value of type ${typeof value}` }
    : value;
}

/**
 * @param {unknown} value
 * @param {string} subject
 * @returns {Record<string, unknown>}
 */
function toDictionary(value, subject) {
  if (isObject(value)) return value;
  if (value === undefined || value === null) return {};
  throw new TypeError(`${subject} must be an object; found a ${typeof value}`);
}

/**
 * Of any realm. The first test spares plain objects a call into Node.
 * @param {object} value
 */
const isMap = (value) => Symbol.iterator in value && types.isMap(value);

/**
 * @template T
 * @param {unknown} value
 * @param {string} subject
 * @param {(item: unknown, name: string) => T} convert
 * @returns {[string[], T[]]} The names and the values.
 */
function toRecord(value, subject, convert) {
  if (!isObject(value) || isMap(value)) {
    throw new TypeError(`${subject} must be a plain object that maps names to values`);
  }
  const names = Object.keys(value);
  return [names, names.map((name) => convert(value[name], name))];
}

/**
 * @param {(item: any) => unknown} convert
 * @returns {(value: unknown) => unknown} The same, but an absent value stays absent.
 */
const optional = (convert) => (value) => (value === undefined ? value : convert(value));

/** @param {(item: any) => unknown} convert */
const sequenceOf = (convert) =>
  optional((value) =>
    isObject(value) && typeof value[Symbol.iterator] === 'function'
      ? Array.from(/** @type {Iterable<unknown>} */ (value), (item) => convert(item))
      : misfit(value),
  );

/** @param {any} value */
const toDouble = (value) => (typeof value === 'bigint' ? { other: 'a bigint' } : +value);

/**
 * The core checks the range, as [EnforceRange] asks.
 * @param {any} value
 */
function truncated(value) {
  const number = toDouble(value);
  return typeof number === 'number' ? Math.trunc(number) : number;
}

/**
 * What wraps to more than any dimension is an error either way, and clearer as it was given.
 * @param {any} value
 */
function wrapped(value) {
  const number = truncated(value);
  return typeof number === 'number' && (number | 0) >= 0 ? number | 0 : number;
}

/** @param {any} value */
function toNumber(value) {
  // Negating twice is ToNumeric, which unlike Number() keeps a bigint.
  const numeric = -(-value);
  return typeof numeric === 'bigint' && (numeric < -(2n ** 63n) || numeric >= 2n ** 64n)
    ? Number(numeric)
    : numeric;
}

/** @param {unknown} value */
const toText = (value) => toUSVString(`${value}`);

/** @type {WeakMap<object, { operand: number }>} */
const operandIds = new WeakMap();

/** @param {any} value */
const toOperand = (value) => operandIds.get(value) ?? misfit(value);

const toUints = sequenceOf(truncated);
const toEnum = optional(toText);

/** @param {unknown} value */
const toDimension = (value) => (typeof value === 'string' ? toText(value) : truncated(value));
const toDimensions = sequenceOf(toDimension);

/**
 * @param {unknown} value
 * @param {string} method
 * @param {(shape: unknown) => unknown} toShape
 * @returns {[unknown, unknown]} The data type and the shape.
 */
function toDescriptor(value, method, toShape = toUints) {
  const members = toDictionary(value, `${method}: the descriptor`);
  return [toEnum(members.dataType), toShape(members.shape)];
}

const typedArrayName = /** @type {(this: unknown) => string | undefined} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag)
    ?.get
);

/**
 * A buffer as a typed array.
 * @param {any} value
 */
function toView(value) {
  if (typedArrayName.call(value) !== undefined) return value;
  const isView = ArrayBuffer.isView(value);
  if (!isView && !types.isAnyArrayBuffer(value)) return { other: misfitName(value) };
  const buffer = isView ? value.buffer : value;
  // A detached buffer takes no views.
  if (buffer.byteLength === 0) return new Uint8Array();
  return isView ? bytesOf(value) : new Uint8Array(buffer);
}

/** @type {Record<string, string | undefined>} */
const OTHER_SIGN = {
  int32: 'Uint32Array',
  uint32: 'Int32Array',
  int64: 'BigUint64Array',
  uint64: 'BigInt64Array',
};

/**
 * Like `toView`. Browsers also copy a tensor's integers to and from arrays of the other sign.
 * @param {any} value
 * @param {MLOperandDataType} dataType
 */
function toTensorView(value, dataType) {
  const view = toView(value);
  const name = OTHER_SIGN[dataType];
  return name && typedArrayName.call(view) === name && view.length > 0 ? bytesOf(view) : view;
}

/** @param {ArrayBufferView} view */
const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** @param {unknown} value */
function misfitName(value) {
  if (value === undefined || value === null) return 'nothing';
  return Array.isArray(value) ? 'a plain array' : `a value of type ${typeof value}`;
}

module.exports = {
  INTERNAL,
  bytesOf,
  exposeInterface,
  isObject,
  misfit,
  operandIds,
  requireArguments,
  requireInternal,
  toBool: optional(Boolean),
  toDescriptor,
  toDictionary,
  toDimension: optional(toDimension),
  toDimensions,
  toDouble: optional(toDouble),
  toEnum,
  toEnums: sequenceOf(toText),
  toFloats: sequenceOf(toDouble),
  toInt: optional(truncated),
  toLabel: (/** @type {unknown} */ value) => (value === undefined ? '' : toText(value)),
  toNumber: optional(toNumber),
  toOperand,
  toOperands: sequenceOf(toOperand),
  toRecord,
  toTensorView,
  toText,
  toUint: optional(truncated),
  toUintOrUints: optional((value) =>
    isObject(value) && Symbol.iterator in value ? toUints(value) : truncated(value),
  ),
  toUints,
  toView,
  wrappingUint: optional(wrapped),
  wrappingUints: sequenceOf(wrapped),
};
