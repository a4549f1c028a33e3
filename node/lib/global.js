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

// A test runner's realm may lack Node's own.
if (!('navigator' in globalThis)) expose('navigator', {});
const { navigator } = globalThis;
const attributes = {
  get ml() {
    if (this !== /** @type {object} */ (navigator)) throw new TypeError('this must be navigator');
    return ml;
  },
};
// Another polyfill's navigator may be a plain object.
const prototype = Object.getPrototypeOf(navigator);
Object.defineProperties(
  prototype === globalThis.Navigator?.prototype ? prototype : navigator,
  Object.getOwnPropertyDescriptors(attributes),
);

// onnxruntime-web asks whether its options are a GPUDevice, without asking whether there is one.
if (!('GPUDevice' in globalThis)) expose('GPUDevice', class GPUDevice {});
