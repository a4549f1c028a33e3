'use strict';

const { arrayMaker } = require('./buffers.js');
const { native } = require('./native.js');
const { pathOf } = require('./realm.js');
const { Internals } = require('./internals.js');
const idl = require('./webidl.js');

/** @import { TypedArray } from './buffers.js' */
/** @import { MLOperandDataType } from './operators.js' */
/** @import { MLDimension } from './webidl.js' */
/** @typedef {Readonly<Record<string, readonly number[]>>} MLNamedShapes */
/** @typedef {Readonly<Record<string, { readonly dataType: MLOperandDataType, readonly shape: readonly MLDimension[] }>>} Descriptors */
/** @typedef {[MLOperandDataType, MLDimension[], string][]} Ports */
/**
 * @typedef {object} GraphState
 * @property {unknown} handle
 * @property {Descriptors} inputs
 * @property {Descriptors} outputs
 * @property {'memory' | 'disk' | null} cacheHit
 * @property {'native' | 'openvino'} engine
 * @property {{ name: string, dataType: MLOperandDataType }[]} results
 * @property {Layout | undefined} layout Unless the graph has named dimensions.
 * @property {Map<string, number>} places Each output's index in `results`.
 * @property {Record<string, any>} blankResults Has each output's name, "__proto__" too, as its own.
 */

/**
 * @typedef {object} Layout The outputs at the sizes of a call.
 * @property {MLNamedShapes} shapes
 * @property {(() => TypedArray)[]} arrayMakers In the graph's order.
 */

/** @type {Internals<GraphState>} */
const graphs = new Internals('MLGraph');

/**
 * @param {Ports} ports
 * @returns {Descriptors}
 */
function describe(ports) {
  return Object.freeze(
    Object.fromEntries(
      ports.map(([dataType, shape, name]) => [
        name,
        Object.freeze({ dataType, shape: Object.freeze([...shape]) }),
      ]),
    ),
  );
}

/**
 * @param {GraphState['results']} results
 * @param {number[][]} shapes
 * @returns {Layout}
 */
function layoutOf(results, shapes) {
  return {
    shapes: Object.freeze(
      Object.fromEntries(results.map(({ name }, i) => [name, Object.freeze([...shapes[i]])])),
    ),
    arrayMakers: results.map(({ dataType }, i) =>
      arrayMaker(dataType, shapes[i], 'compute', 'OperationError'),
    ),
  };
}

/** A compiled graph, which its context computes. */
class MLGraph {
  /** @param {[token: symbol, ...fields: any[]]} internal Only a builder makes graphs. */
  constructor(...internal) {
    idl.requireInternal(internal[0]);
    /** @type {{ handle: unknown, inputs: Ports, outputs: Ports, cacheHit: 'memory' | 'disk' | '', engine: GraphState['engine'] }} */
    const { handle, inputs, outputs, cacheHit, engine } = internal[1];
    const results = outputs.map(([dataType, , name]) => ({ name, dataType }));
    const isOpen = inputs.some(([, shape]) => shape.some((size) => typeof size === 'string'));
    const shapes = outputs.map(([, shape]) => /** @type {number[]} */ (shape));
    graphs.set(this, {
      handle,
      inputs: describe(inputs),
      outputs: describe(outputs),
      cacheHit: cacheHit || null,
      engine,
      results,
      layout: isOpen ? undefined : layoutOf(results, shapes),
      places: new Map(outputs.map(([, , name], i) => [name, i])),
      blankResults: Object.fromEntries(outputs.map(([, , name]) => [name, null])),
    });
  }

  /** The inputs that the outputs need. */
  get inputs() {
    return graphs.of(this).inputs;
  }

  get outputs() {
    return graphs.of(this).outputs;
  }

  /** The cache that spared compiling this graph, if one did. */
  get cacheHit() {
    return graphs.of(this).cacheHit;
  }

  /** The engine that runs this graph. */
  get engine() {
    return graphs.of(this).engine;
  }

  /**
   * The outputs' shapes for inputs of these shapes. Throws the TypeError that a call would.
   * @param {Record<string, Iterable<number>>} inputShapes
   * @returns {Record<string, number[]>}
   */
  computeShapes(inputShapes) {
    const { handle, results } = graphs.of(this);
    const named = idl.toRecord(inputShapes, 'computeShapes: inputShapes', idl.toUints);
    const shapes = native.computeShapes(handle, ...named);
    return Object.fromEntries(results.map(({ name }, i) => [name, [...shapes[i]]]));
  }

  /**
   * Writes a graph file, all or nothing, before it returns.
   * @param {string | URL} path
   */
  save(path) {
    const file = path instanceof URL ? pathOf(path) : path;
    if (typeof file !== 'string') throw new TypeError('save: path must be a string or a file URL');
    native.saveGraph(graphs.of(this).handle, file);
  }

  /** Frees the graph once work in flight is done with it. */
  destroy() {
    native.destroyGraph(graphs.of(this).handle);
  }
}
idl.exposeInterface(MLGraph);

exports.MLGraph = MLGraph;
exports.graphs = graphs;
exports.layoutOf = layoutOf;
