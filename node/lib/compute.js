'use strict';

const { fill } = require('./buffers.js');
const { graphs } = require('./graph.js');
const { native, started } = require('./native.js');
const idl = require('./webidl.js');

/** @import { GraphState } from './graph.js' */

/**
 * @param {unknown} outputs
 * @returns {{ names: string[], buffers: any[], views: any[], places: Map<string, number> } | undefined}
 */
function toTargets(outputs) {
  if (outputs === undefined) return undefined;
  const [names, buffers] = idl.toRecord(outputs, 'compute: outputs', (buffer) => buffer);
  return {
    names,
    buffers,
    views: buffers.map(idl.toView),
    places: new Map(names.map((name, i) => [name, i])),
  };
}

/**
 * @param {GraphState} graph
 * @param {any[]} arrays
 */
function named(graph, arrays) {
  const outputs = { ...graph.blankResults };
  for (let i = 0; i < arrays.length; i++) outputs[graph.results[i].name] = arrays[i];
  return outputs;
}

/**
 * @param {unknown} context Its handle.
 * @param {unknown} graph
 * @param {unknown} inputs
 * @param {unknown} outputs
 */
function computeSync(context, graph, inputs, outputs) {
  const state = graphs.of(graph, 'compute: graph');
  const [names, views] = idl.toRecord(inputs, 'compute: inputs', idl.toView);
  const given = toTargets(outputs);
  const arrays = state.results.map(
    ({ name, makeArray }) => given?.buffers[given.places.get(name) ?? -1] ?? makeArray(),
  );
  native.computeSync(
    context,
    state.handle,
    names,
    views,
    arrays.map(idl.toView),
    given?.names,
    given?.views,
  );
  return named(state, arrays);
}

/**
 * Another thread may write only to arrays that nobody can detach, so the caller's get copies.
 * @param {unknown} context Its handle.
 * @param {unknown} graph
 * @param {unknown} inputs
 * @param {unknown} outputs
 * @returns {[Promise<unknown>, () => Record<string, any>]} The work, and how to get its outputs.
 */
function startCompute(context, graph, inputs, outputs) {
  const state = graphs.of(graph, 'compute: graph');
  const [names, views] = idl.toRecord(inputs, 'compute: inputs', idl.toView);
  const given = toTargets(outputs);
  const arrays = state.results.map(({ makeArray }) => makeArray());
  const work = started(
    (done) =>
      native.compute(
        context,
        state.handle,
        names,
        views,
        arrays.map(idl.toView),
        given?.names,
        given?.views,
        done,
      ),
    arrays,
  );
  const collect = () => {
    const results = named(state, arrays);
    given?.names.forEach((name, i) => {
      fill(results[idl.toText(name)], given.views[i], `compute: output ${JSON.stringify(name)}`);
      results[idl.toText(name)] = given.buffers[i];
    });
    return results;
  };
  return [work, collect];
}

module.exports = { computeSync, startCompute };
