// Reads graph files through the standard API alone, so it runs in a browser too. docs/models.md
// describes the format.
import { xxh32 } from './xxh32.mjs';

const VERSION = 2;
const MOST_HEADER_BYTES = 500_000_000;
// An ONNX model starts with the tag of ir_version, that number, and the tag of another field.
const ONNX_VERSION_TAG = 0x08;
const ONNX_FIELD_TAGS = [0x12, 0x1a, 0x22, 0x28, 0x32, 0x3a, 0x42];
const NOT_OPERATORS = ['constructor', 'build', 'buildSync'];

/**
 * @typedef {object} Source
 * @property {string} name
 * @property {number} size
 * @property {(offset: number, size: number) => Promise<Uint8Array>} read
 * @property {(spans: number[][]) => Promise<{ data: unknown, checksum: number }[]>} constants For
 *   each start and end, what `builder.constant` takes.
 */

/** Its message completes "the file ...". */
class BadFile extends Error {}

/**
 * Adds a saved graph to a builder, and returns its outputs. Rejects with a TypeError for a truncated
 * or damaged file, and a NotSupportedError for a newer one.
 * @param {any} builder Any MLGraphBuilder.
 * @param {ArrayBufferLike | ArrayBufferView} data The file's bytes.
 */
export async function load(builder, data) {
  return loadFrom(builder, bytesSource(data));
}

/**
 * @param {ArrayBufferLike | ArrayBufferView} data
 * @returns {Source}
 */
export function bytesSource(data) {
  if (typeof data?.byteLength !== 'number')
    throw new TypeError('load: expected a path or the bytes of a graph file');
  const bytes = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  return {
    name: 'the data',
    size: bytes.length,
    read: async (offset, size) => bytes.subarray(offset, offset + size),
    constants: async (spans) =>
      spans.map((span) => bytes.subarray(...span)).map((data) => ({ data, checksum: xxh32(data) })),
  };
}

/**
 * @param {any} builder
 * @param {Source} source
 * @returns {Promise<Record<string, any>>}
 */
export async function loadFrom(builder, source) {
  try {
    const [start, header] = await readHeader(source);
    const graph = parseGraph(header, source.name);
    return replay(builder, graph, await readConstants(source, start, header, graph.nodes));
  } catch (cause) {
    throw explained(cause, source);
  }
}

/**
 * @param {Source} source
 * @returns {Promise<Record<string, string> | undefined>}
 */
export async function readMetadata(source) {
  try {
    return (await readHeader(source))[1].__metadata__;
  } catch (cause) {
    throw explained(cause, source);
  }
}

/**
 * @param {unknown} cause
 * @param {Source} source
 */
function explained(cause, source) {
  if (cause instanceof BadFile)
    return new TypeError(`load: ${source.name} ${cause.message}`, { cause });
  const { name, message } = /** @type {Error} */ (cause);
  if (!['TypeError', 'SyntaxError', 'RangeError'].includes(name)) return cause;
  return new TypeError(`load: ${source.name} is damaged or does not fit: ${message}`, { cause });
}

/**
 * @param {Source} source
 * @returns {Promise<[number, any]>} Where the tensors start, and the header.
 */
async function readHeader(source) {
  const lead = await source.read(0, 9);
  const length = lead.subarray(0, 8).reduceRight((sum, byte) => sum * 256 + byte, 0);
  if (lead.length === 9 && (lead[8] !== '{'.charCodeAt(0) || length > MOST_HEADER_BYTES)) {
    throw new BadFile(describeForeign(lead));
  }
  if (lead.length < 9 || 8 + length > source.size) {
    throw new BadFile(`is truncated: its ${source.size} bytes end within the header`);
  }
  // A copy, since browsers do not decode shared memory.
  const bytes = (await source.read(8, length)).slice();
  return [8 + length, JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))];
}

/**
 * What a file is whose first nine bytes start no graph file.
 * @param {Uint8Array} lead
 */
function describeForeign(lead) {
  // The upper half of a header's length is zero, which no other model's start is.
  if (lead.subarray(4, 8).some(Boolean)) {
    const advice = 'not a WebNN graph file: run `webnn convert` on it, from the Python package';
    if (lead[0] === ONNX_VERSION_TAG && ONNX_FIELD_TAGS.includes(lead[2]))
      return `is an ONNX model, ${advice}`;
    if (new TextDecoder().decode(lead.slice()).trimStart().startsWith('{'))
      return `is JSON, perhaps a oneDNN graph, ${advice}`;
  }
  return 'is not a WebNN graph file, or is damaged at its start';
}

/**
 * @param {any} header
 * @param {string} name
 */
function parseGraph({ __metadata__: metadata }, name) {
  if (metadata?.format !== 'webnn-graph') {
    throw new BadFile('is not a WebNN graph file, or is damaged: it names no such format');
  }
  const version = Number(metadata.version);
  if (version > VERSION) {
    throw new DOMException(
      `load: ${name} has format version ${version}, newer than this release's ${VERSION}: upgrade webnn-openvino`,
      'NotSupportedError',
    );
  }
  if (
    !(Number.isInteger(version) && version >= 1) ||
    `${xxh32(new TextEncoder().encode(metadata.graph))}` !== metadata.checksum
  ) {
    throw new BadFile('is damaged: the graph does not match its checksum');
  }
  return JSON.parse(metadata.graph);
}

/**
 * Each byte belongs to one tensor, so no more is allocated than the file holds.
 * @param {Source} source
 * @param {number} start
 * @param {any} header
 * @param {any[]} nodes
 */
async function readConstants(source, start, header, nodes) {
  const constants = nodes.filter((node) => node.op === 'constant');
  /** @type {[number, number][]} */
  const spans = constants.map((node) => header[node.tensor].data_offsets);
  let end = 0;
  for (const [first, last] of [...spans].sort((a, b) => a[0] - b[0])) {
    if (first !== end || !Number.isInteger(last) || last <= first) {
      throw new BadFile('is damaged: its tensors overlap or leave gaps');
    }
    end = last;
  }
  if (start + end !== source.size) {
    const problem = start + end > source.size ? 'truncated' : 'damaged';
    throw new BadFile(`is ${problem}: it has ${source.size} bytes, not ${start + end}`);
  }
  const found = await source.constants(spans.map(([first, last]) => [start + first, start + last]));
  const damaged = constants.find((node, i) => found[i].checksum !== node.checksum);
  if (damaged) throw new BadFile(`is damaged: ${damaged.tensor} does not match its checksum`);
  return found.values();
}

/**
 * @param {any} builder
 * @param {any} graph
 * @param {Iterator<{ data: unknown }>} constants
 */
function replay(builder, graph, constants) {
  /** @type {any[]} */
  const operands = [];
  /** @param {number} number */
  function operand(number) {
    if (Number.isInteger(number) && number in operands) return operands[number];
    throw new BadFile(`is damaged: operand ${number} is used before it is made`);
  }
  /** @type {(value: any) => any} */
  function decode(value) {
    if (Array.isArray(value)) return value.map(decode);
    if (typeof value !== 'object') return value;
    if ('axis' in value) return operand(value.operand).shape[value.axis];
    if ('operand' in value) return operand(value.operand);
    return 'bigint' in value ? BigInt(value.bigint) : Number(value.number);
  }
  for (const node of graph.nodes) {
    const { op, dataType, shape } = node;
    if (op === 'input') {
      operands.push(builder.input(node.name, { dataType, shape }));
    } else if (op === 'constant') {
      operands.push(builder.constant({ dataType, shape }, constants.next().value.data));
    } else if (
      typeof op !== 'string' ||
      op in Object.prototype ||
      NOT_OPERATORS.includes(op) ||
      typeof builder[op] !== 'function'
    ) {
      throw new BadFile(`is damaged: ${JSON.stringify(op)} is no operator`);
    } else {
      const options = Object.fromEntries(
        Object.entries(node.options).map(([name, value]) => [name, decode(value)]),
      );
      operands.push(...[builder[op](...decode(node.arguments), options)].flat());
    }
  }
  for (const name of graph.unneededInputs ?? []) declareUnneeded(builder, name);
  return Object.fromEntries(
    graph.outputs.map((/** @type {any} */ output) => [output.name, operand(output.operand)]),
  );
}

/**
 * An input that an operator reads leaves its name free. A name that is taken is declared.
 * @param {any} builder
 * @param {string} name
 */
function declareUnneeded(builder, name) {
  try {
    builder.identity(builder.input(name, { dataType: 'float32', shape: [] }));
  } catch (error) {
    if (/** @type {Error} */ (error).name !== 'TypeError') throw error;
  }
}
