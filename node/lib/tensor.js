'use strict';

const { arrayMaker, byteLengthOf } = require('./buffers.js');
const { native } = require('./native.js');
const { Internals } = require('./internals.js');
const idl = require('./webidl.js');

/** @import { TypedArray } from './buffers.js' */
/** @import { MLOperandDataType } from './operators.js' */
/** @typedef {{ handle: unknown, dataType: MLOperandDataType, shape: readonly number[], readable: boolean, writable: boolean, constant: boolean }} TensorFields */

/** @type {Internals<TensorFields & { byteLength: number, makeArray: () => TypedArray }>} */
const tensors = new Internals('MLTensor');

/** Memory in a context, which dispatches read and write. */
class MLTensor {
  /** @param {[token: symbol, ...fields: any[]]} internal Only a context makes tensors. */
  constructor(...internal) {
    idl.requireInternal(internal[0]);
    /** @type {TensorFields} */
    const fields = internal[1];
    const { dataType, shape } = fields;
    Object.freeze(shape);
    tensors.set(this, {
      ...fields,
      byteLength: byteLengthOf(dataType, shape),
      makeArray: arrayMaker(dataType, shape, 'readTensor', 'UnknownError'),
    });
  }

  get dataType() {
    return tensors.of(this).dataType;
  }

  get shape() {
    return tensors.of(this).shape;
  }

  get readable() {
    return tensors.of(this).readable;
  }

  get writable() {
    return tensors.of(this).writable;
  }

  get constant() {
    return tensors.of(this).constant;
  }

  /** Frees the memory once queued work is done with it. Pending reads are rejected. */
  destroy() {
    native.destroyTensor(tensors.of(this).handle);
  }
}
idl.exposeInterface(MLTensor);

exports.MLTensor = MLTensor;
exports.tensors = tensors;
