// Names what is in a photo, with ResNet-18: node classify.mjs photo.jpg
import sharp from 'sharp';
import { ml } from 'webnn-openvino';
import { buildResNet18 } from './resnet18.mjs';

/**
 * @param {string} model
 * @param {string} file
 */
async function download(model, file) {
  const response = await fetch(`https://huggingface.co/${model}/resolve/main/${file}`);
  if (!response.ok) throw new Error(`cannot download ${model}/${file}: ${response.statusText}`);
  return response;
}

/** @param {string} path */
async function readPhoto(path) {
  const pixels = await sharp(path)
    .rotate()
    .resize(224, 224)
    .removeAlpha()
    .toColorspace('srgb')
    .raw()
    .toBuffer();
  const [means, deviations] = [
    [0.485, 0.456, 0.406],
    [0.229, 0.224, 0.225],
  ];
  const area = 224 * 224;
  return Float32Array.from({ length: 3 * area }, (_, i) => {
    const channel = Math.floor(i / area);
    return (pixels[3 * (i % area) + channel] / 255 - means[channel]) / deviations[channel];
  });
}

if (process.argv.length !== 3) {
  console.error('Usage: node classify.mjs photo.jpg');
  process.exit(1);
}
const image = await readPhoto(process.argv[2]);
const weights = await (await download('timm/resnet18.a1_in1k', 'model.safetensors')).arrayBuffer();
const { id2label } = await (await download('microsoft/resnet-50', 'config.json')).json();

const context = await ml.createContext();
const graph = await buildResNet18(context, weights);
const { probabilities } = (await context.compute(graph, { image })).outputs;
const ranked = [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
for (const index of ranked.slice(0, 3)) {
  console.log(`${(100 * probabilities[index]).toFixed(1)}% ${id2label[index]}`);
}
