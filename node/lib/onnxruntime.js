// ONNX Runtime's JavaScript API, over graph files.
'use strict';

const { InferenceSession } = require('./onnxruntime/session.js');
const { Tensor } = require('./onnxruntime/tensor.js');

/** @typedef {import('./onnxruntime/options.js').RunOptions} RunOptions */
/** @typedef {import('./onnxruntime/options.js').SessionOptions} SessionOptions */
/** @typedef {import('./onnxruntime/signature.js').ValueMetadata} ValueMetadata */
/** @typedef {import('./onnxruntime/tensor.js').TensorLike} TensorLike */
/** @typedef {import('./onnxruntime/tensor.js').TensorType} TensorType */

exports.InferenceSession = InferenceSession;
exports.Tensor = Tensor;
