// What ONNX Runtime's session and run options mean here.
'use strict';

const { inspect } = require('node:util');
const { MLContext } = require('../context.js');
const { isObject, toDictionary } = require('../webidl.js');

/** @import { MLContextOptions } from '../ml.js' */
/** @typedef {MLContextOptions & { name: 'webnn', numThreads?: number, context?: MLContext }} WebNNProvider */
/**
 * @typedef {object} SessionOptions
 * @property {readonly (string | WebNNProvider | { name: string })[]} [executionProviders] The first 'cpu' or 'webnn' counts.
 * @property {number} [intraOpNumThreads] 0 leaves the choice to the context.
 * @property {Readonly<Record<string, number>>} [freeDimensionOverrides] Fixes named dimensions.
 * @property {number} [interOpNumThreads] Ignored.
 * @property {'disabled' | 'basic' | 'extended' | 'layout' | 'all'} [graphOptimizationLevel] Ignored.
 * @property {'sequential' | 'parallel'} [executionMode] Ignored.
 * @property {boolean} [enableCpuMemArena] Ignored.
 * @property {boolean} [enableMemPattern] Ignored.
 * @property {string} [logId] Ignored.
 * @property {number} [logSeverityLevel] Ignored.
 * @property {number} [logVerbosityLevel] Ignored.
 * @property {'cpu' | Readonly<Record<string, 'cpu'>>} [preferredOutputLocation]
 */
/** @typedef {{ logSeverityLevel?: number, logVerbosityLevel?: number, tag?: string }} RunOptions */

const PROVIDERS = ['cpu', 'webnn'];
const LOGGING = ['logSeverityLevel', 'logVerbosityLevel'];
const OWN_SETTINGS = "it holds settings of ONNX Runtime's own";

/**
 * @typedef {object} Rules
 * @property {string[]} ignored They tune ONNX Runtime or its log, and change no result.
 * @property {Record<string, string>} refused Why each cannot be turned on.
 */

/** @type {Rules} */
const SESSION_RULES = {
  ignored: [
    ...LOGGING,
    'enableCpuMemArena',
    'enableMemPattern',
    'executionMode',
    'graphOptimizationLevel',
    'interOpNumThreads',
    'logId',
    'profileFilePrefix',
  ],
  refused: {
    enableGraphCapture: 'it is for WebGPU',
    enableProfiling: '`webnn bench --profile` times each operator',
    epContextDataRead: 'a graph file has no EPContext nodes',
    externalData: 'the graph file holds all the weights',
    extra: OWN_SETTINGS,
    optimizedModelFilePath: "the 'webnn' provider's cacheDir keeps compiled graphs",
  },
};

/** @type {Rules} */
const RUN_RULES = {
  ignored: [...LOGGING, 'tag'],
  refused: {
    activeLoraAdapters: 'merge the adapter into the model before converting it',
    extra: OWN_SETTINGS,
    terminate: 'a run cannot be stopped',
  },
};

/** @param {string} message */
const notSupported = (message) => new DOMException(message, 'NotSupportedError');

/**
 * @param {Record<string, unknown>} options
 * @param {Rules} rules
 * @param {string} method
 * @param {string} expected What a name that is in no rule should have been.
 */
function applyRules(options, { ignored, refused }, method, expected) {
  for (const [name, value] of Object.entries(options)) {
    if (ignored.includes(name) || value === undefined) continue;
    if (!Object.hasOwn(refused, name))
      throw new TypeError(`${method}: ${JSON.stringify(name)} is not ${expected}`);
    if (isObject(value) ? Object.keys(value).length > 0 : value)
      throw notSupported(`${method}: the option ${name} is not supported: ${refused[name]}`);
  }
}

/**
 * The list is in order of preference, and may name providers that a runtime lacks.
 * @param {unknown} providers
 * @returns {Partial<WebNNProvider>}
 */
function chooseProvider(providers = []) {
  if (!Array.isArray(providers))
    throw new TypeError(`create: executionProviders must be an array; found ${inspect(providers)}`);
  if (providers.length === 0) return {};
  const named = providers.map((each) => (isObject(each) ? each : { name: each }));
  const chosen = named.find(({ name }) => PROVIDERS.includes(name));
  if (chosen) return chosen.name === 'webnn' ? chosen : {};
  const names = inspect(named.map(({ name }) => name));
  throw notSupported(`create: executionProviders must have 'cpu' or 'webnn'; found ${names}`);
}

/** @param {unknown} overrides */
function toSizes(overrides) {
  const sizes = Object.entries(toDictionary(overrides, 'create: freeDimensionOverrides'));
  for (const [name, size] of sizes) {
    if (Number.isSafeInteger(size) && Number(size) > 0) continue;
    const subject = `freeDimensionOverrides[${JSON.stringify(name)}]`;
    throw new TypeError(`create: ${subject} must be a positive integer; found ${inspect(size)}`);
  }
  return new Map(/** @type {[string, number][]} */ (sizes));
}

/** @param {unknown} locations One for all outputs, or one for each. */
function requireOnCpu(locations = 'cpu') {
  for (const location of isObject(locations) ? Object.values(locations) : [locations]) {
    if (location === 'cpu') continue;
    throw notSupported(`create: preferredOutputLocation must be 'cpu'; found ${inspect(location)}`);
  }
}

/**
 * @param {unknown} options
 * @returns {{ context?: MLContext, contextOptions: MLContextOptions, sizes: Map<string, number> }}
 */
function readSessionOptions(options) {
  const {
    executionProviders,
    freeDimensionOverrides,
    intraOpNumThreads = 0,
    preferredOutputLocation,
    ...others
  } = toDictionary(options, 'create: options');
  applyRules(others, SESSION_RULES, 'create', 'a session option');
  requireOnCpu(preferredOutputLocation);
  if (!Number.isSafeInteger(intraOpNumThreads) || Number(intraOpNumThreads) < 0) {
    const found = inspect(intraOpNumThreads);
    throw new TypeError(`create: intraOpNumThreads must be an integer, 0 or more; found ${found}`);
  }
  const { context, numThreads, ...contextOptions } = chooseProvider(executionProviders);
  if (context !== undefined && !(context instanceof MLContext))
    throw new TypeError("create: the 'webnn' provider's context must be an MLContext");
  contextOptions.threads ??= numThreads || Number(intraOpNumThreads) || undefined;
  return { context, contextOptions, sizes: toSizes(freeDimensionOverrides) };
}

/** @param {unknown} options */
function checkRunOptions(options) {
  const expected = 'a run option, nor an output with null or a tensor';
  applyRules(toDictionary(options, 'run: options'), RUN_RULES, 'run', expected);
}

exports.checkRunOptions = checkRunOptions;
exports.notSupported = notSupported;
exports.readSessionOptions = readSessionOptions;
