// Finds the edges of a disc with a Sobel filter, blocking and not, and draws them.
import { ml, MLGraphBuilder } from 'webnn-openvino';

const SIZE = 17;

const context = await ml.createContext();
const builder = new MLGraphBuilder(context);
const image = builder.input('image', { dataType: 'float32', shape: [1, 1, SIZE, SIZE] });
const sobel = builder.constant(
  { dataType: 'float32', shape: [2, 1, 3, 3] },
  Float32Array.of(-1, 0, 1, -2, 0, 2, -1, 0, 1, -1, -2, -1, 0, 0, 0, 1, 2, 1),
);
const slopes = builder.conv2d(image, sobel, { padding: [1, 1, 1, 1] });
const graph = await builder.build({ edges: builder.reduceL2(slopes, { axes: [0, 1] }) });

const middle = (SIZE - 1) / 2;
const disc = Float32Array.from({ length: SIZE * SIZE }, (_, i) =>
  Number(Math.hypot(Math.floor(i / SIZE) - middle, (i % SIZE) - middle) < 6),
);

const { edges } = context.computeSync(graph, { image: disc }).outputs;
const later = await context.compute(graph, { image: disc });
for (let start = 0; start < edges.length; start += SIZE) {
  console.log(
    Array.from(edges.subarray(start, start + SIZE), (strength) =>
      strength > 3 ? '##' : '. ',
    ).join(''),
  );
}
const agree = edges.every((strength, i) => strength === later.outputs.edges[i]);
console.log('Node: computeSync and compute agree:', agree);
