// Builds and computes while libuv's only thread waits to open a pipe, which nobody has opened yet.
import { closeSync, openSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { slowParts, tensorOf } from '../support.mjs';

const pipe = process.argv[2];
const blocked = open(pipe, 'r');
const { context, builder, descriptor, x, y } = slowParts(4);
const graph = await builder.build({ y });
const [source, target] = await Promise.all([0, 1].map(() => tensorOf(context, descriptor)));
context.dispatch(graph, { x: source }, { y: target });
await Promise.all([context.compute(graph, { x }), context.readTensor(target)]);
console.log('done');
closeSync(openSync(pipe, 'w'));
await (await blocked).close();
