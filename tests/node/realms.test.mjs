// Jest runs the package's scripts anew for each test file, in a realm of its own, over one addon.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import vm from 'node:vm';
import { temporaryPath } from './support.mjs';

/** A function that runs a copy of its argument, with the package and more, in a new realm. */
function newRealm() {
  const globals = { DOMException, TextDecoder, TextEncoder, URL, process };
  const realm = vm.createContext(globals);
  const modules = new Map();
  const requireFrom = (parent) => (name) => {
    const filename = createRequire(parent).resolve(name);
    if (!filename.endsWith('.js')) return createRequire(parent)(name);
    if (!modules.has(filename)) {
      const module = { exports: {} };
      modules.set(filename, module);
      const source = `(function (module, exports, require) {${readFileSync(filename)}\n})`;
      vm.runInContext(source, realm, { filename })(module, module.exports, requireFrom(filename));
    }
    return modules.get(filename).exports;
  };
  const webnn = requireFrom(import.meta.url)('webnn-openvino');
  return (task, ...rest) => vm.runInContext(`(${task})`, realm)(webnn, ...rest);
}

/** Names what the package hands over that is not of the caller's realm. */
async function findStrangers({ MLGraphBuilder, load, ml }, path) {
  const strangers = [];
  function inspect(name, value) {
    if (typeof value !== 'object' || value === null) return value;
    if (!(value instanceof Object)) strangers.push(name);
    for (const [key, member] of Object.entries(value)) inspect(`${name}.${key}`, member);
    return value;
  }
  const awaited = async (name, promise) => inspect(name, await inspect(`${name}()`, promise));
  async function refused(ErrorType, call) {
    try {
      await call();
    } catch (error) {
      if (error instanceof ErrorType) return;
    }
    strangers.push(`${call}`);
  }

  const context = await awaited('context', ml.createContext());
  const builder = new MLGraphBuilder(context);
  const descriptor = { dataType: 'float32', shape: [2] };
  const x = builder.input('x', descriptor);
  await refused(TypeError, () => builder.reshape(x, [3]));
  await refused(TypeError, () => builder.build({}));
  const [half] = inspect('split', builder.split(x, 2));
  const graph = await awaited('graph', builder.build({ y: builder.concat([half, half], 0) }));
  const tensor = await awaited('tensor', context.createTensor({ ...descriptor, readable: true }));
  const inputs = { x: new Float32Array(2) };
  graph.save(path);
  inspect('shapes', [x.shape, half.shape, tensor.shape, graph.inputs, graph.outputs]);
  inspect('limits', context.opSupportLimits());
  inspect('blocking', [context.computeSync(graph, inputs), context.readTensorSync(tensor)]);
  await awaited('compute', context.compute(graph, inputs));
  await awaited('readTensor', context.readTensor(tensor));
  await awaited('load', load(new MLGraphBuilder(context), path));

  await refused(TypeError, () => ml.createContext({ precision: 'none' }));
  await refused(TypeError, () => context.computeSync(graph, {}));
  await refused(TypeError, () => context.compute(graph, {}));
  await refused(TypeError, () => context.readTensor(tensor, new Float32Array(1)));
  await refused(TypeError, () => load(new MLGraphBuilder(context), new Uint8Array(20)));
  await refused(TypeError, () => graph.save(new URL('data:,')));
  await refused(Error, () => graph.save(`${path}.absent/graph`));
  await refused(Error, () => load(new MLGraphBuilder(context), `${path}.absent`));
  await refused(DOMException, () => builder.relu(x));
  context.destroy();
  await awaited('lost', context.lost);
  return strangers.join('\n');
}

test("errors and results belong to the caller's realm, of several in use at once", async () => {
  const realms = [newRealm(), newRealm(), newRealm()];
  const found = realms.map((run) => run(findStrangers, temporaryPath('graph.webnn')));
  assert.deepEqual(await Promise.all(found), ['', '', '']);
});

test('each realm does not add a listener to the process', () => {
  const count = process.listenerCount('exit');
  newRealm();
  assert.equal(process.listenerCount('exit'), count);
});
