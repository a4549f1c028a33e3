// Makes each bad call of test_errors.py, and prints what it threw.
import { doubling, float32, newBuilder, tensorOf } from '../node/support.mjs';

const { context, graph } = doubling();
const x = Float32Array.of(1, 2);
const destroyed = doubling(float32(2), context).graph;
destroyed.destroy();
const [tensor, wider] = await Promise.all([2, 3].map((size) => tensorOf(context, float32(size))));
const computes = (method) => ({
  missing: () => method(graph, {}),
  extra: () => method(graph, { x, z: x }),
  misshapen: () => method(graph, { x: new Float32Array(3) }),
  mistyped: () => method(graph, { x: Int32Array.of(1, 2) }),
  'unknown output': () => method(graph, { x }, { z: x }),
  foreign: () => method(doubling().graph, { x }),
  destroyed: () => method(destroyed, { x }),
});
const others = {
  'no output': () => newBuilder().build({}),
  'no tensor': () => context.dispatch(graph, {}, { y: tensor }),
  'other shape': () => context.dispatch(graph, { x: wider }, { y: tensor }),
  'used twice': () => context.dispatch(graph, { x: tensor }, { y: tensor }),
};

async function errorsOf(calls) {
  const errors = {};
  for (const [name, call] of Object.entries(calls)) {
    try {
      await call();
    } catch (error) {
      errors[name] = [error.name, error.message];
    }
  }
  return errors;
}

const groups = [
  computes(context.computeSync.bind(context)),
  computes(context.compute.bind(context)),
  others,
];
const errors = await Promise.all(groups.map(errorsOf));
console.log(JSON.stringify({ errors, after: [...context.computeSync(graph, { x }).outputs.y] }));
