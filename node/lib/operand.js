'use strict';

const idl = require('./webidl.js');

/** @import { MLOperandDataType } from './operators.js' */
/** @import { MLDimension } from './webidl.js' */

/** A value in a graph that is being built. */
class MLOperand {
  #dataType;
  #shape;

  /** @param {[token: symbol, ...fields: any[]]} internal Only a builder makes operands. */
  constructor(...internal) {
    idl.requireInternal(internal[0]);
    /** @type {[MLOperandDataType, MLDimension[], number]} */
    const [dataType, shape, operand] = internal[1];
    this.#dataType = dataType;
    this.#shape = Object.freeze([...shape]);
    idl.operandIds.set(this, { operand });
  }

  get dataType() {
    return this.#dataType;
  }

  get shape() {
    return this.#shape;
  }
}
idl.exposeInterface(MLOperand);

exports.MLOperand = MLOperand;
