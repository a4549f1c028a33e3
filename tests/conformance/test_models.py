"""Blocks of real networks on every path, against NumPy and against OpenVINO's own API."""

import numpy as np
import openvino
import openvino.opset13 as ov
import pytest

from tests import reference
from tests.conformance.cases import apply_operators
from tests.conformance.distance import assert_within, relative_distance
from tests.conformance.runners import compute_everywhere
from tests.conformance.writer import written


def resnet(b):
    def layer(x, depth, size, stride=1):
        kernel = b.weights(32, depth, size, size, scale=0.06)
        return b.norm(b.conv2d(x, kernel, padding=[size // 2] * 4, strides=[stride] * 2), 32)

    x = b.relu(layer(b.input(2, 3, 48, 48), 3, 7, 2))
    x = b.maxPool2d(x, windowDimensions=[3, 3], strides=[2, 2], padding=[1] * 4)
    x = b.relu(b.add(x, layer(b.relu(layer(x, 32, 3)), 32, 3)))
    features = b.reshape(b.averagePool2d(x), [2, 32])
    return b.gemm(features, b.weights(32, 10), c=b.weights(10))


def mobilenet(b):
    def relu6(x):
        return b.clamp(x, minValue=0, maxValue=6)

    x = b.input(1, 8, 28, 28)
    y = relu6(b.norm(b.conv2d(x, b.weights(48, 8, 1, 1)), 48))
    y = relu6(b.norm(b.conv2d(y, b.weights(48, 1, 3, 3), padding=[1] * 4, groups=48), 48))
    return b.add(x, b.norm(b.conv2d(y, b.weights(8, 48, 1, 1)), 8))


def bert(b):
    def dense(x, rows, columns):
        return b.add(b.matmul(x, b.weights(rows, columns, scale=0.1)), b.weights(columns))

    def heads(x, order):
        return b.transpose(b.reshape(dense(x, 64, 64), [2, 24, 4, 16]), permutation=order)

    ids = b.case.add_input(b.numbers.integers(0, 500, (2, 24), np.int32))
    x = b.gather(b.weights(500, 64), ids)
    scores = b.mul(b.matmul(heads(x, [0, 2, 1, 3]), heads(x, [0, 2, 3, 1])), b.constant(0.25))
    mixed = b.matmul(b.softmax(scores, 3), heads(x, [0, 2, 1, 3]))
    mixed = b.reshape(b.transpose(mixed, permutation=[0, 2, 1, 3]), [2, 24, 64])
    x = b.layerNormalization(b.add(x, dense(mixed, 64, 64)), axes=[2])
    return b.layerNormalization(b.add(x, dense(b.gelu(dense(x, 64, 256)), 256, 64)), axes=[2])


def split_and_concat(b):
    first, second, third = b.split(b.input(3, 9), [2, 3, 4], axis=1, results=3)
    return [b.concat([third, b.clamp(first, minValue=-0.5, maxValue=0.5)], 1), second]


def lstm(b):
    weights = b.weights(1, 64, 8, scale=0.3), b.weights(1, 64, 16, scale=0.3)
    return b.lstm(b.input(5, 2, 8), *weights, 5, 16, bias=b.weights(1, 64), results=2)


def _convolution(x, kernel, padding=(0,) * 4, strides=(1, 1), groups=1):
    grouped = ov.reshape(kernel, [groups, -1, *list(kernel.shape)[1:]], False)
    return ov.group_convolution(x, grouped, strides, padding[::2], padding[1::2], [1, 1])


def _lstm(x, weight, recurrent_weight, steps, size, bias):
    def fico(iofc):
        return ov.gather(iofc, np.arange(4 * size).reshape(4, -1)[[2, 0, 3, 1]].ravel(), 1)

    batch = x.shape[1]
    zeros, lengths = np.zeros((batch, 1, size), np.float32), np.full(batch, steps, np.int32)
    weights = map(fico, (weight, recurrent_weight, bias))
    rows = ov.transpose(x, [1, 0, 2])
    sequence = ov.lstm_sequence(rows, zeros, zeros, lengths, *weights, size, "FORWARD")
    return [ov.transpose(state, [1, 0, 2]) for state in sequence.outputs()[1:]]


def _max_pool(x, windowDimensions, strides, padding):
    return ov.max_pool(x, strides, [1, 1], padding[::2], padding[1::2], windowDimensions).output(0)


IN_OPENVINO = {
    "add": ov.add,
    "averagePool2d": lambda x: ov.reduce_mean(x, [2, 3], True),
    "batchNormalization": lambda x, mean, variance, scale, bias, axis: ov.batch_norm_inference(
        x, scale, bias, mean, variance, 1e-5
    ),
    "clamp": lambda x, minValue, maxValue: ov.clamp(x, minValue, maxValue),
    "concat": ov.concat,
    "conv2d": _convolution,
    "gather": lambda x, indices: ov.gather(x, indices, 0),
    "gelu": lambda x: ov.gelu(x, "erf"),
    "gemm": lambda a, b, c: ov.add(ov.matmul(a, b, False, False), c),
    "layerNormalization": lambda x, axes: ov.mvn(x, axes, True, 1e-5, "inside_sqrt"),
    "lstm": _lstm,
    "matmul": lambda a, b: ov.matmul(a, b, False, False),
    "maxPool2d": _max_pool,
    "mul": ov.multiply,
    "relu": ov.relu,
    "reshape": lambda x, shape: ov.reshape(x, shape, False),
    "softmax": ov.softmax,
    "split": lambda x, sizes, axis: ov.variadic_split(x, axis, sizes).outputs(),
    "transpose": lambda x, permutation: ov.transpose(x, permutation),
}


def in_openvino(case):
    operands = {
        name: ov.constant(x.values) if x.constant else ov.parameter(x.values.shape, x.values.dtype)
        for name, x in case.inputs.items()
    }
    apply_operators(case.operators, operands, lambda name, a, o: IN_OPENVINO[name](*a, **o))
    inputs = {name: x.values for name, x in case.inputs.items() if not x.constant}
    model = openvino.Model(
        [ov.result(operands[name]) for name in case.outputs], [operands[name] for name in inputs]
    )
    compiled = openvino.compile_model(model, "CPU", {"EXECUTION_MODE_HINT": "ACCURACY"})
    return dict(zip(case.outputs, compiled(list(inputs.values())).values(), strict=True))


@pytest.mark.parametrize("formula", [resnet, mobilenet, bert, split_and_concat, lstm])
def test_block(formula):
    case = written(formula)
    ((_, results),) = compute_everywhere([case])
    for expected in (reference.evaluate(case), in_openvino(case)):
        for name in case.outputs:
            assert_within(relative_distance, 1e-5, results[name], expected[name], name)
