"""Finds the edges of a disc with a Sobel filter, blocking and not, and draws them."""

import asyncio

import numpy as np

import webnn

SIZE = 17

context = webnn.create_context()
builder = webnn.MLGraphBuilder(context)
image = builder.input("image", [1, 1, SIZE, SIZE], "float32")
sobel = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]], np.float32)
slopes = builder.conv2d(
    image, builder.constant(np.stack([sobel, sobel.T])[:, None]), padding=[1, 1, 1, 1]
)
graph = builder.build_sync({"edges": builder.reduce_l2(slopes, axes=[0, 1])})

rows, columns = np.indices((SIZE, SIZE)) - SIZE // 2
inputs = {"image": (np.hypot(rows, columns) < 6).astype(np.float32)[None, None]}


async def main() -> None:
    edges = context.compute_sync(graph, inputs)["edges"]
    later = await context.compute(graph, inputs)
    for row in edges:
        print("".join("##" if strength > 3 else ". " for strength in row))
    print("Python: compute_sync and compute agree:", np.array_equal(edges, later["edges"]))


asyncio.run(main())
