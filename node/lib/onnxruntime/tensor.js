'use strict';

const { ARRAY_TYPES } = require('../buffers.js');

/**
 * @typedef {object} DataOf
 * @property {Float32Array} float32
 * @property {Float16Array | Uint16Array} float16
 * @property {Float64Array} float64
 * @property {Int8Array} int8
 * @property {Uint8Array} uint8
 * @property {Int16Array} int16
 * @property {Uint16Array} uint16
 * @property {Int32Array} int32
 * @property {Uint32Array} uint32
 * @property {BigInt64Array} int64
 * @property {BigUint64Array} uint64
 * @property {Int8Array | Uint8Array} int4
 * @property {Uint8Array} uint4
 * @property {Uint8Array} bool
 * @property {string[]} string
 */
/** @typedef {keyof DataOf} TensorType */
/** @typedef {readonly (number | bigint | boolean | string)[]} Elements */
/**
 * A tensor of this package, of onnxruntime-common, or a plain object.
 * @typedef {{ readonly type: string, readonly data: ArrayLike<unknown>, readonly dims: readonly number[] }} TensorLike
 */

/** @type {Map<unknown, any>} Of the types that share a class, the first is the one it implies. */
const CLASSES = new Map(
  Object.entries({
    float64: Float64Array,
    int16: Int16Array,
    uint16: Uint16Array,
    ...ARRAY_TYPES,
    bool: Uint8Array,
    string: Array,
  }),
);

/**
 * Names an array of any realm, and a Buffer as the Uint8Array that it is.
 * @param {any} data
 * @returns {string}
 */
function classOf(data) {
  if (Array.isArray(data)) return 'Array';
  return data?.[Symbol.toStringTag] ?? (data === null ? 'null' : typeof data);
}

/** @param {any} data */
function impliedType(data) {
  const name = classOf(data);
  if (name === 'Uint8ClampedArray') return 'uint8';
  if (name === 'Array') {
    if (typeof data[0] === 'string') return 'string';
    if (typeof data[0] === 'boolean') return 'bool';
  } else {
    for (const [type, Class] of CLASSES) if (Class.name === name) return type;
  }
  throw new TypeError(`Tensor: the data (${name}) does not tell its type, so pass that first`);
}

/**
 * @param {string} type
 * @param {any} data
 * @param {string} subject
 * @returns {any} The data itself where it is already the type's array.
 */
function toData(type, data, subject) {
  const Class = CLASSES.get(type);
  if (!Class) throw new TypeError(`${subject}: there is no tensor type ${JSON.stringify(type)}`);
  const name = classOf(data);
  if (name === Class.name) return data;
  if (name === (type === 'float16' ? 'Uint16Array' : type === 'int4' && 'Int8Array'))
    return new Class(data.buffer, data.byteOffset, data.length);
  if (name === 'Uint8ClampedArray' && type === 'uint8') return Class.from(data);
  const holdsBits = type.endsWith('int4') || (type === 'float16' && Class === Uint16Array);
  if (name === 'Array' && !holdsBits)
    return type.endsWith('int64') ? Class.from(data, BigInt) : Class.from(data);
  throw new TypeError(`${subject}: ${type} data must be of class ${Class.name}; found ${name}`);
}

/**
 * @param {unknown} dims
 * @param {string} type
 * @param {number} length
 * @param {string} subject
 */
function sizeOf(dims, type, length, subject) {
  if (!Array.isArray(dims) || !dims.every(Number.isSafeInteger))
    throw new TypeError(`${subject}: dims must be an array of integers; found ${String(dims)}`);
  if (dims.some((size) => size < 0))
    throw new RangeError(`${subject}: dims must not be negative; found [${dims}]`);
  /** @type {number} */
  const size = dims.reduce((count, each) => count * each, 1);
  const needed = type.endsWith('int4') ? Math.ceil(size / 2) : size;
  if (length !== needed)
    throw new TypeError(
      `${subject}: dims [${dims}] need data of length ${needed}; found ${length}`,
    );
  return size;
}

/**
 * @param {any} value
 * @returns {value is TensorLike}
 */
const isTensorLike = (value) => typeof value?.type === 'string' && Array.isArray(value.dims);

/**
 * A tensor's data, checked anew, since its `dims` can be assigned and its buffer detached.
 * @param {TensorLike} tensor
 * @param {string} subject
 */
function checkedData(tensor, subject) {
  let given;
  try {
    given = tensor.data;
  } catch (cause) {
    throw new TypeError(`${subject}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
  const data = toData(tensor.type, given, subject);
  sizeOf(tensor.dims, tensor.type, data.length, subject);
  return data;
}

/**
 * onnxruntime-common's Tensor, for data on the CPU.
 * @template {TensorType} [T=TensorType]
 */
class Tensor {
  /** @type {DataOf[T] | undefined} */
  #data;

  /**
   * Shares a typed array, and copies the elements of a plain one.
   * @param {[type: T, data: DataOf[T] | Uint8ClampedArray | Elements, dims?: readonly number[]]
   *   | [data: DataOf[T] | Uint8ClampedArray | readonly boolean[], dims?: readonly number[]]} given
   */
  constructor(...given) {
    /** @type {any[]} */
    const [type, elements, dims] =
      typeof given[0] === 'string' ? given : [impliedType(given[0]), ...given];
    const data = toData(type, elements, 'Tensor');
    this.#data = data;
    /** @type {T} */
    this.type = type;
    /** @type {readonly number[]} */
    this.dims = dims === undefined ? [data.length] : dims;
    this.size = sizeOf(this.dims, type, data.length, 'Tensor');
  }

  /** @returns {DataOf[T]} */
  get data() {
    if (this.#data === undefined) throw new TypeError('the tensor has been disposed of');
    return this.#data;
  }

  /** @returns {'cpu' | 'none'} */
  get location() {
    return this.#data === undefined ? 'none' : 'cpu';
  }

  /** @returns {Promise<DataOf[T]>} */
  async getData() {
    return this.data;
  }

  /**
   * A tensor that shares this one's data.
   * @param {readonly number[]} dims
   * @returns {Tensor<T>}
   */
  reshape(dims) {
    return new Tensor(this.type, this.data, dims);
  }

  /** Lets go of the data. */
  dispose() {
    this.#data = undefined;
  }
}

exports.Tensor = Tensor;
exports.checkedData = checkedData;
exports.isTensorLike = isTensorLike;
