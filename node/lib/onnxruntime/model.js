// Finds the graph file that stands for a model, and builds it.
'use strict';

const { access } = require('node:fs/promises');
const { extname } = require('node:path');
const { withFile } = require('../file-source.js');
const { loader } = require('../loader.js');
const { MLGraphBuilder } = require('../operators.js');
const { rethrow } = require('../realm.js');
const { findChangedFile, parseRecord } = require('./source.js');

/** @import { MLContext } from '../context.js' */
/** @import { MLGraph } from '../graph.js' */
/** @import { Source } from '../load.mjs' with { 'resolution-mode': 'import' } */
/** @import { SourceRecord } from './source.js' */
/** @typedef {{ graph: MLGraph, record?: SourceRecord }} Model */
/** @typedef {{ context: MLContext, sizes: Map<string, number> }} Settings */

/**
 * The path as one word of a POSIX shell, which no command takes for an option.
 * @param {string} path
 */
function shellWord(path) {
  const word = path.startsWith('-') ? `./${path}` : path;
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} problem
 * @param {string} modelPath
 * @param {ErrorOptions} [options]
 */
function needsConverting(problem, modelPath, options) {
  const command = `webnn convert ${shellWord(modelPath)}`;
  const advice = 'Make it with this command of the Python package webnn-openvino[onnx]';
  return new Error(`create: ${problem}. ${advice}:\n  ${command}`, options);
}

/**
 * A builder whose inputs get the sizes in place of the model's names for them.
 * @param {Settings} settings
 * @param {SourceRecord | undefined} record
 */
function makeBuilder({ context, sizes }, record) {
  const builder = new MLGraphBuilder(context);
  if (sizes.size === 0) return builder;
  const input = builder.input.bind(builder);
  builder.input = (name, { dataType, shape }) => {
    const declared = record?.inputs.find((port) => port.name === name)?.shape;
    const fixed = Array.from(shape, (size, axis) =>
      typeof size === 'string' ? (sizes.get(`${declared?.[axis] ?? size}`) ?? size) : size,
    );
    return input(name, { dataType, shape: fixed });
  };
  return builder;
}

/** @param {Source} source */
async function readRecord(source) {
  return parseRecord(await loader().readMetadata(source), source.name);
}

/**
 * @param {Source} source
 * @param {Settings} settings
 * @param {SourceRecord | undefined} record
 * @returns {Promise<Model>}
 */
async function build(source, settings, record) {
  const builder = makeBuilder(settings, record);
  return { graph: await builder.build(await loader().loadFrom(builder, source)), record };
}

/**
 * @param {Source} source
 * @param {Settings} settings
 * @param {string} modelPath
 */
async function buildIfMadeFrom(source, settings, modelPath) {
  const record = await readRecord(source);
  if (!record)
    throw needsConverting(`${source.name} does not say what model it was made from`, modelPath);
  // The build runs on other threads, so the comparison costs little more time.
  const comparing = findChangedFile(record, modelPath).then((changed) => {
    if (changed === undefined) return;
    const problem = `${source.name} was made from another model: "${changed}" differs`;
    throw needsConverting(problem, modelPath);
  });
  const building = build(source, settings, record);
  const [compared, built] = await Promise.allSettled([comparing, building]);
  if (compared.status === 'fulfilled') return building;
  if (built.status === 'fulfilled') built.value.graph.destroy();
  throw compared.reason;
}

/**
 * @param {string} modelPath
 * @param {Settings} settings
 */
async function openBeside(modelPath, settings) {
  const graphPath = `${modelPath.slice(0, -extname(modelPath).length)}.webnn`;
  await access(modelPath);
  return withFile(graphPath, (source) => buildIfMadeFrom(source, settings, modelPath)).catch(
    (cause) => {
      if (cause.code === 'ENOENT' && cause.path === graphPath)
        throw needsConverting(`there is no graph file "${graphPath}"`, modelPath, { cause });
      // With overrides, the fault may lie in their sizes.
      const isDamaged = cause instanceof TypeError && settings.sizes.size === 0;
      if (!isDamaged) throw cause;
      throw needsConverting(cause.message.replace(/^load: /, ''), modelPath, { cause });
    },
  );
}

/**
 * @param {string | Uint8Array} model The path of an ONNX model, or a graph file or its bytes.
 * @param {Settings} settings
 * @returns {Promise<Model>}
 */
async function openModel(model, settings) {
  /** @param {Source} source */
  const openGraph = async (source) => build(source, settings, await readRecord(source));
  if (typeof model !== 'string') return openGraph(loader().bytesSource(model));
  const isOnnx = extname(model).toLowerCase() === '.onnx';
  return (isOnnx ? openBeside(model, settings) : withFile(model, openGraph)).catch(rethrow);
}

exports.openModel = openModel;
