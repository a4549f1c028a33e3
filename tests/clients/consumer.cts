// Compiles only if the types accept the right calls and refuse the wrong ones.
import 'webnn-openvino/transformers';
import { InferenceSession, Tensor } from 'webnn-openvino/onnxruntime';
import type { SessionOptions, TensorType, ValueMetadata } from 'webnn-openvino/onnxruntime';
import type { Tensor as CommonTensor } from '../../examples/clients/node_modules/onnxruntime-common/dist/cjs/tensor.js';

export async function use(foreign: CommonTensor) {
  const options: SessionOptions = { executionProviders: [{ name: 'webnn', precision: 'high' }] };
  const session: InferenceSession = await InferenceSession.create('model.onnx', options);
  await InferenceSession.create(new ArrayBuffer(8), 0, 8, options);
  session.inputMetadata satisfies readonly ValueMetadata[];
  const ids = new Tensor('int64', [1, 2], [1, 2]);
  ids.data satisfies BigInt64Array;
  const { y } = await session.run({ ids, foreign, x: new Tensor(Float32Array.of(1)) }, ['y']);
  y.type satisfies TensorType;
  await session.run({ ids }, { y }, { tag: 'again' });

  // @ts-expect-error There is no such type.
  new Tensor('float', [1]);
  // @ts-expect-error The array is another type's.
  new Tensor('float32', new Int32Array(1));
  // @ts-expect-error A feed is a tensor.
  await session.run({ x: new Float32Array(1) });
  // @ts-expect-error There is no such option.
  await InferenceSession.create('model.onnx', { threads: 1 });
}
