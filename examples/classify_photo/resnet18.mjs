import { MLGraphBuilder } from 'webnn-openvino';

/** @import { MLContext, MLOperand } from 'webnn-openvino' */

/**
 * @param {MLContext} context
 * @param {ArrayBuffer} file The bytes of timm's model.safetensors.
 */
export function buildResNet18(context, file) {
  const builder = new MLGraphBuilder(context);
  const dataStart = 8 + Number(new DataView(file).getBigUint64(0, true));
  const tensors = JSON.parse(new TextDecoder().decode(file.slice(8, dataStart)));

  /** @param {string} name */
  function weight(name) {
    const [first, last] = tensors[name].data_offsets;
    const bytes = new Uint8Array(file, dataStart + first, last - first);
    return builder.constant({ dataType: 'float32', shape: tensors[name].shape }, bytes);
  }

  /** @type {(input: MLOperand, conv: string, norm: string, stride: number) => MLOperand} */
  function layer(input, conv, norm, stride) {
    const kernel = weight(`${conv}.weight`);
    const padding = Array(4).fill(Math.floor(kernel.shape[2] / 2));
    return builder.batchNormalization(
      builder.conv2d(input, kernel, { padding, strides: [stride, stride] }),
      weight(`${norm}.running_mean`),
      weight(`${norm}.running_var`),
      { scale: weight(`${norm}.weight`), bias: weight(`${norm}.bias`) },
    );
  }

  const image = builder.input('image', { dataType: 'float32', shape: [1, 3, 224, 224] });
  let x = builder.relu(layer(image, 'conv1', 'bn1', 2));
  x = builder.maxPool2d(x, { windowDimensions: [3, 3], strides: [2, 2], padding: [1, 1, 1, 1] });
  for (const block of [1, 2, 3, 4].flatMap((stage) => [`layer${stage}.0`, `layer${stage}.1`])) {
    const shrinks = `${block}.downsample.0.weight` in tensors;
    let y = builder.relu(layer(x, `${block}.conv1`, `${block}.bn1`, shrinks ? 2 : 1));
    y = layer(y, `${block}.conv2`, `${block}.bn2`, 1);
    if (shrinks) x = layer(x, `${block}.downsample.0`, `${block}.downsample.1`, 2);
    x = builder.relu(builder.add(x, y));
  }
  const features = builder.reduceMean(x, { axes: [2, 3] });
  const logits = builder.gemm(features, weight('fc.weight'), {
    c: weight('fc.bias'),
    bTranspose: true,
  });
  return builder.build({ logits, probabilities: builder.softmax(logits, 1) });
}
