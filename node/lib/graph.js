'use strict';

const { arrayMaker } = require('./buffers.js');
const { native } = require('./native.js');
const { pathOf } = require('./realm.js');
const { States } = require('./state.js');
const idl = require('./webidl.js');

/** @import { TypedArray } from './buffers.js' */
/** @import { MLOperandDataType } from './operators.js' */
/** @typedef {Readonly<Record<string, { readonly dataType: MLOperandDataType, readonly shape: readonly number[] }>>} Descriptors */
/** @typedef {[MLOperandDataType, number[], string][]} Ports */
/**
 * @typedef {object} GraphState
 * @property {unknown} handle
 * @property {Descriptors} inputs
 * @property {Descriptors} outputs
 * @property {'memory' | 'disk' | null} cacheHit
 * @property {'native' | 'openvino'} engine
 * @property {{ name: string, makeArray: () => TypedArray }[]} results
 * @property {Map<string, number>} places Each output's index in `results`.
 * @property {Record<string, any>} blankResults Has each output's name, "__proto__" too, as its own.
 */

/** @type {States<GraphState>} */
const graphs = new States('MLGraph');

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

/** A compiled graph, which its context computes. */
class MLGraph {
  /** @param {[token: symbol, ...fields: any[]]} internal Only a builder makes graphs. */
  constructor(...internal) {
    idl.requireInternal(internal[0]);
    /** @type {{ handle: unknown, inputs: Ports, outputs: Ports, cacheHit: 'memory' | 'disk' | '', engine: GraphState['engine'] }} */
    const { handle, inputs, outputs, cacheHit, engine } = internal[1];
    graphs.set(this, {
      handle,
      inputs: describe(inputs),
      outputs: describe(outputs),
      cacheHit: cacheHit || null,
      engine,
      results: outputs.map(([dataType, shape, name]) => ({
        name,
        makeArray: arrayMaker(dataType, shape, 'compute', 'OperationError'),
      })),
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

module.exports = { MLGraph, graphs };
