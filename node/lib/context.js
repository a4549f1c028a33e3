'use strict';

const { fill } = require('./buffers.js');
const { ComputeCall, GivenPorts } = require('./compute.js');
const { graphs } = require('./graph.js');
const { native } = require('./native.js');
const { ReadQueue } = require('./read-queue.js');
const { Internals } = require('./internals.js');
const { MLState, StateCall } = require('./state.js');
const { MLTensor, tensors } = require('./tensor.js');
const idl = require('./webidl.js');

/** @import { TypedArray } from './buffers.js' */
/** @import { MLGraph, MLNamedShapes } from './graph.js' */
/** @import { MLOpSupportLimits } from './operators.js' */
/** @import { TensorFields } from './tensor.js' */
/** @import { BufferSource, MLOperandDescriptor } from './webidl.js' */
/** @typedef {Record<string, BufferSource>} NamedBuffers */
/** @typedef {{ data: BufferSource, shape: Iterable<number> }} MLShapedBuffer */
/** @typedef {Record<string, BufferSource | MLShapedBuffer>} NamedInputs A bare buffer will do where its length settles the shape. */
/** @typedef {MLOperandDescriptor & { readable?: boolean, writable?: boolean }} MLTensorDescriptor */
/** @typedef {{ state?: MLState }} MLComputeOptions The inputs and outputs that a state pairs are left out. */

class ContextState {
  isLost = false;
  reads = new ReadQueue();
  /** @type {(info: { message: string }) => void} */
  resolveLost = () => {};
  /** @type {Promise<{ message: string }>} */
  lost = new Promise((resolve) => (this.resolveLost = resolve));

  /**
   * @param {unknown} handle
   * @param {boolean} accelerated
   */
  constructor(handle, accelerated) {
    this.handle = handle;
    this.accelerated = accelerated;
  }

  /**
   * Work that has ended is still rejected if the context is destroyed before it is handed over.
   * @param {string} method
   */
  requireNotLost(method) {
    if (this.isLost)
      throw new DOMException(`${method}: ${native.lostMessage}`, 'InvalidStateError');
  }

  /**
   * @param {string} method
   * @param {TensorFields} fields
   */
  async handOver(method, fields) {
    const tensor = await new MLTensor(idl.INTERNAL, fields);
    this.requireNotLost(method);
    return tensor;
  }
}

/** @type {Internals<ContextState>} */
const contexts = new Internals('MLContext');

/**
 * @param {string} role
 * @returns {(named: unknown) => [string[], unknown[]]} Gives the names and the tensors' handles.
 */
function namedTensors(role) {
  /** @type {(tensor: unknown, name: string) => unknown} */
  const toHandle = (tensor, name) => tensors.of(tensor, role, name).handle;
  return (named) => idl.toRecord(named, role, toHandle);
}
const toInputTensors = namedTensors('dispatch: inputs');
const toOutputTensors = namedTensors('dispatch: outputs');

/**
 * Browsers read a tensor into the start of a buffer that is larger.
 * @param {unknown} buffer
 * @param {TensorFields & { byteLength: number }} tensor
 */
function toReadTarget(buffer, { dataType, byteLength }) {
  const view = idl.toTensorView(buffer, dataType);
  return view.byteLength > byteLength
    ? view.subarray(0, byteLength / view.BYTES_PER_ELEMENT)
    : view;
}

/**
 * @param {GivenPorts} ports
 * @param {unknown} options
 */
function callOf(ports, options) {
  if (options instanceof MLState) throw new TypeError('compute: give the state as { state }');
  const state =
    options === undefined ? options : idl.toDictionary(options, 'compute: options').state;
  return state === undefined ? new ComputeCall(ports) : new StateCall(ports, state);
}

/** Computes graphs and holds tensors. */
class MLContext {
  /** @param {[token: symbol, ...fields: any[]]} internal Only `ml` makes contexts. */
  constructor(...internal) {
    idl.requireInternal(internal[0]);
    contexts.set(this, new ContextState(internal[1], internal[2]));
  }

  get accelerated() {
    return contexts.of(this).accelerated;
  }

  /** Resolves when the context is destroyed. */
  get lost() {
    try {
      return contexts.of(this).lost;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Destroys the context with its graphs and tensors. Work that has not ended is rejected. */
  destroy() {
    const state = contexts.of(this);
    native.destroyContext(state.handle);
    state.isLost = true;
    state.resolveLost({ message: native.lostMessage });
  }

  /** @returns {MLOpSupportLimits} */
  opSupportLimits() {
    contexts.of(this);
    return JSON.parse(native.supportLimitsJson());
  }

  /**
   * Runs the graph on this thread. Results are new arrays, except those given in `outputs`.
   * @template {NamedInputs} Inputs
   * @param {MLGraph} graph
   * @param {Inputs} inputs
   * @param {NamedBuffers} [outputs]
   * @param {MLComputeOptions} [options]
   * @returns {{ inputs: Inputs, outputs: Record<string, TypedArray>, shapes: MLNamedShapes }}
   */
  computeSync(graph, inputs, outputs = undefined, options = undefined) {
    const { handle } = contexts.of(this);
    const call = callOf(new GivenPorts(graph, inputs, outputs), options);
    return { inputs, outputs: call.run(handle), shapes: call.shapes };
  }

  /**
   * Reads the inputs now, and runs the graph off the event loop.
   * @template {NamedInputs} Inputs
   * @param {MLGraph} graph
   * @param {Inputs} inputs
   * @param {NamedBuffers} [outputs]
   * @param {MLComputeOptions} [options]
   * @returns {Promise<{ inputs: Inputs, outputs: Record<string, TypedArray>, shapes: MLNamedShapes }>}
   */
  async compute(graph, inputs, outputs = undefined, options = undefined) {
    const state = contexts.of(this);
    const call = callOf(new GivenPorts(graph, inputs, outputs), options);
    await call.start(state.handle);
    state.requireNotLost('compute');
    return { inputs, outputs: call.collect(), shapes: call.shapes };
  }

  /**
   * Feeds each input that `pairs` names from that output of the call before. It starts as zeros,
   * with a size of 0 for a named dimension that no other input settles.
   * @param {MLGraph} graph
   * @param {Record<string, string>} pairs
   */
  createState(graph, pairs) {
    const { handle } = contexts.of(this);
    const graphHandle = graphs.of(graph, 'createState: graph').handle;
    const names = idl.toRecord(pairs, 'createState: pairs', (output, input) => {
      if (typeof output === 'string') return output;
      throw new TypeError(`createState: pairs: ${JSON.stringify(input)} must name an output`);
    });
    return new MLState(idl.INTERNAL, native.createState(handle, graphHandle, ...names));
  }

  /**
   * A tensor of zeros.
   * @param {MLTensorDescriptor} descriptor
   * @returns {Promise<MLTensor>}
   */
  async createTensor(descriptor) {
    const state = contexts.of(this);
    const [dataType, shape] = idl.toDescriptor(descriptor, 'createTensor');
    const readable = Boolean(descriptor?.readable);
    const writable = Boolean(descriptor?.writable);
    const handle = native.createTensor(state.handle, dataType, shape, readable, writable);
    const fields = { handle, dataType, shape, readable, writable, constant: false };
    return await state.handOver('createTensor', /** @type {TensorFields} */ (fields));
  }

  /**
   * A copy of the data that any number of graphs can share, through `builder.constant`.
   * @param {MLOperandDescriptor} descriptor
   * @param {BufferSource} inputData
   * @returns {Promise<MLTensor>}
   */
  async createConstantTensor(descriptor, inputData) {
    const state = contexts.of(this);
    const [dataType, shape] = idl.toDescriptor(descriptor, 'createConstantTensor');
    const handle = native.createConstantTensor(
      state.handle,
      dataType,
      shape,
      idl.toView(inputData),
    );
    const fields = { handle, dataType, shape, readable: false, writable: false, constant: true };
    return await state.handOver('createConstantTensor', /** @type {TensorFields} */ (fields));
  }

  /**
   * Copies the data now. Writes, dispatches and reads take effect in the order of their calls.
   * @param {MLTensor} tensor
   * @param {BufferSource} inputData
   */
  writeTensor(tensor, inputData) {
    const { handle, dataType } = tensors.of(tensor, 'writeTensor: tensor');
    native.writeTensor(contexts.of(this).handle, handle, idl.toTensorView(inputData, dataType));
  }

  /**
   * Queues a run of the graph. If it fails, the next read of its outputs is rejected.
   * @param {MLGraph} graph
   * @param {Record<string, MLTensor>} inputs
   * @param {Record<string, MLTensor>} outputs
   */
  dispatch(graph, inputs, outputs) {
    const context = contexts.of(this).handle;
    const { handle } = graphs.of(graph, 'dispatch: graph');
    const [inputNames, sources] = toInputTensors(inputs);
    const [outputNames, targets] = toOutputTensors(outputs);
    native.dispatch(context, handle, inputNames, sources, outputNames, targets);
  }

  /**
   * The tensor's contents after the calls before this one. Reads settle in the order of their calls.
   * @overload
   * @param {MLTensor} tensor
   * @returns {Promise<ArrayBuffer>}
   */
  /**
   * @overload
   * @param {MLTensor} tensor
   * @param {BufferSource} outputData
   * @returns {Promise<undefined>}
   */
  /**
   * @param {MLTensor} tensor
   * @param {unknown[]} rest
   * @returns {Promise<ArrayBufferLike | undefined>}
   */
  readTensor(tensor, ...rest) {
    // An async method would hand the promise over some microtasks after the buffer was filled.
    try {
      const context = contexts.of(this);
      const state = tensors.of(tensor, 'readTensor: tensor');
      const { handle, makeArray } = state;
      const target = rest.length > 0 ? toReadTarget(rest[0], state) : undefined;
      const array = makeArray();
      return context.reads.start(
        (done) => native.readTensor(context.handle, handle, idl.toView(array), target, done),
        () => {
          native.requireTensor(handle);
          if (target === undefined) return array.buffer;
          fill(array, target, 'readTensor: the buffer');
          return undefined;
        },
      );
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /**
   * Like `readTensor`, but blocks.
   * @overload
   * @param {MLTensor} tensor
   * @returns {ArrayBuffer}
   */
  /**
   * @overload
   * @param {MLTensor} tensor
   * @param {BufferSource} outputData
   * @returns {undefined}
   */
  /**
   * @param {MLTensor} tensor
   * @param {unknown[]} rest
   * @returns {ArrayBufferLike | undefined}
   */
  readTensorSync(tensor, ...rest) {
    const state = tensors.of(tensor, 'readTensor: tensor');
    const { handle, makeArray } = state;
    const array = rest.length > 0 ? undefined : makeArray();
    const view = toReadTarget(array ?? rest[0], state);
    const context = contexts.of(this);
    context.reads.drain();
    native.readTensorSync(context.handle, handle, view);
    return array?.buffer;
  }
}
idl.exposeInterface(MLContext);

exports.MLContext = MLContext;
exports.contexts = contexts;
