// Makes Transformers.js run its models on webnn-openvino/onnxruntime. Import it first.
'use strict';

const Module = require('node:module');
const { InferenceSession, Tensor } = require('./onnxruntime.js');

/** @import { SessionOptions, TensorLike } from './onnxruntime.js' */

const RUNTIME_KEY = Symbol.for('onnxruntime');
const TRANSFORMERS_FILE = /\/transformers\.node(\.min)?\.[cm]js$/;

/** @type {(() => any) | undefined} Loads the onnxruntime-node that Transformers.js asked for. */
let requireOnnxRuntime;

/**
 * Transformers.js computes its `topk`, `matmul`, `interpolate_4d` and the like with one-node ONNX
 * models that it holds as bytes. Nobody can convert those, so they stay on its own runtime.
 * @param {any} runtime
 * @param {Uint8Array} model
 * @param {SessionOptions} options
 */
async function createHelperSession(runtime, model, options) {
  const session = await runtime.InferenceSession.create(model, options);
  return {
    /** @param {Record<string, TensorLike>} feeds */
    async run(feeds) {
      const results = Object.entries(await session.run(feeds));
      return Object.fromEntries(
        results.map(([name, { type, data, dims }]) => [name, new Tensor(type, data, dims)]),
      );
    },
  };
}

/**
 * @param {string | Uint8Array} model
 * @param {SessionOptions} options Those of a pretrained model always list providers.
 */
async function create(model, options) {
  if (requireOnnxRuntime && typeof model !== 'string' && !options.executionProviders)
    return createHelperSession(requireOnnxRuntime(), model, options);
  return InferenceSession.create(model, options);
}

/** @param {string} path */
const isItsRuntime = (path) =>
  path.includes('/onnxruntime-node/') &&
  TRANSFORMERS_FILE.test(`${require.cache[path]?.parent?.filename}`);

if (Object.keys(require.cache).some(isItsRuntime)) {
  throw new Error(
    "Transformers.js has already chosen onnxruntime-node: import 'webnn-openvino/transformers' before it",
  );
}

// Programs set flags in `env.backends.onnx.wasm` whatever the runtime.
const runtime = { InferenceSession: { create }, Tensor, env: { wasm: {}, webgpu: {} } };

// Transformers.js takes a runtime from this key, but then knows no device, not even its default.
// So the runtime answers its request for onnxruntime-node instead, which comes just before it looks.
// The key is for where that request is not seen, as in a bundle: `device: 'auto'` works there.
Reflect.set(globalThis, RUNTIME_KEY, runtime);
const { require: requireModule } = Module.prototype;
/** @param {string} id */
Module.prototype.require = function (id) {
  if (id !== 'onnxruntime-node' || !TRANSFORMERS_FILE.test(this.filename))
    return requireModule.call(this, id);
  Reflect.deleteProperty(globalThis, RUNTIME_KEY);
  requireOnnxRuntime = () => requireModule.call(this, id);
  return runtime;
};
