'use strict';

const { inspect, types } = require('node:util');
const { ml } = require('../ml.js');
const { pathOf } = require('../realm.js');
const idl = require('../webidl.js');
const { openModel } = require('./model.js');
const { checkRunOptions, notSupported, readSessionOptions } = require('./options.js');
const { Signature } = require('./signature.js');

/** @import { MLContext } from '../context.js' */
/** @import { MLGraph } from '../graph.js' */
/** @import { RunOptions, SessionOptions } from './options.js' */
/** @import { Tensor, TensorLike } from './tensor.js' */
/** @typedef {Readonly<Record<string, TensorLike>>} Feeds */

const NO_PROFILING = 'profiling is not supported: `webnn bench --profile` times each operator';

/**
 * @param {unknown} model
 * @param {any[]} rest
 * @returns {[string | Uint8Array, unknown]} A path or bytes, and the options.
 */
function readCreateArguments(model, rest) {
  if (typeof model === 'string') return [model, rest[0]];
  if (model instanceof URL) return [pathOf(model), rest[0]];
  if (ArrayBuffer.isView(model)) return [idl.bytesOf(model), rest[0]];
  if (!types.isAnyArrayBuffer(model))
    throw new TypeError(`create: the model must be a path or bytes; found ${inspect(model)}`);
  if (typeof rest[0] !== 'number') return [new Uint8Array(model), rest[0]];
  const [offset, length = model.byteLength - offset, options] = rest;
  const areSizes = [offset, length].every((size) => Number.isInteger(size) && size >= 0);
  if (!areSizes || offset + length > model.byteLength) {
    const part = `${inspect(length)} bytes at offset ${offset}`;
    throw new RangeError(`create: a buffer of ${model.byteLength} bytes has no ${part}`);
  }
  return [new Uint8Array(model, offset, length), options];
}

/** onnxruntime-common's InferenceSession, over a graph file. */
class InferenceSession {
  /** @type {MLContext} */
  #context;
  /** @type {MLGraph} */
  #graph;
  /** @type {Signature} */
  #signature;
  /** @type {boolean} */
  #ownsContext;
  /** @type {Set<Promise<unknown>>} */
  #running = new Set();
  /** @type {Promise<void> | undefined} */
  #released;

  /** @param {[token: symbol, ...fields: any[]]} internal Only `create` makes sessions. */
  constructor(...internal) {
    idl.requireInternal(internal[0]);
    [, this.#context, this.#ownsContext, this.#graph, this.#signature] = internal;
  }

  /**
   * Loads a graph file or its bytes. Given `model.onnx`, loads the `model.webnn` that was made of it.
   * @overload
   * @param {string | URL | ArrayBufferLike | ArrayBufferView} model
   * @param {SessionOptions} [options]
   * @returns {Promise<InferenceSession>}
   */
  /**
   * @overload
   * @param {ArrayBufferLike} model
   * @param {number} byteOffset
   * @param {number} [byteLength]
   * @param {SessionOptions} [options]
   * @returns {Promise<InferenceSession>}
   */
  /**
   * @param {unknown} model
   * @param {unknown[]} rest
   */
  static async create(model, ...rest) {
    const [pathOrBytes, options] = readCreateArguments(model, rest);
    const { context: given, contextOptions, sizes } = readSessionOptions(options);
    const context = given ?? ml.createContextSync(contextOptions);
    try {
      const opened = await openModel(pathOrBytes, { context, sizes });
      const signature = new Signature(opened, sizes);
      return new InferenceSession(idl.INTERNAL, context, !given, opened.graph, signature);
    } catch (error) {
      if (!given) context.destroy();
      throw error;
    }
  }

  /** In the model's order, with those that no output needs. */
  get inputNames() {
    return this.#signature.inputNames;
  }

  get outputNames() {
    return this.#signature.outputNames;
  }

  get inputMetadata() {
    return this.#signature.inputMetadata;
  }

  get outputMetadata() {
    return this.#signature.outputMetadata;
  }

  /**
   * Reads the feeds now, and computes off the event loop. Several runs may be in flight.
   * @overload
   * @param {Feeds} feeds
   * @param {RunOptions} [options]
   * @returns {Promise<Record<string, Tensor>>}
   */
  /**
   * @overload
   * @param {Feeds} feeds
   * @param {readonly string[] | Readonly<Record<string, TensorLike | null>>} fetches
   * @param {RunOptions} [options]
   * @returns {Promise<Record<string, Tensor>>}
   */
  /**
   * @param {unknown} feeds
   * @param {unknown[]} rest
   */
  async run(feeds, ...rest) {
    if (this.#released)
      throw new DOMException('run: the session has been released', 'InvalidStateError');
    const signature = this.#signature;
    const hasFetches = rest[0] === undefined || signature.isFetches(rest[0]);
    const fetches = signature.toFetches(hasFetches ? rest[0] : undefined);
    checkRunOptions(rest[hasFetches ? 1 : 0]);
    const computing = this.#context.compute(this.#graph, signature.toInputs(feeds));
    this.#running.add(computing);
    try {
      return signature.toResults(await computing, fetches);
    } finally {
      this.#running.delete(computing);
    }
  }

  /** Frees the graph once the runs in flight have ended. */
  async release() {
    this.#released ??= Promise.allSettled(this.#running).then(() =>
      (this.#ownsContext ? this.#context : this.#graph).destroy(),
    );
    return this.#released;
  }

  /** @returns {void} */
  startProfiling() {
    throw notSupported(`startProfiling: ${NO_PROFILING}`);
  }

  /** @returns {void} */
  endProfiling() {
    throw notSupported(`endProfiling: ${NO_PROFILING}`);
  }
}

exports.InferenceSession = InferenceSession;
