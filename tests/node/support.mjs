import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MLGraphBuilder, ml } from 'webnn-openvino';

export const ROUNDS = Number(process.env.WEBNN_TEST_ROUNDS ?? 10);
export const INVALID_STATE = { name: 'InvalidStateError' };

export const float32 = (...shape) => ({ dataType: 'float32', shape });
export const detach = (buffer) => structuredClone(buffer, { transfer: [buffer] });
export const tensorOf = (context, descriptor) =>
  context.createTensor({ ...descriptor, readable: true, writable: true });

export function newBuilder(context = ml.createContextSync()) {
  return new MLGraphBuilder(context);
}

/** y = x + x */
export function doubling(descriptor = float32(2), context = ml.createContextSync()) {
  const builder = newBuilder(context);
  const x = builder.input('x', descriptor);
  return { context, descriptor, graph: builder.buildSync({ y: builder.add(x, x) }) };
}

const SIDE = 256;

/** Squares a matrix again and again, which is slow and leaves `x` as it is. */
export function slowParts(steps, context = ml.createContextSync()) {
  const builder = newBuilder(context);
  const descriptor = float32(SIDE, SIDE);
  let y = builder.input('x', descriptor);
  for (let i = 0; i < steps; i++) y = builder.matmul(y, y);
  return { context, builder, descriptor, y, x: new Float32Array(SIDE * SIDE).fill(1 / SIDE) };
}

export function slow(steps = 8) {
  const parts = slowParts(steps);
  return { ...parts, graph: parts.builder.buildSync({ y: parts.y }) };
}

export const programPath = (name) => fileURLToPath(new URL(`programs/${name}`, import.meta.url));

/** Runs a file of programs/ to its end. One that hangs ends with the signal SIGKILL. */
export async function runProgram(name, args = [], { env, onOutput } = {}) {
  const child = spawn(process.execPath, [programPath(name), ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 60_000,
    killSignal: 'SIGKILL',
  });
  let output = '';
  child.stdout.on('data', (text) => {
    output += text;
    onOutput?.(child);
  });
  const [code, signal] = await once(child, 'close');
  return { status: code ?? signal, output: output.trim() };
}

/** A path in a folder that lasts until the process exits. */
export function temporaryPath(name) {
  const folder = mkdtempSync(join(tmpdir(), 'webnn-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  return join(folder, name);
}
