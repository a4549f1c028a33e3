// What MLGraphBuilder's methods do. The class itself is generated.
'use strict';

const { contexts } = require('./context.js');
const { FileConstant } = require('./file-source.js');
const { MLGraph } = require('./graph.js');
const { native, started } = require('./native.js');
const { MLOperand } = require('./operand.js');
const { tensors } = require('./tensor.js');
const idl = require('./webidl.js');

/** @param {unknown} fields */
const operandOf = (fields) => new MLOperand(idl.INTERNAL, fields);

/**
 * @param {unknown} outputs
 * @returns {[string[], unknown[]]}
 */
function toOutputs(outputs) {
  const [names, operands] = idl.toRecord(outputs, 'build: outputs', idl.toOperand);
  // Names that differ only in lone surrogates are one name.
  const distinct = new Map(names.map((name, i) => [idl.toText(name), operands[i]]));
  return [[...distinct.keys()], [...distinct.values()]];
}

class BuilderState {
  #context;
  #handle;

  /** @param {unknown} context */
  constructor(context) {
    this.#context = contexts.of(context, 'MLGraphBuilder: context');
    this.#handle = native.createBuilder(this.#context.handle);
  }

  /**
   * @param {unknown} name
   * @param {unknown} descriptor
   */
  input(name, descriptor) {
    const text = idl.toText(name);
    const fields = idl.toDescriptor(descriptor, 'input', idl.toDimensions);
    return operandOf(native.addInput(this.#handle, text, ...fields));
  }

  /**
   * @param {unknown} first
   * @param {unknown[]} rest
   */
  constant(first, rest) {
    if (rest.length === 0) {
      return operandOf(
        native.addTensor(this.#handle, tensors.of(first, 'constant: a lone argument').handle),
      );
    }
    if (typeof first === 'string')
      return operandOf(native.addScalar(this.#handle, first, idl.toNumber(rest[0])));
    const descriptor = idl.toDescriptor(first, 'constant');
    const data = rest[0] instanceof FileConstant ? rest[0].place : [idl.toView(rest[0])];
    return operandOf(native.addConstant(this.#handle, ...descriptor, ...data));
  }

  /**
   * @param {string} operator
   * @param {string} label
   * @param {unknown[]} values
   * @returns {MLOperand[]}
   */
  add(operator, label, values) {
    return [...native.addOperator(this.#handle, operator, label, values)].map(operandOf);
  }

  /** @param {unknown} outputs */
  async build(outputs) {
    const named = toOutputs(outputs);
    const built = await started((done) => native.build(this.#handle, ...named, done));
    this.#context.requireNotLost('build');
    return new MLGraph(idl.INTERNAL, built);
  }

  /** @param {unknown} outputs */
  buildSync(outputs) {
    return new MLGraph(idl.INTERNAL, native.buildSync(this.#handle, ...toOutputs(outputs)));
  }
}

exports.BuilderState = BuilderState;
