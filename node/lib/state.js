'use strict';

const { arrayMaker, fill } = require('./buffers.js');
const { Internals } = require('./internals.js');
const { native, started } = require('./native.js');
const idl = require('./webidl.js');

/** @import { TypedArray } from './buffers.js' */
/** @import { GivenPorts } from './compute.js' */
/** @import { MLOperandDataType } from './operators.js' */

/** @type {Internals<unknown>} Their handles. */
const states = new Internals('MLState');

/**
 * What a graph remembers from call to call. All that is done to a state takes effect in the order of
 * the calls, so `copy`, `truncate` and `reset` wait for the computes before them.
 */
class MLState {
  /** @param {[token: symbol, ...fields: any[]]} internal Only a context makes states. */
  constructor(...internal) {
    idl.requireInternal(internal[0]);
    states.set(this, internal[1]);
  }

  /** Another state of the same graph, which goes on from here on its own. */
  copy() {
    return new MLState(idl.INTERNAL, native.copyState(states.of(this)));
  }

  /**
   * Keeps the first `length` rows of each pair, along the axis on which it grows.
   * @param {number} length
   */
  truncate(length) {
    native.truncateState(states.of(this), idl.toUint(length));
  }

  /** Makes it as it was when new, and frees what it held. */
  reset() {
    native.resetState(states.of(this));
  }

  /** Frees the state once work in flight is done with it. */
  destroy() {
    native.destroyState(states.of(this));
  }
}
idl.exposeInterface(MLState);

/** Like ComputeCall, for a call on a state, whose results get their shapes only at its turn. */
class StateCall {
  #state;
  #ports;
  /** @type {[string, TypedArray][]} */
  #results = [];
  /** @type {[string, readonly number[]][]} */
  #shapes = [];
  /** @type {unknown} */
  #started;
  /** @type {Map<string, TypedArray>} */
  #writtenInPlace = new Map();

  /**
   * @param {GivenPorts} ports
   * @param {unknown} state
   */
  constructor(ports, state) {
    this.#ports = ports;
    this.#state = states.of(state, 'compute: state');
  }

  /** @param {unknown} context Its handle. */
  run(context) {
    const { given } = this.#ports;
    given?.names.forEach((name, i) => this.#writtenInPlace.set(idl.toText(name), given.views[i]));
    native.computeSyncOnState(...this.#arguments(context), this.#makeResult);
    return this.#named();
  }

  /** @param {unknown} context Its handle. */
  start(context) {
    return started((done) => {
      this.#started = native.computeOnState(...this.#arguments(context), done);
    });
  }

  collect() {
    try {
      native.takeResults(this.#state, this.#started, this.#makeResult);
      return this.#named();
    } catch (error) {
      native.takeBack(this.#started);
      throw error;
    }
  }

  get shapes() {
    return Object.freeze(Object.fromEntries(this.#shapes));
  }

  /** @param {unknown} context */
  #arguments(context) {
    const { graph, names, views, shapes, given } = this.#ports;
    return [
      this.#state,
      context,
      graph.handle,
      names,
      views,
      shapes ?? [],
      given?.names ?? [],
      given?.views ?? [],
    ];
  }

  /** @type {(name: string, descriptor: [MLOperandDataType, number[]]) => unknown} */
  #makeResult = (name, [dataType, shape]) => {
    const result =
      this.#writtenInPlace.get(name) ?? arrayMaker(dataType, shape, 'compute', 'OperationError')();
    this.#results.push([name, result]);
    this.#shapes.push([name, Object.freeze([...shape])]);
    return idl.toView(result);
  };

  #named() {
    const outputs = Object.fromEntries(this.#results);
    const { given } = this.#ports;
    given?.names.forEach((name, i) => {
      const key = idl.toText(name);
      if (!this.#writtenInPlace.has(key))
        fill(outputs[key], given.views[i], 'compute: output', name);
      outputs[key] = given.buffers[i];
    });
    return outputs;
  }
}

exports.MLState = MLState;
exports.StateCall = StateCall;
