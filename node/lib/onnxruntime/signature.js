// A model's inputs and outputs as ONNX declares them, and the feeds and fetches that fit them.
'use strict';

const { inspect } = require('node:util');
const { bytesOf, isObject } = require('../webidl.js');
const { Tensor, checkedData, isTensorLike } = require('./tensor.js');

/** @import { Descriptors } from '../graph.js' */
/** @import { Model } from './model.js' */
/** @import { TensorLike, TensorType } from './tensor.js' */
/**
 * @typedef {object} Port
 * @property {string} name
 * @property {TensorType} type
 * @property {readonly (number | string)[]} shape
 * @property {string} [value] In base64, of an input that was made a constant.
 */
/** @typedef {Readonly<{ name: string, isTensor: true, type: TensorType, shape: readonly (number | string)[] }>} ValueMetadata */
/** @typedef {Map<string, TensorLike | null>} Fetches Each output, and the tensor that it fills. */

/**
 * @param {Descriptors} descriptors
 * @returns {Port[]}
 */
function portsOf(descriptors) {
  return Object.entries(descriptors).map(([name, { dataType, shape }]) => ({
    name,
    type: dataType,
    shape,
  }));
}

/**
 * @param {Port[]} ports
 * @param {Map<string, number>} sizes
 * @returns {readonly ValueMetadata[]}
 */
function describe(ports, sizes) {
  return Object.freeze(
    ports.map(({ name, type, shape }) => {
      const fixed = shape.map((size) => (typeof size === 'string' && sizes.get(size)) || size);
      return Object.freeze({ name, isTensor: true, type, shape: Object.freeze(fixed) });
    }),
  );
}

/**
 * The tensor's data, if the tensor has the port's type, rank and fixed sizes.
 * @param {unknown} tensor
 * @param {Port} port
 * @param {string} subject
 */
function fittingData(tensor, { type, shape }, subject) {
  if (!isTensorLike(tensor))
    throw new TypeError(`${subject} must be a Tensor; found ${inspect(tensor, { depth: -1 })}`);
  if (tensor.type !== type) throw new TypeError(`${subject} must be ${type}; found ${tensor.type}`);
  const { dims } = tensor;
  const fits = shape.every((size, axis) => typeof size === 'string' || size === dims[axis]);
  if (!fits || dims.length !== shape.length) {
    const expected = shape.map((size) => (size === '' ? '?' : size)).join(', ');
    throw new TypeError(`${subject} must have dims [${expected}]; found [${dims.join(', ')}]`);
  }
  return checkedData(tensor, subject);
}

class Signature {
  /** @type {{ port: ValueMetadata, subject: string, isNeeded: boolean, value?: Buffer }[]} */
  #inputs;
  /** @type {Map<string, TensorType>} */
  #outputTypes;

  /**
   * @param {Model} model
   * @param {Map<string, number>} sizes Of the dimensions that the session fixes.
   */
  constructor({ graph, record }, sizes) {
    const inputs = record?.inputs ?? portsOf(graph.inputs);
    this.inputMetadata = describe(inputs, sizes);
    this.outputMetadata = describe(record?.outputs ?? portsOf(graph.outputs), sizes);
    this.inputNames = Object.freeze(this.inputMetadata.map(({ name }) => name));
    this.outputNames = Object.freeze(this.outputMetadata.map(({ name }) => name));
    this.#inputs = inputs.map(({ name, value }, i) => ({
      port: this.inputMetadata[i],
      subject: `run: input ${JSON.stringify(name)}`,
      isNeeded: Object.hasOwn(graph.inputs, name),
      value: value === undefined ? undefined : Buffer.from(value, 'base64'),
    }));
    this.#outputTypes = new Map(this.outputMetadata.map(({ name, type }) => [name, type]));
  }

  /**
   * What `compute` takes. The other inputs are checked too, since the graph may rest on their sizes.
   * @param {unknown} feeds
   */
  toInputs(feeds) {
    if (!isObject(feeds) || Symbol.iterator in feeds || isTensorLike(feeds))
      throw new TypeError('run: feeds must be a plain object that maps input names to tensors');
    /** @type {Record<string, { data: ArrayBufferView, shape: readonly number[] }>} */
    const inputs = Object.create(null);
    for (const { port, subject, isNeeded, value } of this.#inputs) {
      const tensor = feeds[port.name];
      if (tensor === undefined) throw new TypeError(`${subject} is missing from the feeds`);
      const data = fittingData(tensor, port, subject);
      if (value && !value.equals(bytesOf(data))) {
        throw new TypeError(
          `${subject} differs from the value that \`webnn convert --constant\` gave it`,
        );
      }
      if (isNeeded) inputs[port.name] = { data, shape: tensor.dims };
    }
    return inputs;
  }

  /**
   * Tells fetches from the options that may stand in their place.
   * @param {unknown} value
   */
  isFetches(value) {
    if (Array.isArray(value)) return true;
    /** @param {[string, unknown]} entry */
    const isFetch = ([name, target]) =>
      this.#outputTypes.has(name) && (target === null || isTensorLike(target));
    return isObject(value) && Object.entries(value).some(isFetch);
  }

  /**
   * @param {any} fetches Names, or an object with null or a tensor for each.
   * @returns {Fetches}
   */
  toFetches(fetches = this.outputNames) {
    /** @type {Fetches} */
    const targets = new Map(
      Array.isArray(fetches) ? fetches.map((name) => [name, null]) : Object.entries(fetches),
    );
    if (targets.size === 0) throw new TypeError('run: fetches must name an output');
    for (const [name, target] of targets) {
      if (!this.#outputTypes.has(name)) {
        const known = inspect(this.outputNames);
        throw new RangeError(`run: there is no output ${inspect(name)}; the outputs are ${known}`);
      }
      if (target !== null && !isTensorLike(target))
        throw new TypeError(`run: the fetch of ${JSON.stringify(name)} must be null or a Tensor`);
    }
    return new Map(
      this.outputNames
        .filter((name) => targets.has(name))
        .map((name) => [name, targets.get(name) ?? null]),
    );
  }

  /**
   * @param {{ outputs: Record<string, any>, shapes: Record<string, readonly number[]> }} computed
   * @param {Fetches} fetches
   * @returns {Record<string, Tensor>}
   */
  toResults({ outputs, shapes }, fetches) {
    return Object.fromEntries(
      Array.from(fetches, ([name, target]) => {
        const type = /** @type {TensorType} */ (this.#outputTypes.get(name));
        const shape = [...shapes[name]];
        if (target === null) return [name, new Tensor(type, outputs[name], shape)];
        const subject = `run: output ${JSON.stringify(name)}`;
        const data = fittingData(target, { name, type, shape }, subject);
        data.set(outputs[name]);
        return [name, target instanceof Tensor ? target : new Tensor(type, data, shape)];
      }),
    );
  }
}

exports.Signature = Signature;
