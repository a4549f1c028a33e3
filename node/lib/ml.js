'use strict';

const { MLContext } = require('./context.js');
const { native } = require('./native.js');
const { pathOf } = require('./realm.js');
const idl = require('./webidl.js');

/**
 * @typedef {object} MLContextOptions
 * @property {'default' | 'high-performance' | 'low-power'} [powerPreference]
 * @property {boolean} [accelerated]
 * @property {'cpu' | 'gpu' | 'npu'} [deviceType]
 * @property {'highest' | 'high' | 'medium'} [precision] 'high' keeps about four digits in products, and 'medium' at least two.
 * @property {'latency' | 'throughput'} [performance] 'throughput' gives each compute in flight cores of its own.
 * @property {number} [threads]
 * @property {string | URL} [cacheDir] Keeps compiled graphs for later processes.
 * @property {'auto' | 'native' | 'openvino'} [engine] What runs the graphs. 'auto' heeds WEBNN_ENGINE, or else chooses for each graph.
 */

/** What browsers call `navigator.ml`. */
class ML {
  /** @param {[token: symbol, ...fields: any[]]} internal There is only `ml`. */
  constructor(...internal) {
    idl.requireInternal(internal[0]);
  }

  /** @param {unknown} options */
  #create(options) {
    const {
      accelerated,
      cacheDir,
      deviceType,
      engine,
      performance,
      powerPreference,
      precision,
      threads,
    } = idl.toDictionary(options, 'createContext: options');
    const isAccelerated = accelerated === undefined || Boolean(accelerated);
    const handle = native.createContext([
      idl.toEnum(powerPreference),
      isAccelerated,
      idl.toEnum(deviceType),
      idl.toEnum(precision),
      idl.toEnum(performance),
      idl.toUint(threads),
      cacheDir instanceof URL ? pathOf(cacheDir) : idl.misfit(cacheDir ?? undefined),
      idl.toEnum(engine),
    ]);
    return new MLContext(idl.INTERNAL, handle, isAccelerated);
  }

  /** @param {MLContextOptions} [options] */
  async createContext(options = {}) {
    return this.#create(options);
  }

  /** @param {MLContextOptions} [options] */
  createContextSync(options = {}) {
    return this.#create(options);
  }
}
idl.exposeInterface(ML);

exports.ML = ML;
exports.ml = new ML(idl.INTERNAL);
