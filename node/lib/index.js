'use strict';

const { readFile } = require('node:fs/promises');
const { MLContext } = require('./context.js');
const { withFile } = require('./file-source.js');
const { MLGraph } = require('./graph.js');
const { loader } = require('./loader.js');
const { ML, ml } = require('./ml.js');
const { MLOperand } = require('./operand.js');
const { MLGraphBuilder } = require('./operators.js');
const { rethrow } = require('./realm.js');
const { MLState } = require('./state.js');
const { MLTensor } = require('./tensor.js');

/** @typedef {import('./ml.js').MLContextOptions} MLContextOptions */
/** @typedef {import('./operators.js').MLOperandDataType} MLOperandDataType */
/** @typedef {import('./operators.js').MLOpSupportLimits} MLOpSupportLimits */
/** @typedef {import('./operators.js').MLTensorLimits} MLTensorLimits */
/** @typedef {import('./webidl.js').MLOperandDescriptor} MLOperandDescriptor */
/** @typedef {import('./webidl.js').MLDimension} MLDimension */
/** @typedef {import('./webidl.js').MLInputOperandDescriptor} MLInputOperandDescriptor */
/** @typedef {import('./graph.js').MLNamedShapes} MLNamedShapes */
/** @typedef {import('./context.js').MLComputeOptions} MLComputeOptions */
/** @typedef {import('./context.js').MLShapedBuffer} MLShapedBuffer */
/** @typedef {import('./context.js').MLTensorDescriptor} MLTensorDescriptor */

/**
 * Adds a saved graph, from a file or its bytes, to a builder, and returns its outputs.
 * @param {MLGraphBuilder} builder
 * @param {string | URL | ArrayBufferLike | ArrayBufferView} pathOrBytes
 * @returns {Promise<Record<string, MLOperand>>}
 */
async function load(builder, pathOrBytes) {
  if (typeof pathOrBytes !== 'string' && !(pathOrBytes instanceof URL))
    return loader().load(builder, pathOrBytes);
  if (!(builder instanceof MLGraphBuilder))
    return loader().load(builder, await readFile(pathOrBytes).catch(rethrow));
  return withFile(pathOrBytes, (source) => loader().loadFrom(builder, source)).catch(rethrow);
}

exports.ML = ML;
exports.MLContext = MLContext;
exports.MLGraph = MLGraph;
exports.MLGraphBuilder = MLGraphBuilder;
exports.MLOperand = MLOperand;
exports.MLState = MLState;
exports.MLTensor = MLTensor;
exports.load = load;
exports.ml = ml;
