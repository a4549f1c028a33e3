'use strict';

const { fill } = require('./buffers.js');
const { graphs, layoutOf } = require('./graph.js');
const { native, started } = require('./native.js');
const idl = require('./webidl.js');

/** @import { Layout, MLNamedShapes } from './graph.js' */

/** @param {unknown} value */
const itself = (value) => value;

/**
 * @param {unknown} value
 * @returns {value is { data: unknown, shape: unknown }}
 */
const hasShape = (value) => !ArrayBuffer.isView(value) && idl.isObject(value) && 'data' in value;

/** What a caller gives to `compute` or `computeSync`. */
class GivenPorts {
  /** @type {unknown[] | undefined} Those of the inputs, with gaps. A graph of fixed sizes needs none. */
  shapes;
  /** @type {{ names: string[], buffers: any[], views: any[] } | undefined} The caller's outputs. */
  given;

  /**
   * @param {unknown} graph
   * @param {unknown} inputs
   * @param {unknown} outputs
   */
  constructor(graph, inputs, outputs) {
    this.graph = graphs.of(graph, 'compute: graph');
    if (!this.graph.layout) this.shapes = [];
    const [names, views] = idl.toRecord(inputs, 'compute: inputs', itself);
    for (let i = 0; i < views.length; i++) {
      const input = views[i];
      const isShaped = hasShape(input);
      views[i] = idl.toView(isShaped ? input.data : input);
      if (isShaped) (this.shapes ??= [])[i] = idl.toUints(input.shape);
    }
    this.names = names;
    this.views = views;
    if (outputs === undefined) return;
    const [outputNames, buffers] = idl.toRecord(outputs, 'compute: outputs', itself);
    this.given = { names: outputNames, buffers, views: buffers.map(idl.toView) };
  }
}

/** One call of `compute` or `computeSync`, and its results. */
class ComputeCall {
  #ports;
  #graph;
  #given;
  /** @type {Layout | undefined} */
  #layout;
  /** @type {any[]} In the graph's order. */
  #results = [];

  /** @param {GivenPorts} ports */
  constructor(ports) {
    this.#ports = ports;
    this.#graph = ports.graph;
    this.#given = ports.given;
    this.#layout = ports.graph.layout;
  }

  /**
   * Computes on this thread, straight into the caller's buffers.
   * @param {unknown} context Its handle.
   */
  run(context) {
    this.#given?.names.forEach((name, i) => {
      const place = this.#placeOf(name);
      if (place !== undefined) this.#results[place] = this.#given?.buffers[i];
    });
    this.#call(native.computeSync, context, undefined);
    return this.#named();
  }

  /**
   * Another thread may write only to arrays that nobody can detach, so `collect` copies them.
   * @param {unknown} context Its handle.
   */
  start(context) {
    return started((done) => this.#call(native.compute, context, done), this.#results);
  }

  /** The outputs of the work that `start` began. */
  collect() {
    const given = this.#given;
    given?.names.forEach((name, i) => {
      const place = /** @type {number} */ (this.#placeOf(name));
      fill(this.#results[place], given.views[i], 'compute: output', name);
      this.#results[place] = given.buffers[i];
    });
    return this.#named();
  }

  /** Those of the outputs, once the call has been made. */
  get shapes() {
    return /** @type {MLNamedShapes} */ (this.#layout?.shapes);
  }

  /** @param {string} name */
  #placeOf(name) {
    const { places } = this.#graph;
    return places.get(name) ?? places.get(idl.toText(name));
  }

  /**
   * @param {Function} compute
   * @param {unknown} context
   * @param {unknown} done
   */
  #call(compute, context, done) {
    const { handle, results } = this.#graph;
    const { names, views: inputViews, shapes } = this.#ports;
    this.#layout ??= layoutOf(
      results,
      native.outputShapes(context, handle, names, inputViews, shapes),
    );
    const views = this.#layout.arrayMakers.map((make, i) =>
      idl.toView((this.#results[i] ??= make())),
    );
    const given = this.#given;
    return compute.call(
      native,
      context,
      handle,
      names,
      inputViews,
      shapes,
      views,
      given?.names,
      given?.views,
      done,
    );
  }

  #named() {
    const { blankResults, results } = this.#graph;
    const outputs = { ...blankResults };
    for (let i = 0; i < results.length; i++) outputs[results[i].name] = this.#results[i];
    return outputs;
  }
}

exports.ComputeCall = ComputeCall;
exports.GivenPorts = GivenPorts;
