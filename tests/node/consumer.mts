// Compiles only if the types accept the right calls and refuse the wrong ones.
import { MLContext, MLGraphBuilder, load, ml } from 'webnn-openvino';
import type { MLOperand, MLOperandDataType, MLOperandDescriptor } from 'webnn-openvino';
import 'webnn-openvino/global';

const context: MLContext = await navigator.ml.createContext({ precision: 'high', engine: 'auto' });
const builder = new MLGraphBuilder(context);
const descriptor: MLOperandDescriptor = { dataType: 'float32', shape: [2] };
const x = builder.input('x', descriptor);
const halves: MLOperand[] = builder.split(builder.clamp(x, { minValue: 1n }), 2);
const loaded: Record<string, MLOperand> = await load(builder, new URL('file:///model.webnn'));
const graph: MLGraph = await builder.build({ ...loaded, y: halves[0] });
graph.engine satisfies 'native' | 'openvino';
const { inputs, outputs } = await context.compute(graph, { x: new Float32Array(2) });
inputs.x satisfies Float32Array;
outputs.y satisfies ArrayBufferView;
const tensor = await context.createTensor({ ...descriptor, readable: true });
(await context.readTensor(tensor)) satisfies ArrayBuffer;
context.readTensorSync(tensor, new SharedArrayBuffer(8)) satisfies undefined;
context.opSupportLimits().conv2d.filter.dataTypes satisfies MLOperandDataType[];
const open = builder.input('open', { dataType: 'float32', shape: [1, 'seq'] });
builder.reshapeDynamic(builder.reshape(open, [open.shape[1]]), builder.shape(open));
context.computeSync(graph, { x: { data: inputs.x, shape: [2] } }).shapes.y[0] satisfies number;
graph.computeShapes({ x: [2] }).y satisfies number[];

// @ts-expect-error A tensor's size is a number.
context.createTensor({ dataType: 'float32', shape: ['seq'] });
// @ts-expect-error There is no such precision.
ml.createContextSync({ precision: 'lowest' });
// @ts-expect-error There is no such engine.
ml.createContextSync({ engine: 'fast' });
// @ts-expect-error There is no such data type.
builder.input('z', { dataType: 'float64', shape: [] });
// @ts-expect-error There is no such layout.
builder.conv2d(x, x, { inputLayout: 'chwn' });
// @ts-expect-error The axis is required.
builder.softmax(x);
// @ts-expect-error A tensor is no operand.
builder.relu(tensor);
// @ts-expect-error A plain array is no buffer.
context.computeSync(graph, { x: [1, 2] });
// @ts-expect-error relu has no filter.
context.opSupportLimits().relu.filter;
// @ts-expect-error Only `ml` makes contexts.
new MLContext();
// @ts-expect-error Attributes are read-only.
x.shape = [];
