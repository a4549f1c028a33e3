// Generated from native/operators.toml by tools/generate.py. Do not edit.
'use strict';

const idl = require('./webidl.js');
const { BuilderState } = require('./builder-state.js');

/** @import { MLContext } from './context.js' */
/** @import { MLGraph } from './graph.js' */
/** @import { MLOperand } from './operand.js' */
/** @import { MLTensor } from './tensor.js' */
/** @import { BufferSource, MLDimension, MLInputOperandDescriptor, MLOperandDescriptor } from './webidl.js' */
/** @typedef {'float32' | 'float16' | 'int32' | 'uint32' | 'int64' | 'uint64' | 'int8' | 'uint8' | 'int4' | 'uint4'} MLOperandDataType */
/** @typedef {'nchw' | 'nhwc'} MLInputOperandLayout */
/** @typedef {'oihw' | 'hwio' | 'ohwi' | 'ihwo'} MLConv2dFilterOperandLayout */
/** @typedef {'iohw' | 'hwoi' | 'ohwi'} MLConvTranspose2dFilterOperandLayout */
/** @typedef {'zrn' | 'rzn'} MLGruWeightLayout */
/** @typedef {'iofg' | 'ifgo'} MLLstmWeightLayout */
/** @typedef {'relu' | 'sigmoid' | 'tanh'} MLRecurrentNetworkActivation */
/** @typedef {'forward' | 'backward' | 'both'} MLRecurrentNetworkDirection */
/** @typedef {'constant' | 'edge' | 'reflection'} MLPaddingMode */
/** @typedef {'floor' | 'ceil'} MLRoundingType */
/** @typedef {'nearest-neighbor' | 'linear'} MLInterpolationMode */

/** @typedef {{ dataTypes: MLOperandDataType[], rankRange: { min: number, max: number } }} MLTensorLimits */
/**
 * @typedef {object} MLOpSupportLimits
 * @property {MLInputOperandLayout} preferredInputLayout
 * @property {number} maxTensorByteLength
 * @property {MLTensorLimits} input
 * @property {MLTensorLimits} constant
 * @property {MLTensorLimits} output
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} add
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} sub
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} mul
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} div
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} max
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} min
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} pow
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} equal
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} notEqual
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} greater
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} greaterOrEqual
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} lesser
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} lesserOrEqual
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} logicalAnd
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} logicalOr
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} logicalXor
 * @property {Record<'a' | 'output', MLTensorLimits>} logicalNot
 * @property {Record<'a' | 'output', MLTensorLimits>} isNaN
 * @property {Record<'a' | 'output', MLTensorLimits>} isInfinite
 * @property {Record<'condition' | 'trueValue' | 'falseValue' | 'output', MLTensorLimits>} where
 * @property {Record<'input' | 'output', MLTensorLimits>} abs
 * @property {Record<'input' | 'output', MLTensorLimits>} neg
 * @property {Record<'input' | 'output', MLTensorLimits>} sign
 * @property {Record<'input' | 'output', MLTensorLimits>} relu
 * @property {Record<'input' | 'output', MLTensorLimits>} ceil
 * @property {Record<'input' | 'output', MLTensorLimits>} floor
 * @property {Record<'input' | 'output', MLTensorLimits>} roundEven
 * @property {Record<'input' | 'output', MLTensorLimits>} sqrt
 * @property {Record<'input' | 'output', MLTensorLimits>} reciprocal
 * @property {Record<'input' | 'output', MLTensorLimits>} exp
 * @property {Record<'input' | 'output', MLTensorLimits>} log
 * @property {Record<'input' | 'output', MLTensorLimits>} sin
 * @property {Record<'input' | 'output', MLTensorLimits>} cos
 * @property {Record<'input' | 'output', MLTensorLimits>} tan
 * @property {Record<'input' | 'output', MLTensorLimits>} erf
 * @property {Record<'input' | 'output', MLTensorLimits>} tanh
 * @property {Record<'input' | 'output', MLTensorLimits>} sigmoid
 * @property {Record<'input' | 'output', MLTensorLimits>} gelu
 * @property {Record<'input' | 'output', MLTensorLimits>} hardSwish
 * @property {Record<'input' | 'output', MLTensorLimits>} softplus
 * @property {Record<'input' | 'output', MLTensorLimits>} softsign
 * @property {Record<'input' | 'output', MLTensorLimits>} clamp
 * @property {Record<'input' | 'output', MLTensorLimits>} elu
 * @property {Record<'input' | 'output', MLTensorLimits>} hardSigmoid
 * @property {Record<'input' | 'output', MLTensorLimits>} leakyRelu
 * @property {Record<'input' | 'output', MLTensorLimits>} linear
 * @property {Record<'input' | 'slope' | 'output', MLTensorLimits>} prelu
 * @property {Record<'input' | 'output', MLTensorLimits>} cast
 * @property {Record<'input' | 'scale' | 'zeroPoint' | 'output', MLTensorLimits>} quantizeLinear
 * @property {Record<'input' | 'scale' | 'zeroPoint' | 'output', MLTensorLimits>} dequantizeLinear
 * @property {Record<'input' | 'output', MLTensorLimits>} identity
 * @property {Record<'input' | 'output', MLTensorLimits>} reshape
 * @property {Record<'input' | 'output', MLTensorLimits>} expand
 * @property {Record<'input' | 'output', MLTensorLimits>} transpose
 * @property {Record<'inputs' | 'output', MLTensorLimits>} concat
 * @property {Record<'input' | 'outputs', MLTensorLimits>} split
 * @property {Record<'input' | 'output', MLTensorLimits>} slice
 * @property {Record<'input' | 'output', MLTensorLimits>} pad
 * @property {Record<'input' | 'output', MLTensorLimits>} reverse
 * @property {Record<'input' | 'output', MLTensorLimits>} tile
 * @property {Record<'input' | 'output', MLTensorLimits>} triangular
 * @property {Record<'input' | 'indices' | 'output', MLTensorLimits>} gather
 * @property {Record<'input' | 'indices' | 'output', MLTensorLimits>} gatherElements
 * @property {Record<'input' | 'indices' | 'output', MLTensorLimits>} gatherND
 * @property {Record<'input' | 'indices' | 'updates' | 'output', MLTensorLimits>} scatterElements
 * @property {Record<'input' | 'indices' | 'updates' | 'output', MLTensorLimits>} scatterND
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceSum
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceL1
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceSumSquare
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceProduct
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceMean
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceL2
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceLogSum
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceLogSumExp
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceMax
 * @property {Record<'input' | 'output', MLTensorLimits>} reduceMin
 * @property {Record<'input' | 'output', MLTensorLimits>} argMin
 * @property {Record<'input' | 'output', MLTensorLimits>} argMax
 * @property {Record<'input' | 'output', MLTensorLimits>} cumulativeSum
 * @property {Record<'input' | 'output', MLTensorLimits>} softmax
 * @property {Record<'input' | 'mean' | 'variance' | 'scale' | 'bias' | 'output', MLTensorLimits>} batchNormalization
 * @property {Record<'input' | 'scale' | 'bias' | 'output', MLTensorLimits>} instanceNormalization
 * @property {Record<'input' | 'scale' | 'bias' | 'output', MLTensorLimits>} layerNormalization
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} matmul
 * @property {Record<'a' | 'b' | 'c' | 'output', MLTensorLimits>} gemm
 * @property {Record<'input' | 'filter' | 'bias' | 'output', MLTensorLimits>} conv2d
 * @property {Record<'input' | 'filter' | 'bias' | 'output', MLTensorLimits>} convTranspose2d
 * @property {Record<'input' | 'output', MLTensorLimits>} averagePool2d
 * @property {Record<'input' | 'output', MLTensorLimits>} l2Pool2d
 * @property {Record<'input' | 'output', MLTensorLimits>} maxPool2d
 * @property {Record<'input' | 'output', MLTensorLimits>} resample2d
 * @property {Record<'input' | 'weight' | 'recurrentWeight' | 'bias' | 'recurrentBias' | 'initialHiddenState' | 'output0' | 'output1', MLTensorLimits>} gru
 * @property {Record<'input' | 'weight' | 'recurrentWeight' | 'hiddenState' | 'bias' | 'recurrentBias' | 'output', MLTensorLimits>} gruCell
 * @property {Record<'input' | 'weight' | 'recurrentWeight' | 'bias' | 'recurrentBias' | 'peepholeWeight' | 'initialHiddenState' | 'initialCellState' | 'output0' | 'output1' | 'output2', MLTensorLimits>} lstm
 * @property {Record<'input' | 'weight' | 'recurrentWeight' | 'hiddenState' | 'cellState' | 'bias' | 'recurrentBias' | 'peepholeWeight' | 'output0' | 'output1', MLTensorLimits>} lstmCell
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} modulusFloor
 * @property {Record<'a' | 'b' | 'output', MLTensorLimits>} modulusTruncate
 * @property {Record<'input' | 'output', MLTensorLimits>} shape
 * @property {Record<'start' | 'limit' | 'delta' | 'output', MLTensorLimits>} range
 * @property {Record<'input' | 'output', MLTensorLimits>} squeeze
 * @property {Record<'input' | 'output', MLTensorLimits>} unsqueeze
 * @property {Record<'input' | 'output', MLTensorLimits>} reshapeTo2d
 * @property {Record<'input' | 'newShape' | 'output', MLTensorLimits>} reshapeDynamic
 * @property {Record<'input' | 'newShape' | 'output', MLTensorLimits>} expandDynamic
 * @property {Record<'input' | 'starts' | 'sizes' | 'output', MLTensorLimits>} sliceDynamic
 * @property {Record<'input' | 'beginningPadding' | 'endingPadding' | 'output', MLTensorLimits>} padDynamic
 * @property {Record<'input' | 'splits' | 'outputs', MLTensorLimits>} splitDynamic
 * @property {Record<'input' | 'sizes' | 'output', MLTensorLimits>} resample2dDynamic
 * @property {Record<'input' | 'repetitions' | 'output', MLTensorLimits>} tileDynamic
 */

/** Builds one graph for a context. */
class MLGraphBuilder {
  #state;

  /** @param {MLContext} context */
  constructor(context) {
    this.#state = new BuilderState(context);
  }

  /**
   * An input of the graph. A dimension that is a name takes its size from each call.
   * @param {string} name
   * @param {MLInputOperandDescriptor} descriptor
   * @returns {MLOperand}
   */
  input(name, descriptor) {
    idl.requireArguments('input', 2, arguments.length);
    return this.#state.input(name, descriptor);
  }

  /**
   * A constant with a copy of the buffer's bytes.
   * @overload
   * @param {MLOperandDescriptor} descriptor
   * @param {BufferSource} buffer
   * @returns {MLOperand}
   */
  /**
   * A constant scalar.
   * @overload
   * @param {MLOperandDataType} dataType
   * @param {number | bigint} value
   * @returns {MLOperand}
   */
  /**
   * A constant that shares a constant tensor's bytes.
   * @overload
   * @param {MLTensor} tensor
   * @returns {MLOperand}
   */
  /**
   * @param {unknown} first
   * @param {unknown[]} rest
   */
  constant(first, ...rest) {
    return this.#state.constant(first, rest);
  }

  /**
   * Compiles what the outputs need, off the event loop. A builder builds once.
   * @param {Record<string, MLOperand>} outputs
   * @returns {Promise<MLGraph>}
   */
  async build(outputs) {
    return await this.#state.build(outputs);
  }

  /**
   * Like `build`, on the caller's thread.
   * @param {Record<string, MLOperand>} outputs
   * @returns {MLGraph}
   */
  buildSync(outputs) {
    return this.#state.buildSync(outputs);
  }

  /**
   * a + b, broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  add(a, b, options = {}) {
    idl.requireArguments('add', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'add: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('add', label, values)[0];
  }

  /**
   * a - b, broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  sub(a, b, options = {}) {
    idl.requireArguments('sub', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'sub: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('sub', label, values)[0];
  }

  /**
   * a * b, broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  mul(a, b, options = {}) {
    idl.requireArguments('mul', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'mul: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('mul', label, values)[0];
  }

  /**
   * a / b, broadcast. Integers are truncated toward zero.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  div(a, b, options = {}) {
    idl.requireArguments('div', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'div: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('div', label, values)[0];
  }

  /**
   * The greater of a and b, broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  max(a, b, options = {}) {
    idl.requireArguments('max', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'max: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('max', label, values)[0];
  }

  /**
   * The lesser of a and b, broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  min(a, b, options = {}) {
    idl.requireArguments('min', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'min: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('min', label, values)[0];
  }

  /**
   * a to the power of b, broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  pow(a, b, options = {}) {
    idl.requireArguments('pow', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'pow: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('pow', label, values)[0];
  }

  /**
   * 1 where a == b, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  equal(a, b, options = {}) {
    idl.requireArguments('equal', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'equal: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('equal', label, values)[0];
  }

  /**
   * 1 where a != b, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  notEqual(a, b, options = {}) {
    idl.requireArguments('notEqual', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'notEqual: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('notEqual', label, values)[0];
  }

  /**
   * 1 where a > b, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  greater(a, b, options = {}) {
    idl.requireArguments('greater', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'greater: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('greater', label, values)[0];
  }

  /**
   * 1 where a >= b, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  greaterOrEqual(a, b, options = {}) {
    idl.requireArguments('greaterOrEqual', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'greaterOrEqual: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('greaterOrEqual', label, values)[0];
  }

  /**
   * 1 where a < b, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  lesser(a, b, options = {}) {
    idl.requireArguments('lesser', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'lesser: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('lesser', label, values)[0];
  }

  /**
   * 1 where a <= b, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  lesserOrEqual(a, b, options = {}) {
    idl.requireArguments('lesserOrEqual', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'lesserOrEqual: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('lesserOrEqual', label, values)[0];
  }

  /**
   * 1 where neither a nor b is zero, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  logicalAnd(a, b, options = {}) {
    idl.requireArguments('logicalAnd', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'logicalAnd: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('logicalAnd', label, values)[0];
  }

  /**
   * 1 where a or b is not zero, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  logicalOr(a, b, options = {}) {
    idl.requireArguments('logicalOr', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'logicalOr: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('logicalOr', label, values)[0];
  }

  /**
   * 1 where exactly one of a and b is zero, else 0.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  logicalXor(a, b, options = {}) {
    idl.requireArguments('logicalXor', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'logicalXor: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('logicalXor', label, values)[0];
  }

  /**
   * 1 where a is zero, else 0.
   * @param {MLOperand} a
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  logicalNot(a, options = {}) {
    idl.requireArguments('logicalNot', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a)];
    const members = idl.toDictionary(options, 'logicalNot: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('logicalNot', label, values)[0];
  }

  /**
   * 1 where a is NaN, else 0.
   * @param {MLOperand} a
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  isNaN(a, options = {}) {
    idl.requireArguments('isNaN', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a)];
    const members = idl.toDictionary(options, 'isNaN: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('isNaN', label, values)[0];
  }

  /**
   * 1 where a is an infinity, else 0.
   * @param {MLOperand} a
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  isInfinite(a, options = {}) {
    idl.requireArguments('isInfinite', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a)];
    const members = idl.toDictionary(options, 'isInfinite: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('isInfinite', label, values)[0];
  }

  /**
   * trueValue where the condition is not zero, else falseValue, all broadcast.
   * @param {MLOperand} condition
   * @param {MLOperand} trueValue
   * @param {MLOperand} falseValue
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  where(condition, trueValue, falseValue, options = {}) {
    idl.requireArguments('where', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(condition), idl.toOperand(trueValue), idl.toOperand(falseValue)];
    const members = idl.toDictionary(options, 'where: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('where', label, values)[0];
  }

  /**
   * The absolute value of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  abs(input, options = {}) {
    idl.requireArguments('abs', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'abs: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('abs', label, values)[0];
  }

  /**
   * The negative of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  neg(input, options = {}) {
    idl.requireArguments('neg', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'neg: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('neg', label, values)[0];
  }

  /**
   * -1, 0 or 1, by the sign of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  sign(input, options = {}) {
    idl.requireArguments('sign', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'sign: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('sign', label, values)[0];
  }

  /**
   * max(0, x).
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  relu(input, options = {}) {
    idl.requireArguments('relu', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'relu: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('relu', label, values)[0];
  }

  /**
   * Each element rounded up.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  ceil(input, options = {}) {
    idl.requireArguments('ceil', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'ceil: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('ceil', label, values)[0];
  }

  /**
   * Each element rounded down.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  floor(input, options = {}) {
    idl.requireArguments('floor', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'floor: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('floor', label, values)[0];
  }

  /**
   * Each element rounded to the nearest integer, ties to even.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  roundEven(input, options = {}) {
    idl.requireArguments('roundEven', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'roundEven: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('roundEven', label, values)[0];
  }

  /**
   * The square root of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  sqrt(input, options = {}) {
    idl.requireArguments('sqrt', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'sqrt: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('sqrt', label, values)[0];
  }

  /**
   * 1 / x.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  reciprocal(input, options = {}) {
    idl.requireArguments('reciprocal', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reciprocal: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('reciprocal', label, values)[0];
  }

  /**
   * e to the power of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  exp(input, options = {}) {
    idl.requireArguments('exp', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'exp: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('exp', label, values)[0];
  }

  /**
   * The natural logarithm of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  log(input, options = {}) {
    idl.requireArguments('log', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'log: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('log', label, values)[0];
  }

  /**
   * The sine of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  sin(input, options = {}) {
    idl.requireArguments('sin', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'sin: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('sin', label, values)[0];
  }

  /**
   * The cosine of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  cos(input, options = {}) {
    idl.requireArguments('cos', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'cos: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('cos', label, values)[0];
  }

  /**
   * The tangent of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  tan(input, options = {}) {
    idl.requireArguments('tan', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'tan: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('tan', label, values)[0];
  }

  /**
   * The error function of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  erf(input, options = {}) {
    idl.requireArguments('erf', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'erf: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('erf', label, values)[0];
  }

  /**
   * The hyperbolic tangent of each element.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  tanh(input, options = {}) {
    idl.requireArguments('tanh', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'tanh: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('tanh', label, values)[0];
  }

  /**
   * 1 / (1 + exp(-x)).
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  sigmoid(input, options = {}) {
    idl.requireArguments('sigmoid', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'sigmoid: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('sigmoid', label, values)[0];
  }

  /**
   * x * (1 + erf(x / sqrt(2))) / 2.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  gelu(input, options = {}) {
    idl.requireArguments('gelu', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'gelu: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('gelu', label, values)[0];
  }

  /**
   * x * max(0, min(6, x + 3)) / 6.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  hardSwish(input, options = {}) {
    idl.requireArguments('hardSwish', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'hardSwish: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('hardSwish', label, values)[0];
  }

  /**
   * log(1 + exp(x)).
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  softplus(input, options = {}) {
    idl.requireArguments('softplus', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'softplus: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('softplus', label, values)[0];
  }

  /**
   * x / (1 + abs(x)).
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  softsign(input, options = {}) {
    idl.requireArguments('softsign', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'softsign: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('softsign', label, values)[0];
  }

  /**
   * Each element held between minValue and maxValue. An absent bound is no bound.
   * @param {MLOperand} input
   * @param {{ label?: string, minValue?: number | bigint, maxValue?: number | bigint }} [options]
   * @returns {MLOperand}
   */
  clamp(input, options = {}) {
    idl.requireArguments('clamp', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'clamp: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toNumber(members.maxValue);
    values[1] = idl.toNumber(members.minValue);
    return this.#state.add('clamp', label, values)[0];
  }

  /**
   * x where it is positive, else alpha * (exp(x) - 1).
   * @param {MLOperand} input
   * @param {{ label?: string, alpha?: number }} [options]
   * @returns {MLOperand}
   */
  elu(input, options = {}) {
    idl.requireArguments('elu', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'elu: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toDouble(members.alpha);
    return this.#state.add('elu', label, values)[0];
  }

  /**
   * max(0, min(1, alpha * x + beta)).
   * @param {MLOperand} input
   * @param {{ label?: string, alpha?: number, beta?: number }} [options]
   * @returns {MLOperand}
   */
  hardSigmoid(input, options = {}) {
    idl.requireArguments('hardSigmoid', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'hardSigmoid: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toDouble(members.alpha);
    values[2] = idl.toDouble(members.beta);
    return this.#state.add('hardSigmoid', label, values)[0];
  }

  /**
   * x where it is positive, else alpha * x.
   * @param {MLOperand} input
   * @param {{ label?: string, alpha?: number }} [options]
   * @returns {MLOperand}
   */
  leakyRelu(input, options = {}) {
    idl.requireArguments('leakyRelu', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'leakyRelu: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toDouble(members.alpha);
    return this.#state.add('leakyRelu', label, values)[0];
  }

  /**
   * alpha * x + beta.
   * @param {MLOperand} input
   * @param {{ label?: string, alpha?: number, beta?: number }} [options]
   * @returns {MLOperand}
   */
  linear(input, options = {}) {
    idl.requireArguments('linear', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'linear: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toDouble(members.alpha);
    values[2] = idl.toDouble(members.beta);
    return this.#state.add('linear', label, values)[0];
  }

  /**
   * x where it is positive, else slope * x, broadcast.
   * @param {MLOperand} input
   * @param {MLOperand} slope
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  prelu(input, slope, options = {}) {
    idl.requireArguments('prelu', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(slope)];
    const members = idl.toDictionary(options, 'prelu: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('prelu', label, values)[0];
  }

  /**
   * Each element converted to dataType.
   * @param {MLOperand} input
   * @param {MLOperandDataType} dataType
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  cast(input, dataType, options = {}) {
    idl.requireArguments('cast', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toEnum(dataType)];
    const members = idl.toDictionary(options, 'cast: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('cast', label, values)[0];
  }

  /**
   * roundEven(x / scale) + zeroPoint, saturated. A smaller scale covers blocks of the input.
   * @param {MLOperand} input
   * @param {MLOperand} scale
   * @param {MLOperand} zeroPoint
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  quantizeLinear(input, scale, zeroPoint, options = {}) {
    idl.requireArguments('quantizeLinear', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(scale), idl.toOperand(zeroPoint)];
    const members = idl.toDictionary(options, 'quantizeLinear: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('quantizeLinear', label, values)[0];
  }

  /**
   * (x - zeroPoint) * scale. A smaller scale covers blocks of the input.
   * @param {MLOperand} input
   * @param {MLOperand} scale
   * @param {MLOperand} zeroPoint
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  dequantizeLinear(input, scale, zeroPoint, options = {}) {
    idl.requireArguments('dequantizeLinear', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(scale), idl.toOperand(zeroPoint)];
    const members = idl.toDictionary(options, 'dequantizeLinear: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('dequantizeLinear', label, values)[0];
  }

  /**
   * The input, unchanged.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  identity(input, options = {}) {
    idl.requireArguments('identity', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'identity: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('identity', label, values)[0];
  }

  /**
   * The same elements in newShape.
   * @param {MLOperand} input
   * @param {Iterable<MLDimension>} newShape
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  reshape(input, newShape, options = {}) {
    idl.requireArguments('reshape', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toDimensions(newShape)];
    const members = idl.toDictionary(options, 'reshape: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('reshape', label, values)[0];
  }

  /**
   * The input broadcast to newShape.
   * @param {MLOperand} input
   * @param {Iterable<MLDimension>} newShape
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  expand(input, newShape, options = {}) {
    idl.requireArguments('expand', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toDimensions(newShape)];
    const members = idl.toDictionary(options, 'expand: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('expand', label, values)[0];
  }

  /**
   * The axes reordered by permutation, or reversed without one.
   * @param {MLOperand} input
   * @param {{ label?: string, permutation?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  transpose(input, options = {}) {
    idl.requireArguments('transpose', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'transpose: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.permutation);
    return this.#state.add('transpose', label, values)[0];
  }

  /**
   * The inputs joined along an axis.
   * @param {Iterable<MLOperand>} inputs
   * @param {number} axis
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  concat(inputs, axis, options = {}) {
    idl.requireArguments('concat', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperands(inputs), idl.toUint(axis)];
    const members = idl.toDictionary(options, 'concat: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('concat', label, values)[0];
  }

  /**
   * The input cut along an axis, into a number of equal parts or into a list of sizes.
   * @param {MLOperand} input
   * @param {number | Iterable<number>} splits
   * @param {{ label?: string, axis?: number }} [options]
   * @returns {MLOperand[]}
   */
  split(input, splits, options = {}) {
    idl.requireArguments('split', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toUintOrUints(splits)];
    const members = idl.toDictionary(options, 'split: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toUint(members.axis);
    return this.#state.add('split', label, values);
  }

  /**
   * The window at starts that spans sizes, taken in steps of strides.
   * @param {MLOperand} input
   * @param {Iterable<number>} starts
   * @param {Iterable<number>} sizes
   * @param {{ label?: string, strides?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  slice(input, starts, sizes, options = {}) {
    idl.requireArguments('slice', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toUints(starts), idl.toUints(sizes)];
    const members = idl.toDictionary(options, 'slice: options');
    const label = idl.toLabel(members.label);
    values[3] = idl.toUints(members.strides);
    return this.#state.add('slice', label, values)[0];
  }

  /**
   * The input with elements added at both ends of each axis.
   * @param {MLOperand} input
   * @param {Iterable<number>} beginningPadding
   * @param {Iterable<number>} endingPadding
   * @param {{ label?: string, mode?: MLPaddingMode, value?: number | bigint }} [options]
   * @returns {MLOperand}
   */
  pad(input, beginningPadding, endingPadding, options = {}) {
    idl.requireArguments('pad', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toUints(beginningPadding), idl.toUints(endingPadding)];
    const members = idl.toDictionary(options, 'pad: options');
    const label = idl.toLabel(members.label);
    values[3] = idl.toEnum(members.mode);
    values[4] = idl.toNumber(members.value);
    return this.#state.add('pad', label, values)[0];
  }

  /**
   * The input backwards along axes, or along all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  reverse(input, options = {}) {
    idl.requireArguments('reverse', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reverse: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    return this.#state.add('reverse', label, values)[0];
  }

  /**
   * The input repeated along each axis.
   * @param {MLOperand} input
   * @param {Iterable<number>} repetitions
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  tile(input, repetitions, options = {}) {
    idl.requireArguments('tile', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.wrappingUints(repetitions)];
    const members = idl.toDictionary(options, 'tile: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('tile', label, values)[0];
  }

  /**
   * The upper or lower triangle of each matrix, with zeros elsewhere.
   * @param {MLOperand} input
   * @param {{ label?: string, upper?: boolean, diagonal?: number }} [options]
   * @returns {MLOperand}
   */
  triangular(input, options = {}) {
    idl.requireArguments('triangular', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'triangular: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toInt(members.diagonal);
    values[1] = idl.toBool(members.upper);
    return this.#state.add('triangular', label, values)[0];
  }

  /**
   * The slices along an axis that indices name.
   * @param {MLOperand} input
   * @param {MLOperand} indices
   * @param {{ label?: string, axis?: number }} [options]
   * @returns {MLOperand}
   */
  gather(input, indices, options = {}) {
    idl.requireArguments('gather', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(indices)];
    const members = idl.toDictionary(options, 'gather: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toUint(members.axis);
    return this.#state.add('gather', label, values)[0];
  }

  /**
   * For each index, the element that it names along an axis.
   * @param {MLOperand} input
   * @param {MLOperand} indices
   * @param {{ label?: string, axis?: number }} [options]
   * @returns {MLOperand}
   */
  gatherElements(input, indices, options = {}) {
    idl.requireArguments('gatherElements', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(indices)];
    const members = idl.toDictionary(options, 'gatherElements: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toUint(members.axis);
    return this.#state.add('gatherElements', label, values)[0];
  }

  /**
   * The slices at the coordinates in the last axis of indices.
   * @param {MLOperand} input
   * @param {MLOperand} indices
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  gatherND(input, indices, options = {}) {
    idl.requireArguments('gatherND', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(indices)];
    const members = idl.toDictionary(options, 'gatherND: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('gatherND', label, values)[0];
  }

  /**
   * The input with updates put where indices say along an axis.
   * @param {MLOperand} input
   * @param {MLOperand} indices
   * @param {MLOperand} updates
   * @param {{ label?: string, axis?: number }} [options]
   * @returns {MLOperand}
   */
  scatterElements(input, indices, updates, options = {}) {
    idl.requireArguments('scatterElements', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(indices), idl.toOperand(updates)];
    const members = idl.toDictionary(options, 'scatterElements: options');
    const label = idl.toLabel(members.label);
    values[3] = idl.toUint(members.axis);
    return this.#state.add('scatterElements', label, values)[0];
  }

  /**
   * The input with slices of updates put at the coordinates in the last axis of indices.
   * @param {MLOperand} input
   * @param {MLOperand} indices
   * @param {MLOperand} updates
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  scatterND(input, indices, updates, options = {}) {
    idl.requireArguments('scatterND', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(indices), idl.toOperand(updates)];
    const members = idl.toDictionary(options, 'scatterND: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('scatterND', label, values)[0];
  }

  /**
   * The sum over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceSum(input, options = {}) {
    idl.requireArguments('reduceSum', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceSum: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceSum', label, values)[0];
  }

  /**
   * The sum of absolute values over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceL1(input, options = {}) {
    idl.requireArguments('reduceL1', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceL1: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceL1', label, values)[0];
  }

  /**
   * The sum of squares over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceSumSquare(input, options = {}) {
    idl.requireArguments('reduceSumSquare', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceSumSquare: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceSumSquare', label, values)[0];
  }

  /**
   * The product over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceProduct(input, options = {}) {
    idl.requireArguments('reduceProduct', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceProduct: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceProduct', label, values)[0];
  }

  /**
   * The mean over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceMean(input, options = {}) {
    idl.requireArguments('reduceMean', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceMean: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceMean', label, values)[0];
  }

  /**
   * The root of the sum of squares over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceL2(input, options = {}) {
    idl.requireArguments('reduceL2', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceL2: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceL2', label, values)[0];
  }

  /**
   * The logarithm of the sum over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceLogSum(input, options = {}) {
    idl.requireArguments('reduceLogSum', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceLogSum: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceLogSum', label, values)[0];
  }

  /**
   * The logarithm of the sum of exponentials over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceLogSumExp(input, options = {}) {
    idl.requireArguments('reduceLogSumExp', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceLogSumExp: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceLogSumExp', label, values)[0];
  }

  /**
   * The greatest element over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceMax(input, options = {}) {
    idl.requireArguments('reduceMax', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceMax: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceMax', label, values)[0];
  }

  /**
   * The least element over axes, or over all without them.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number>, keepDimensions?: boolean }} [options]
   * @returns {MLOperand}
   */
  reduceMin(input, options = {}) {
    idl.requireArguments('reduceMin', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reduceMin: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    values[2] = idl.toBool(members.keepDimensions);
    return this.#state.add('reduceMin', label, values)[0];
  }

  /**
   * The index of the first least element along an axis.
   * @param {MLOperand} input
   * @param {number} axis
   * @param {{ label?: string, keepDimensions?: boolean, outputDataType?: MLOperandDataType }} [options]
   * @returns {MLOperand}
   */
  argMin(input, axis, options = {}) {
    idl.requireArguments('argMin', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toUint(axis)];
    const members = idl.toDictionary(options, 'argMin: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toBool(members.keepDimensions);
    values[3] = idl.toEnum(members.outputDataType);
    return this.#state.add('argMin', label, values)[0];
  }

  /**
   * The index of the first greatest element along an axis.
   * @param {MLOperand} input
   * @param {number} axis
   * @param {{ label?: string, keepDimensions?: boolean, outputDataType?: MLOperandDataType }} [options]
   * @returns {MLOperand}
   */
  argMax(input, axis, options = {}) {
    idl.requireArguments('argMax', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toUint(axis)];
    const members = idl.toDictionary(options, 'argMax: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toBool(members.keepDimensions);
    values[3] = idl.toEnum(members.outputDataType);
    return this.#state.add('argMax', label, values)[0];
  }

  /**
   * The running sum along an axis.
   * @param {MLOperand} input
   * @param {number} axis
   * @param {{ label?: string, exclusive?: boolean, reversed?: boolean }} [options]
   * @returns {MLOperand}
   */
  cumulativeSum(input, axis, options = {}) {
    idl.requireArguments('cumulativeSum', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.wrappingUint(axis)];
    const members = idl.toDictionary(options, 'cumulativeSum: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toBool(members.exclusive);
    values[3] = idl.toBool(members.reversed);
    return this.#state.add('cumulativeSum', label, values)[0];
  }

  /**
   * exp(x) over its sum along an axis.
   * @param {MLOperand} input
   * @param {number} axis
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  softmax(input, axis, options = {}) {
    idl.requireArguments('softmax', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toUint(axis)];
    const members = idl.toDictionary(options, 'softmax: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('softmax', label, values)[0];
  }

  /**
   * (x - mean) / sqrt(variance + epsilon) * scale + bias, with one value of each along an axis.
   * @param {MLOperand} input
   * @param {MLOperand} mean
   * @param {MLOperand} variance
   * @param {{ label?: string, scale?: MLOperand, bias?: MLOperand, axis?: number, epsilon?: number }} [options]
   * @returns {MLOperand}
   */
  batchNormalization(input, mean, variance, options = {}) {
    idl.requireArguments('batchNormalization', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(mean), idl.toOperand(variance)];
    const members = idl.toDictionary(options, 'batchNormalization: options');
    const label = idl.toLabel(members.label);
    values[5] = idl.toUint(members.axis);
    values[4] = idl.toOperand(members.bias);
    values[6] = idl.toDouble(members.epsilon);
    values[3] = idl.toOperand(members.scale);
    return this.#state.add('batchNormalization', label, values)[0];
  }

  /**
   * Each channel of each image brought to mean 0 and variance 1, then scaled and biased.
   * @param {MLOperand} input
   * @param {{ label?: string, scale?: MLOperand, bias?: MLOperand, epsilon?: number, layout?: MLInputOperandLayout }} [options]
   * @returns {MLOperand}
   */
  instanceNormalization(input, options = {}) {
    idl.requireArguments('instanceNormalization', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'instanceNormalization: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toOperand(members.bias);
    values[3] = idl.toDouble(members.epsilon);
    values[4] = idl.toEnum(members.layout);
    values[1] = idl.toOperand(members.scale);
    return this.#state.add('instanceNormalization', label, values)[0];
  }

  /**
   * The input brought to mean 0 and variance 1 over axes (all but the first without them), then scaled and biased.
   * @param {MLOperand} input
   * @param {{ label?: string, scale?: MLOperand, bias?: MLOperand, axes?: Iterable<number>, epsilon?: number }} [options]
   * @returns {MLOperand}
   */
  layerNormalization(input, options = {}) {
    idl.requireArguments('layerNormalization', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'layerNormalization: options');
    const label = idl.toLabel(members.label);
    values[3] = idl.toUints(members.axes);
    values[2] = idl.toOperand(members.bias);
    values[4] = idl.toDouble(members.epsilon);
    values[1] = idl.toOperand(members.scale);
    return this.#state.add('layerNormalization', label, values)[0];
  }

  /**
   * The matrix product over the last two axes; the others are broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  matmul(a, b, options = {}) {
    idl.requireArguments('matmul', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'matmul: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('matmul', label, values)[0];
  }

  /**
   * alpha * a @ b + beta * c.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string, c?: MLOperand, alpha?: number, beta?: number, aTranspose?: boolean, bTranspose?: boolean }} [options]
   * @returns {MLOperand}
   */
  gemm(a, b, options = {}) {
    idl.requireArguments('gemm', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'gemm: options');
    const label = idl.toLabel(members.label);
    values[5] = idl.toBool(members.aTranspose);
    values[3] = idl.toDouble(members.alpha);
    values[6] = idl.toBool(members.bTranspose);
    values[4] = idl.toDouble(members.beta);
    values[2] = idl.toOperand(members.c);
    return this.#state.add('gemm', label, values)[0];
  }

  /**
   * A 2-D convolution. Padding is [top, bottom, left, right].
   * @param {MLOperand} input
   * @param {MLOperand} filter
   * @param {{ label?: string, padding?: Iterable<number>, strides?: Iterable<number>, dilations?: Iterable<number>, groups?: number, inputLayout?: MLInputOperandLayout, filterLayout?: MLConv2dFilterOperandLayout, bias?: MLOperand }} [options]
   * @returns {MLOperand}
   */
  conv2d(input, filter, options = {}) {
    idl.requireArguments('conv2d', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(filter)];
    const members = idl.toDictionary(options, 'conv2d: options');
    const label = idl.toLabel(members.label);
    values[8] = idl.toOperand(members.bias);
    values[4] = idl.toUints(members.dilations);
    values[7] = idl.toEnum(members.filterLayout);
    values[5] = idl.toUint(members.groups);
    values[6] = idl.toEnum(members.inputLayout);
    values[2] = idl.toUints(members.padding);
    values[3] = idl.toUints(members.strides);
    return this.#state.add('conv2d', label, values)[0];
  }

  /**
   * A 2-D transposed convolution. outputSizes, if given, replaces outputPadding.
   * @param {MLOperand} input
   * @param {MLOperand} filter
   * @param {{ label?: string, padding?: Iterable<number>, strides?: Iterable<number>, dilations?: Iterable<number>, outputPadding?: Iterable<number>, outputSizes?: Iterable<number>, groups?: number, inputLayout?: MLInputOperandLayout, filterLayout?: MLConvTranspose2dFilterOperandLayout, bias?: MLOperand }} [options]
   * @returns {MLOperand}
   */
  convTranspose2d(input, filter, options = {}) {
    idl.requireArguments('convTranspose2d', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(filter)];
    const members = idl.toDictionary(options, 'convTranspose2d: options');
    const label = idl.toLabel(members.label);
    values[10] = idl.toOperand(members.bias);
    values[4] = idl.toUints(members.dilations);
    values[9] = idl.toEnum(members.filterLayout);
    values[7] = idl.toUint(members.groups);
    values[8] = idl.toEnum(members.inputLayout);
    values[5] = idl.toUints(members.outputPadding);
    values[6] = idl.toUints(members.outputSizes);
    values[2] = idl.toUints(members.padding);
    values[3] = idl.toUints(members.strides);
    return this.#state.add('convTranspose2d', label, values)[0];
  }

  /**
   * The mean of each window, padding not counted. The default window is the whole image.
   * @param {MLOperand} input
   * @param {{ label?: string, windowDimensions?: Iterable<number>, padding?: Iterable<number>, strides?: Iterable<number>, dilations?: Iterable<number>, layout?: MLInputOperandLayout, outputShapeRounding?: MLRoundingType, outputSizes?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  averagePool2d(input, options = {}) {
    idl.requireArguments('averagePool2d', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'averagePool2d: options');
    const label = idl.toLabel(members.label);
    values[4] = idl.toUints(members.dilations);
    values[5] = idl.toEnum(members.layout);
    values[6] = idl.toEnum(members.outputShapeRounding);
    values[7] = idl.toUints(members.outputSizes);
    values[2] = idl.toUints(members.padding);
    values[3] = idl.toUints(members.strides);
    values[1] = idl.toUints(members.windowDimensions);
    return this.#state.add('averagePool2d', label, values)[0];
  }

  /**
   * The root of the sum of squares of each window. The default window is the whole image.
   * @param {MLOperand} input
   * @param {{ label?: string, windowDimensions?: Iterable<number>, padding?: Iterable<number>, strides?: Iterable<number>, dilations?: Iterable<number>, layout?: MLInputOperandLayout, outputShapeRounding?: MLRoundingType, outputSizes?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  l2Pool2d(input, options = {}) {
    idl.requireArguments('l2Pool2d', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'l2Pool2d: options');
    const label = idl.toLabel(members.label);
    values[4] = idl.toUints(members.dilations);
    values[5] = idl.toEnum(members.layout);
    values[6] = idl.toEnum(members.outputShapeRounding);
    values[7] = idl.toUints(members.outputSizes);
    values[2] = idl.toUints(members.padding);
    values[3] = idl.toUints(members.strides);
    values[1] = idl.toUints(members.windowDimensions);
    return this.#state.add('l2Pool2d', label, values)[0];
  }

  /**
   * The greatest element of each window. The default window is the whole image.
   * @param {MLOperand} input
   * @param {{ label?: string, windowDimensions?: Iterable<number>, padding?: Iterable<number>, strides?: Iterable<number>, dilations?: Iterable<number>, layout?: MLInputOperandLayout, outputShapeRounding?: MLRoundingType, outputSizes?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  maxPool2d(input, options = {}) {
    idl.requireArguments('maxPool2d', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'maxPool2d: options');
    const label = idl.toLabel(members.label);
    values[4] = idl.toUints(members.dilations);
    values[5] = idl.toEnum(members.layout);
    values[6] = idl.toEnum(members.outputShapeRounding);
    values[7] = idl.toUints(members.outputSizes);
    values[2] = idl.toUints(members.padding);
    values[3] = idl.toUints(members.strides);
    values[1] = idl.toUints(members.windowDimensions);
    return this.#state.add('maxPool2d', label, values)[0];
  }

  /**
   * The input resized along two axes, to sizes if given, else by scales.
   * @param {MLOperand} input
   * @param {{ label?: string, mode?: MLInterpolationMode, scales?: Iterable<number>, sizes?: Iterable<number>, axes?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  resample2d(input, options = {}) {
    idl.requireArguments('resample2d', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'resample2d: options');
    const label = idl.toLabel(members.label);
    values[4] = idl.toUints(members.axes);
    values[1] = idl.toEnum(members.mode);
    values[2] = idl.toFloats(members.scales);
    values[3] = idl.toUints(members.sizes);
    return this.#state.add('resample2d', label, values)[0];
  }

  /**
   * A gated recurrent unit over a sequence: the last hidden state, then with returnSequence every one.
   * @param {MLOperand} input
   * @param {MLOperand} weight
   * @param {MLOperand} recurrentWeight
   * @param {MLDimension} steps
   * @param {number} hiddenSize
   * @param {{ label?: string, bias?: MLOperand, recurrentBias?: MLOperand, initialHiddenState?: MLOperand, resetAfter?: boolean, returnSequence?: boolean, direction?: MLRecurrentNetworkDirection, layout?: MLGruWeightLayout, activations?: Iterable<MLRecurrentNetworkActivation> }} [options]
   * @returns {MLOperand[]}
   */
  gru(input, weight, recurrentWeight, steps, hiddenSize, options = {}) {
    idl.requireArguments('gru', 5, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(weight), idl.toOperand(recurrentWeight), idl.toDimension(steps), idl.toUint(hiddenSize)];
    const members = idl.toDictionary(options, 'gru: options');
    const label = idl.toLabel(members.label);
    values[12] = idl.toEnums(members.activations);
    values[5] = idl.toOperand(members.bias);
    values[10] = idl.toEnum(members.direction);
    values[7] = idl.toOperand(members.initialHiddenState);
    values[11] = idl.toEnum(members.layout);
    values[6] = idl.toOperand(members.recurrentBias);
    values[8] = idl.toBool(members.resetAfter);
    values[9] = idl.toBool(members.returnSequence);
    return this.#state.add('gru', label, values);
  }

  /**
   * One step of a gated recurrent unit: the new hidden state.
   * @param {MLOperand} input
   * @param {MLOperand} weight
   * @param {MLOperand} recurrentWeight
   * @param {MLOperand} hiddenState
   * @param {number} hiddenSize
   * @param {{ label?: string, bias?: MLOperand, recurrentBias?: MLOperand, resetAfter?: boolean, layout?: MLGruWeightLayout, activations?: Iterable<MLRecurrentNetworkActivation> }} [options]
   * @returns {MLOperand}
   */
  gruCell(input, weight, recurrentWeight, hiddenState, hiddenSize, options = {}) {
    idl.requireArguments('gruCell', 5, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(weight), idl.toOperand(recurrentWeight), idl.toOperand(hiddenState), idl.toUint(hiddenSize)];
    const members = idl.toDictionary(options, 'gruCell: options');
    const label = idl.toLabel(members.label);
    values[9] = idl.toEnums(members.activations);
    values[5] = idl.toOperand(members.bias);
    values[8] = idl.toEnum(members.layout);
    values[6] = idl.toOperand(members.recurrentBias);
    values[7] = idl.toBool(members.resetAfter);
    return this.#state.add('gruCell', label, values)[0];
  }

  /**
   * A long short-term memory over a sequence: the last hidden and cell states, then with returnSequence every hidden one.
   * @param {MLOperand} input
   * @param {MLOperand} weight
   * @param {MLOperand} recurrentWeight
   * @param {MLDimension} steps
   * @param {number} hiddenSize
   * @param {{ label?: string, bias?: MLOperand, recurrentBias?: MLOperand, peepholeWeight?: MLOperand, initialHiddenState?: MLOperand, initialCellState?: MLOperand, returnSequence?: boolean, direction?: MLRecurrentNetworkDirection, layout?: MLLstmWeightLayout, activations?: Iterable<MLRecurrentNetworkActivation> }} [options]
   * @returns {MLOperand[]}
   */
  lstm(input, weight, recurrentWeight, steps, hiddenSize, options = {}) {
    idl.requireArguments('lstm', 5, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(weight), idl.toOperand(recurrentWeight), idl.toDimension(steps), idl.toUint(hiddenSize)];
    const members = idl.toDictionary(options, 'lstm: options');
    const label = idl.toLabel(members.label);
    values[13] = idl.toEnums(members.activations);
    values[5] = idl.toOperand(members.bias);
    values[11] = idl.toEnum(members.direction);
    values[9] = idl.toOperand(members.initialCellState);
    values[8] = idl.toOperand(members.initialHiddenState);
    values[12] = idl.toEnum(members.layout);
    values[7] = idl.toOperand(members.peepholeWeight);
    values[6] = idl.toOperand(members.recurrentBias);
    values[10] = idl.toBool(members.returnSequence);
    return this.#state.add('lstm', label, values);
  }

  /**
   * One step of a long short-term memory: the new hidden and cell states.
   * @param {MLOperand} input
   * @param {MLOperand} weight
   * @param {MLOperand} recurrentWeight
   * @param {MLOperand} hiddenState
   * @param {MLOperand} cellState
   * @param {number} hiddenSize
   * @param {{ label?: string, bias?: MLOperand, recurrentBias?: MLOperand, peepholeWeight?: MLOperand, layout?: MLLstmWeightLayout, activations?: Iterable<MLRecurrentNetworkActivation> }} [options]
   * @returns {MLOperand[]}
   */
  lstmCell(input, weight, recurrentWeight, hiddenState, cellState, hiddenSize, options = {}) {
    idl.requireArguments('lstmCell', 6, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(weight), idl.toOperand(recurrentWeight), idl.toOperand(hiddenState), idl.toOperand(cellState), idl.toUint(hiddenSize)];
    const members = idl.toDictionary(options, 'lstmCell: options');
    const label = idl.toLabel(members.label);
    values[10] = idl.toEnums(members.activations);
    values[6] = idl.toOperand(members.bias);
    values[9] = idl.toEnum(members.layout);
    values[8] = idl.toOperand(members.peepholeWeight);
    values[7] = idl.toOperand(members.recurrentBias);
    return this.#state.add('lstmCell', label, values);
  }

  /**
   * The remainder of a / b rounded down, which has the sign of b; broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  modulusFloor(a, b, options = {}) {
    idl.requireArguments('modulusFloor', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'modulusFloor: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('modulusFloor', label, values)[0];
  }

  /**
   * The remainder of a / b rounded toward zero, which has the sign of a; broadcast.
   * @param {MLOperand} a
   * @param {MLOperand} b
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  modulusTruncate(a, b, options = {}) {
    idl.requireArguments('modulusTruncate', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(a), idl.toOperand(b)];
    const members = idl.toDictionary(options, 'modulusTruncate: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('modulusTruncate', label, values)[0];
  }

  /**
   * The size of each dimension of the input.
   * @param {MLOperand} input
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  shape(input, options = {}) {
    idl.requireArguments('shape', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'shape: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('shape', label, values)[0];
  }

  /**
   * start, start + delta and so on, up to but without limit. Each has one element.
   * @param {MLOperand} start
   * @param {MLOperand} limit
   * @param {MLOperand} delta
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  range(start, limit, delta, options = {}) {
    idl.requireArguments('range', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(start), idl.toOperand(limit), idl.toOperand(delta)];
    const members = idl.toDictionary(options, 'range: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('range', label, values)[0];
  }

  /**
   * The input without axes, whose size is 1, or without all of that size.
   * @param {MLOperand} input
   * @param {{ label?: string, axes?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  squeeze(input, options = {}) {
    idl.requireArguments('squeeze', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'squeeze: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUints(members.axes);
    return this.#state.add('squeeze', label, values)[0];
  }

  /**
   * The input with a dimension of 1 at each of axes, which are the result's.
   * @param {MLOperand} input
   * @param {Iterable<number>} axes
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  unsqueeze(input, axes, options = {}) {
    idl.requireArguments('unsqueeze', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toUints(axes)];
    const members = idl.toDictionary(options, 'unsqueeze: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('unsqueeze', label, values)[0];
  }

  /**
   * The input as a matrix, whose rows are its dimensions before axis.
   * @param {MLOperand} input
   * @param {{ label?: string, axis?: number }} [options]
   * @returns {MLOperand}
   */
  reshapeTo2d(input, options = {}) {
    idl.requireArguments('reshapeTo2d', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'reshapeTo2d: options');
    const label = idl.toLabel(members.label);
    values[1] = idl.toUint(members.axis);
    return this.#state.add('reshapeTo2d', label, values)[0];
  }

  /**
   * reshape, to the sizes in an operand.
   * @param {MLOperand} input
   * @param {MLOperand} newShape
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  reshapeDynamic(input, newShape, options = {}) {
    idl.requireArguments('reshapeDynamic', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(newShape)];
    const members = idl.toDictionary(options, 'reshapeDynamic: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('reshapeDynamic', label, values)[0];
  }

  /**
   * expand, to the sizes in an operand.
   * @param {MLOperand} input
   * @param {MLOperand} newShape
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  expandDynamic(input, newShape, options = {}) {
    idl.requireArguments('expandDynamic', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(newShape)];
    const members = idl.toDictionary(options, 'expandDynamic: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('expandDynamic', label, values)[0];
  }

  /**
   * slice, with starts and sizes in operands.
   * @param {MLOperand} input
   * @param {MLOperand} starts
   * @param {MLOperand} sizes
   * @param {{ label?: string, strides?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  sliceDynamic(input, starts, sizes, options = {}) {
    idl.requireArguments('sliceDynamic', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(starts), idl.toOperand(sizes)];
    const members = idl.toDictionary(options, 'sliceDynamic: options');
    const label = idl.toLabel(members.label);
    values[3] = idl.toUints(members.strides);
    return this.#state.add('sliceDynamic', label, values)[0];
  }

  /**
   * pad, with the padding in operands.
   * @param {MLOperand} input
   * @param {MLOperand} beginningPadding
   * @param {MLOperand} endingPadding
   * @param {{ label?: string, mode?: MLPaddingMode, value?: number | bigint }} [options]
   * @returns {MLOperand}
   */
  padDynamic(input, beginningPadding, endingPadding, options = {}) {
    idl.requireArguments('padDynamic', 3, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(beginningPadding), idl.toOperand(endingPadding)];
    const members = idl.toDictionary(options, 'padDynamic: options');
    const label = idl.toLabel(members.label);
    values[3] = idl.toEnum(members.mode);
    values[4] = idl.toNumber(members.value);
    return this.#state.add('padDynamic', label, values)[0];
  }

  /**
   * split, into the sizes in an operand.
   * @param {MLOperand} input
   * @param {MLOperand} splits
   * @param {{ label?: string, axis?: number }} [options]
   * @returns {MLOperand[]}
   */
  splitDynamic(input, splits, options = {}) {
    idl.requireArguments('splitDynamic', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(splits)];
    const members = idl.toDictionary(options, 'splitDynamic: options');
    const label = idl.toLabel(members.label);
    values[2] = idl.toUint(members.axis);
    return this.#state.add('splitDynamic', label, values);
  }

  /**
   * resample2d, with any sizes in an operand.
   * @param {MLOperand} input
   * @param {{ label?: string, mode?: MLInterpolationMode, scales?: Iterable<number>, sizes?: MLOperand, axes?: Iterable<number> }} [options]
   * @returns {MLOperand}
   */
  resample2dDynamic(input, options = {}) {
    idl.requireArguments('resample2dDynamic', 1, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input)];
    const members = idl.toDictionary(options, 'resample2dDynamic: options');
    const label = idl.toLabel(members.label);
    values[4] = idl.toUints(members.axes);
    values[1] = idl.toEnum(members.mode);
    values[2] = idl.toFloats(members.scales);
    values[3] = idl.toOperand(members.sizes);
    return this.#state.add('resample2dDynamic', label, values)[0];
  }

  /**
   * tile, with the repetitions in an operand.
   * @param {MLOperand} input
   * @param {MLOperand} repetitions
   * @param {{ label?: string }} [options]
   * @returns {MLOperand}
   */
  tileDynamic(input, repetitions, options = {}) {
    idl.requireArguments('tileDynamic', 2, arguments.length);
    /** @type {unknown[]} */
    const values = [idl.toOperand(input), idl.toOperand(repetitions)];
    const members = idl.toDictionary(options, 'tileDynamic: options');
    const label = idl.toLabel(members.label);
    return this.#state.add('tileDynamic', label, values)[0];
  }

}

idl.exposeInterface(MLGraphBuilder);

exports.MLGraphBuilder = MLGraphBuilder;
