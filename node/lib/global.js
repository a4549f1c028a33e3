// Gives Node `navigator.ml` and the ML* classes, as a browser has them.
'use strict';

const { ML, MLContext, MLGraph, MLGraphBuilder, MLOperand, MLTensor, ml } = require('./index.js');

/**
 * @param {string} name
 * @param {unknown} value
 */
function expose(name, value) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

for (const type of [ML, MLContext, MLGraph, MLGraphBuilder, MLOperand, MLTensor])
  expose(type.name, type);

// Libraries that find a navigator read these from it, and Node has had them only since 21.
if (!('navigator' in globalThis)) {
  expose('navigator', {
    userAgent: `Node.js/${parseInt(process.versions.node)}`,
    hardwareConcurrency: require('node:os').cpus().length,
  });
}
Object.defineProperty(Reflect.get(globalThis, 'navigator'), 'ml', {
  value: ml,
  enumerable: true,
  configurable: true,
});

// onnxruntime-web asks whether its options are a GPUDevice, without asking whether there is one.
if (!('GPUDevice' in globalThis)) expose('GPUDevice', class GPUDevice {});
