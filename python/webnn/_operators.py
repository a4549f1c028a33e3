# Generated from native/operators.toml by tools/generate.py. Do not edit.
"""The builder's operator methods."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from ._arrays import data_type_name
from ._enums import MLOperandDataType

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._arrays import DataTypeLike
    from ._enums import (
        MLConv2dFilterOperandLayout,
        MLConvTranspose2dFilterOperandLayout,
        MLGruWeightLayout,
        MLInputOperandLayout,
        MLInterpolationMode,
        MLLstmWeightLayout,
        MLPaddingMode,
        MLRecurrentNetworkActivation,
        MLRecurrentNetworkDirection,
        MLRoundingType,
    )
    from ._operand import MLOperand

__all__ = ["MLOperandDataType", "Operators"]


class Operators(ABC):
    @abstractmethod
    def _call(self, operator: str, label: str, *values: object) -> list[MLOperand]: ...

    def add(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """a + b, broadcast."""
        return self._call("add", label, a, b)[0]

    def sub(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """a - b, broadcast."""
        return self._call("sub", label, a, b)[0]

    def mul(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """a * b, broadcast."""
        return self._call("mul", label, a, b)[0]

    def div(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """a / b, broadcast. Integers are truncated toward zero."""
        return self._call("div", label, a, b)[0]

    def max(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """The greater of a and b, broadcast."""
        return self._call("max", label, a, b)[0]

    def min(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """The lesser of a and b, broadcast."""
        return self._call("min", label, a, b)[0]

    def pow(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """a to the power of b, broadcast."""
        return self._call("pow", label, a, b)[0]

    def equal(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a == b, else 0."""
        return self._call("equal", label, a, b)[0]

    def not_equal(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a != b, else 0."""
        return self._call("notEqual", label, a, b)[0]

    def greater(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a > b, else 0."""
        return self._call("greater", label, a, b)[0]

    def greater_or_equal(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a >= b, else 0."""
        return self._call("greaterOrEqual", label, a, b)[0]

    def lesser(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a < b, else 0."""
        return self._call("lesser", label, a, b)[0]

    def lesser_or_equal(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a <= b, else 0."""
        return self._call("lesserOrEqual", label, a, b)[0]

    def logical_and(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where neither a nor b is zero, else 0."""
        return self._call("logicalAnd", label, a, b)[0]

    def logical_or(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a or b is not zero, else 0."""
        return self._call("logicalOr", label, a, b)[0]

    def logical_xor(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """1 where exactly one of a and b is zero, else 0."""
        return self._call("logicalXor", label, a, b)[0]

    def logical_not(self, a: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a is zero, else 0."""
        return self._call("logicalNot", label, a)[0]

    def is_nan(self, a: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a is NaN, else 0."""
        return self._call("isNaN", label, a)[0]

    def is_infinite(self, a: MLOperand, *, label: str = "") -> MLOperand:
        """1 where a is an infinity, else 0."""
        return self._call("isInfinite", label, a)[0]

    def where(
        self,
        condition: MLOperand,
        true_value: MLOperand,
        false_value: MLOperand,
        *,
        label: str = "",
    ) -> MLOperand:
        """true_value where the condition is not zero, else false_value, all broadcast."""
        return self._call("where", label, condition, true_value, false_value)[0]

    def abs(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The absolute value of each element."""
        return self._call("abs", label, input)[0]

    def neg(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The negative of each element."""
        return self._call("neg", label, input)[0]

    def sign(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """-1, 0 or 1, by the sign of each element."""
        return self._call("sign", label, input)[0]

    def relu(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """max(0, x)."""
        return self._call("relu", label, input)[0]

    def ceil(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """Each element rounded up."""
        return self._call("ceil", label, input)[0]

    def floor(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """Each element rounded down."""
        return self._call("floor", label, input)[0]

    def round_even(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """Each element rounded to the nearest integer, ties to even."""
        return self._call("roundEven", label, input)[0]

    def sqrt(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The square root of each element."""
        return self._call("sqrt", label, input)[0]

    def reciprocal(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """1 / x."""
        return self._call("reciprocal", label, input)[0]

    def exp(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """e to the power of each element."""
        return self._call("exp", label, input)[0]

    def log(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The natural logarithm of each element."""
        return self._call("log", label, input)[0]

    def sin(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The sine of each element."""
        return self._call("sin", label, input)[0]

    def cos(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The cosine of each element."""
        return self._call("cos", label, input)[0]

    def tan(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The tangent of each element."""
        return self._call("tan", label, input)[0]

    def erf(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The error function of each element."""
        return self._call("erf", label, input)[0]

    def tanh(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The hyperbolic tangent of each element."""
        return self._call("tanh", label, input)[0]

    def sigmoid(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """1 / (1 + exp(-x))."""
        return self._call("sigmoid", label, input)[0]

    def gelu(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """x * (1 + erf(x / sqrt(2))) / 2."""
        return self._call("gelu", label, input)[0]

    def hard_swish(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """x * max(0, min(6, x + 3)) / 6."""
        return self._call("hardSwish", label, input)[0]

    def softplus(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """log(1 + exp(x))."""
        return self._call("softplus", label, input)[0]

    def softsign(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """x / (1 + abs(x))."""
        return self._call("softsign", label, input)[0]

    def clamp(
        self,
        input: MLOperand,
        *,
        min_value: float | None = None,
        max_value: float | None = None,
        label: str = "",
    ) -> MLOperand:
        """Each element held between min_value and max_value. An absent bound is no bound."""
        return self._call("clamp", label, input, min_value, max_value)[0]

    def elu(self, input: MLOperand, *, alpha: float = 1.0, label: str = "") -> MLOperand:
        """x where it is positive, else alpha * (exp(x) - 1)."""
        return self._call("elu", label, input, alpha)[0]

    def hard_sigmoid(
        self, input: MLOperand, *, alpha: float = 0.2, beta: float = 0.5, label: str = ""
    ) -> MLOperand:
        """max(0, min(1, alpha * x + beta))."""
        return self._call("hardSigmoid", label, input, alpha, beta)[0]

    def leaky_relu(self, input: MLOperand, *, alpha: float = 0.01, label: str = "") -> MLOperand:
        """x where it is positive, else alpha * x."""
        return self._call("leakyRelu", label, input, alpha)[0]

    def linear(
        self, input: MLOperand, *, alpha: float = 1.0, beta: float = 0.0, label: str = ""
    ) -> MLOperand:
        """alpha * x + beta."""
        return self._call("linear", label, input, alpha, beta)[0]

    def prelu(self, input: MLOperand, slope: MLOperand, *, label: str = "") -> MLOperand:
        """x where it is positive, else slope * x, broadcast."""
        return self._call("prelu", label, input, slope)[0]

    def cast(self, input: MLOperand, data_type: DataTypeLike, *, label: str = "") -> MLOperand:
        """Each element converted to data_type."""
        return self._call("cast", label, input, data_type_name(data_type))[0]

    def quantize_linear(
        self, input: MLOperand, scale: MLOperand, zero_point: MLOperand, *, label: str = ""
    ) -> MLOperand:
        """round_even(x / scale) + zero_point, saturated. A smaller scale covers blocks of the
        input."""
        return self._call("quantizeLinear", label, input, scale, zero_point)[0]

    def dequantize_linear(
        self, input: MLOperand, scale: MLOperand, zero_point: MLOperand, *, label: str = ""
    ) -> MLOperand:
        """(x - zero_point) * scale. A smaller scale covers blocks of the input."""
        return self._call("dequantizeLinear", label, input, scale, zero_point)[0]

    def identity(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The input, unchanged."""
        return self._call("identity", label, input)[0]

    def reshape(
        self, input: MLOperand, new_shape: Sequence[int | str], *, label: str = ""
    ) -> MLOperand:
        """The same elements in new_shape."""
        return self._call("reshape", label, input, new_shape)[0]

    def expand(
        self, input: MLOperand, new_shape: Sequence[int | str], *, label: str = ""
    ) -> MLOperand:
        """The input broadcast to new_shape."""
        return self._call("expand", label, input, new_shape)[0]

    def transpose(
        self, input: MLOperand, *, permutation: Sequence[int] | None = None, label: str = ""
    ) -> MLOperand:
        """The axes reordered by permutation, or reversed without one."""
        return self._call("transpose", label, input, permutation)[0]

    def concat(self, inputs: Sequence[MLOperand], axis: int, *, label: str = "") -> MLOperand:
        """The inputs joined along an axis."""
        return self._call("concat", label, inputs, axis)[0]

    def split(
        self, input: MLOperand, splits: int | Sequence[int], *, axis: int = 0, label: str = ""
    ) -> list[MLOperand]:
        """The input cut along an axis, into a number of equal parts or into a list of sizes."""
        return self._call("split", label, input, splits, axis)

    def slice(
        self,
        input: MLOperand,
        starts: Sequence[int],
        sizes: Sequence[int],
        *,
        strides: Sequence[int] | None = None,
        label: str = "",
    ) -> MLOperand:
        """The window at starts that spans sizes, taken in steps of strides."""
        return self._call("slice", label, input, starts, sizes, strides)[0]

    def pad(
        self,
        input: MLOperand,
        beginning_padding: Sequence[int],
        ending_padding: Sequence[int],
        *,
        mode: MLPaddingMode = "constant",
        value: float = 0,
        label: str = "",
    ) -> MLOperand:
        """The input with elements added at both ends of each axis."""
        return self._call("pad", label, input, beginning_padding, ending_padding, mode, value)[0]

    def reverse(
        self, input: MLOperand, *, axes: Sequence[int] | None = None, label: str = ""
    ) -> MLOperand:
        """The input backwards along axes, or along all without them."""
        return self._call("reverse", label, input, axes)[0]

    def tile(self, input: MLOperand, repetitions: Sequence[int], *, label: str = "") -> MLOperand:
        """The input repeated along each axis."""
        return self._call("tile", label, input, repetitions)[0]

    def triangular(
        self, input: MLOperand, *, upper: bool = True, diagonal: int = 0, label: str = ""
    ) -> MLOperand:
        """The upper or lower triangle of each matrix, with zeros elsewhere."""
        return self._call("triangular", label, input, upper, diagonal)[0]

    def gather(
        self, input: MLOperand, indices: MLOperand, *, axis: int = 0, label: str = ""
    ) -> MLOperand:
        """The slices along an axis that indices name."""
        return self._call("gather", label, input, indices, axis)[0]

    def gather_elements(
        self, input: MLOperand, indices: MLOperand, *, axis: int = 0, label: str = ""
    ) -> MLOperand:
        """For each index, the element that it names along an axis."""
        return self._call("gatherElements", label, input, indices, axis)[0]

    def gather_nd(self, input: MLOperand, indices: MLOperand, *, label: str = "") -> MLOperand:
        """The slices at the coordinates in the last axis of indices."""
        return self._call("gatherND", label, input, indices)[0]

    def scatter_elements(
        self,
        input: MLOperand,
        indices: MLOperand,
        updates: MLOperand,
        *,
        axis: int = 0,
        label: str = "",
    ) -> MLOperand:
        """The input with updates put where indices say along an axis."""
        return self._call("scatterElements", label, input, indices, updates, axis)[0]

    def scatter_nd(
        self, input: MLOperand, indices: MLOperand, updates: MLOperand, *, label: str = ""
    ) -> MLOperand:
        """The input with slices of updates put at the coordinates in the last axis of indices."""
        return self._call("scatterND", label, input, indices, updates)[0]

    def reduce_sum(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The sum over axes, or over all without them."""
        return self._call("reduceSum", label, input, axes, keep_dimensions)[0]

    def reduce_l1(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The sum of absolute values over axes, or over all without them."""
        return self._call("reduceL1", label, input, axes, keep_dimensions)[0]

    def reduce_sum_square(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The sum of squares over axes, or over all without them."""
        return self._call("reduceSumSquare", label, input, axes, keep_dimensions)[0]

    def reduce_product(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The product over axes, or over all without them."""
        return self._call("reduceProduct", label, input, axes, keep_dimensions)[0]

    def reduce_mean(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The mean over axes, or over all without them."""
        return self._call("reduceMean", label, input, axes, keep_dimensions)[0]

    def reduce_l2(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The root of the sum of squares over axes, or over all without them."""
        return self._call("reduceL2", label, input, axes, keep_dimensions)[0]

    def reduce_log_sum(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The logarithm of the sum over axes, or over all without them."""
        return self._call("reduceLogSum", label, input, axes, keep_dimensions)[0]

    def reduce_log_sum_exp(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The logarithm of the sum of exponentials over axes, or over all without them."""
        return self._call("reduceLogSumExp", label, input, axes, keep_dimensions)[0]

    def reduce_max(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The greatest element over axes, or over all without them."""
        return self._call("reduceMax", label, input, axes, keep_dimensions)[0]

    def reduce_min(
        self,
        input: MLOperand,
        *,
        axes: Sequence[int] | None = None,
        keep_dimensions: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The least element over axes, or over all without them."""
        return self._call("reduceMin", label, input, axes, keep_dimensions)[0]

    def arg_min(
        self,
        input: MLOperand,
        axis: int,
        *,
        keep_dimensions: bool = False,
        output_data_type: DataTypeLike = "int32",
        label: str = "",
    ) -> MLOperand:
        """The index of the first least element along an axis."""
        return self._call(
            "argMin", label, input, axis, keep_dimensions, data_type_name(output_data_type)
        )[0]

    def arg_max(
        self,
        input: MLOperand,
        axis: int,
        *,
        keep_dimensions: bool = False,
        output_data_type: DataTypeLike = "int32",
        label: str = "",
    ) -> MLOperand:
        """The index of the first greatest element along an axis."""
        return self._call(
            "argMax", label, input, axis, keep_dimensions, data_type_name(output_data_type)
        )[0]

    def cumulative_sum(
        self,
        input: MLOperand,
        axis: int,
        *,
        exclusive: bool = False,
        reversed: bool = False,
        label: str = "",
    ) -> MLOperand:
        """The running sum along an axis."""
        return self._call("cumulativeSum", label, input, axis, exclusive, reversed)[0]

    def softmax(self, input: MLOperand, axis: int, *, label: str = "") -> MLOperand:
        """exp(x) over its sum along an axis."""
        return self._call("softmax", label, input, axis)[0]

    def batch_normalization(
        self,
        input: MLOperand,
        mean: MLOperand,
        variance: MLOperand,
        *,
        scale: MLOperand | None = None,
        bias: MLOperand | None = None,
        axis: int = 1,
        epsilon: float = 1e-05,
        label: str = "",
    ) -> MLOperand:
        """(x - mean) / sqrt(variance + epsilon) * scale + bias, with one value of each along an
        axis."""
        return self._call(
            "batchNormalization", label, input, mean, variance, scale, bias, axis, epsilon
        )[0]

    def instance_normalization(
        self,
        input: MLOperand,
        *,
        scale: MLOperand | None = None,
        bias: MLOperand | None = None,
        epsilon: float = 1e-05,
        layout: MLInputOperandLayout = "nchw",
        label: str = "",
    ) -> MLOperand:
        """Each channel of each image brought to mean 0 and variance 1, then scaled and biased."""
        return self._call("instanceNormalization", label, input, scale, bias, epsilon, layout)[0]

    def layer_normalization(
        self,
        input: MLOperand,
        *,
        scale: MLOperand | None = None,
        bias: MLOperand | None = None,
        axes: Sequence[int] | None = None,
        epsilon: float = 1e-05,
        label: str = "",
    ) -> MLOperand:
        """The input brought to mean 0 and variance 1 over axes (all but the first without them),
        then scaled and biased."""
        return self._call("layerNormalization", label, input, scale, bias, axes, epsilon)[0]

    def matmul(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """The matrix product over the last two axes; the others are broadcast."""
        return self._call("matmul", label, a, b)[0]

    def gemm(
        self,
        a: MLOperand,
        b: MLOperand,
        *,
        c: MLOperand | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        a_transpose: bool = False,
        b_transpose: bool = False,
        label: str = "",
    ) -> MLOperand:
        """alpha * a @ b + beta * c."""
        return self._call("gemm", label, a, b, c, alpha, beta, a_transpose, b_transpose)[0]

    def conv2d(
        self,
        input: MLOperand,
        filter: MLOperand,
        *,
        padding: Sequence[int] = (0, 0, 0, 0),
        strides: Sequence[int] = (1, 1),
        dilations: Sequence[int] = (1, 1),
        groups: int = 1,
        input_layout: MLInputOperandLayout = "nchw",
        filter_layout: MLConv2dFilterOperandLayout = "oihw",
        bias: MLOperand | None = None,
        label: str = "",
    ) -> MLOperand:
        """A 2-D convolution. Padding is [top, bottom, left, right]."""
        return self._call(
            "conv2d",
            label,
            input,
            filter,
            padding,
            strides,
            dilations,
            groups,
            input_layout,
            filter_layout,
            bias,
        )[0]

    def conv_transpose2d(
        self,
        input: MLOperand,
        filter: MLOperand,
        *,
        padding: Sequence[int] = (0, 0, 0, 0),
        strides: Sequence[int] = (1, 1),
        dilations: Sequence[int] = (1, 1),
        output_padding: Sequence[int] = (0, 0),
        output_sizes: Sequence[int] | None = None,
        groups: int = 1,
        input_layout: MLInputOperandLayout = "nchw",
        filter_layout: MLConvTranspose2dFilterOperandLayout = "iohw",
        bias: MLOperand | None = None,
        label: str = "",
    ) -> MLOperand:
        """A 2-D transposed convolution. output_sizes, if given, replaces output_padding."""
        return self._call(
            "convTranspose2d",
            label,
            input,
            filter,
            padding,
            strides,
            dilations,
            output_padding,
            output_sizes,
            groups,
            input_layout,
            filter_layout,
            bias,
        )[0]

    def average_pool2d(
        self,
        input: MLOperand,
        *,
        window_dimensions: Sequence[int] | None = None,
        padding: Sequence[int] = (0, 0, 0, 0),
        strides: Sequence[int] = (1, 1),
        dilations: Sequence[int] = (1, 1),
        layout: MLInputOperandLayout = "nchw",
        output_shape_rounding: MLRoundingType = "floor",
        output_sizes: Sequence[int] | None = None,
        label: str = "",
    ) -> MLOperand:
        """The mean of each window, padding not counted. The default window is the whole image."""
        return self._call(
            "averagePool2d",
            label,
            input,
            window_dimensions,
            padding,
            strides,
            dilations,
            layout,
            output_shape_rounding,
            output_sizes,
        )[0]

    def l2_pool2d(
        self,
        input: MLOperand,
        *,
        window_dimensions: Sequence[int] | None = None,
        padding: Sequence[int] = (0, 0, 0, 0),
        strides: Sequence[int] = (1, 1),
        dilations: Sequence[int] = (1, 1),
        layout: MLInputOperandLayout = "nchw",
        output_shape_rounding: MLRoundingType = "floor",
        output_sizes: Sequence[int] | None = None,
        label: str = "",
    ) -> MLOperand:
        """The root of the sum of squares of each window. The default window is the whole image."""
        return self._call(
            "l2Pool2d",
            label,
            input,
            window_dimensions,
            padding,
            strides,
            dilations,
            layout,
            output_shape_rounding,
            output_sizes,
        )[0]

    def max_pool2d(
        self,
        input: MLOperand,
        *,
        window_dimensions: Sequence[int] | None = None,
        padding: Sequence[int] = (0, 0, 0, 0),
        strides: Sequence[int] = (1, 1),
        dilations: Sequence[int] = (1, 1),
        layout: MLInputOperandLayout = "nchw",
        output_shape_rounding: MLRoundingType = "floor",
        output_sizes: Sequence[int] | None = None,
        label: str = "",
    ) -> MLOperand:
        """The greatest element of each window. The default window is the whole image."""
        return self._call(
            "maxPool2d",
            label,
            input,
            window_dimensions,
            padding,
            strides,
            dilations,
            layout,
            output_shape_rounding,
            output_sizes,
        )[0]

    def resample2d(
        self,
        input: MLOperand,
        *,
        mode: MLInterpolationMode = "nearest-neighbor",
        scales: Sequence[float] = (1.0, 1.0),
        sizes: Sequence[int] | None = None,
        axes: Sequence[int] = (2, 3),
        label: str = "",
    ) -> MLOperand:
        """The input resized along two axes, to sizes if given, else by scales."""
        return self._call("resample2d", label, input, mode, scales, sizes, axes)[0]

    def gru(
        self,
        input: MLOperand,
        weight: MLOperand,
        recurrent_weight: MLOperand,
        steps: int | str,
        hidden_size: int,
        *,
        bias: MLOperand | None = None,
        recurrent_bias: MLOperand | None = None,
        initial_hidden_state: MLOperand | None = None,
        reset_after: bool = True,
        return_sequence: bool = False,
        direction: MLRecurrentNetworkDirection = "forward",
        layout: MLGruWeightLayout = "zrn",
        activations: Sequence[MLRecurrentNetworkActivation] = ("sigmoid", "tanh"),
        label: str = "",
    ) -> list[MLOperand]:
        """A gated recurrent unit over a sequence: the last hidden state, then with
        return_sequence every one."""
        return self._call(
            "gru",
            label,
            input,
            weight,
            recurrent_weight,
            steps,
            hidden_size,
            bias,
            recurrent_bias,
            initial_hidden_state,
            reset_after,
            return_sequence,
            direction,
            layout,
            activations,
        )

    def gru_cell(
        self,
        input: MLOperand,
        weight: MLOperand,
        recurrent_weight: MLOperand,
        hidden_state: MLOperand,
        hidden_size: int,
        *,
        bias: MLOperand | None = None,
        recurrent_bias: MLOperand | None = None,
        reset_after: bool = True,
        layout: MLGruWeightLayout = "zrn",
        activations: Sequence[MLRecurrentNetworkActivation] = ("sigmoid", "tanh"),
        label: str = "",
    ) -> MLOperand:
        """One step of a gated recurrent unit: the new hidden state."""
        return self._call(
            "gruCell",
            label,
            input,
            weight,
            recurrent_weight,
            hidden_state,
            hidden_size,
            bias,
            recurrent_bias,
            reset_after,
            layout,
            activations,
        )[0]

    def lstm(
        self,
        input: MLOperand,
        weight: MLOperand,
        recurrent_weight: MLOperand,
        steps: int | str,
        hidden_size: int,
        *,
        bias: MLOperand | None = None,
        recurrent_bias: MLOperand | None = None,
        peephole_weight: MLOperand | None = None,
        initial_hidden_state: MLOperand | None = None,
        initial_cell_state: MLOperand | None = None,
        return_sequence: bool = False,
        direction: MLRecurrentNetworkDirection = "forward",
        layout: MLLstmWeightLayout = "iofg",
        activations: Sequence[MLRecurrentNetworkActivation] = ("sigmoid", "tanh", "tanh"),
        label: str = "",
    ) -> list[MLOperand]:
        """A long short-term memory over a sequence: the last hidden and cell states, then with
        return_sequence every hidden one."""
        return self._call(
            "lstm",
            label,
            input,
            weight,
            recurrent_weight,
            steps,
            hidden_size,
            bias,
            recurrent_bias,
            peephole_weight,
            initial_hidden_state,
            initial_cell_state,
            return_sequence,
            direction,
            layout,
            activations,
        )

    def lstm_cell(
        self,
        input: MLOperand,
        weight: MLOperand,
        recurrent_weight: MLOperand,
        hidden_state: MLOperand,
        cell_state: MLOperand,
        hidden_size: int,
        *,
        bias: MLOperand | None = None,
        recurrent_bias: MLOperand | None = None,
        peephole_weight: MLOperand | None = None,
        layout: MLLstmWeightLayout = "iofg",
        activations: Sequence[MLRecurrentNetworkActivation] = ("sigmoid", "tanh", "tanh"),
        label: str = "",
    ) -> list[MLOperand]:
        """One step of a long short-term memory: the new hidden and cell states."""
        return self._call(
            "lstmCell",
            label,
            input,
            weight,
            recurrent_weight,
            hidden_state,
            cell_state,
            hidden_size,
            bias,
            recurrent_bias,
            peephole_weight,
            layout,
            activations,
        )

    def modulus_floor(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """The remainder of a / b rounded down, which has the sign of b; broadcast."""
        return self._call("modulusFloor", label, a, b)[0]

    def modulus_truncate(self, a: MLOperand, b: MLOperand, *, label: str = "") -> MLOperand:
        """The remainder of a / b rounded toward zero, which has the sign of a; broadcast."""
        return self._call("modulusTruncate", label, a, b)[0]

    def shape(self, input: MLOperand, *, label: str = "") -> MLOperand:
        """The size of each dimension of the input."""
        return self._call("shape", label, input)[0]

    def range(
        self, start: MLOperand, limit: MLOperand, delta: MLOperand, *, label: str = ""
    ) -> MLOperand:
        """start, start + delta and so on, up to but without limit. Each has one element."""
        return self._call("range", label, start, limit, delta)[0]

    def squeeze(
        self, input: MLOperand, *, axes: Sequence[int] | None = None, label: str = ""
    ) -> MLOperand:
        """The input without axes, whose size is 1, or without all of that size."""
        return self._call("squeeze", label, input, axes)[0]

    def unsqueeze(self, input: MLOperand, axes: Sequence[int], *, label: str = "") -> MLOperand:
        """The input with a dimension of 1 at each of axes, which are the result's."""
        return self._call("unsqueeze", label, input, axes)[0]

    def reshape_to_2d(self, input: MLOperand, *, axis: int = 1, label: str = "") -> MLOperand:
        """The input as a matrix, whose rows are its dimensions before axis."""
        return self._call("reshapeTo2d", label, input, axis)[0]

    def reshape_dynamic(
        self, input: MLOperand, new_shape: MLOperand, *, label: str = ""
    ) -> MLOperand:
        """reshape, to the sizes in an operand."""
        return self._call("reshapeDynamic", label, input, new_shape)[0]

    def expand_dynamic(
        self, input: MLOperand, new_shape: MLOperand, *, label: str = ""
    ) -> MLOperand:
        """expand, to the sizes in an operand."""
        return self._call("expandDynamic", label, input, new_shape)[0]

    def slice_dynamic(
        self,
        input: MLOperand,
        starts: MLOperand,
        sizes: MLOperand,
        *,
        strides: Sequence[int] | None = None,
        label: str = "",
    ) -> MLOperand:
        """slice, with starts and sizes in operands."""
        return self._call("sliceDynamic", label, input, starts, sizes, strides)[0]

    def pad_dynamic(
        self,
        input: MLOperand,
        beginning_padding: MLOperand,
        ending_padding: MLOperand,
        *,
        mode: MLPaddingMode = "constant",
        value: float = 0,
        label: str = "",
    ) -> MLOperand:
        """pad, with the padding in operands."""
        return self._call(
            "padDynamic", label, input, beginning_padding, ending_padding, mode, value
        )[0]

    def split_dynamic(
        self, input: MLOperand, splits: MLOperand, *, axis: int = 0, label: str = ""
    ) -> list[MLOperand]:
        """split, into the sizes in an operand."""
        return self._call("splitDynamic", label, input, splits, axis)

    def resample2d_dynamic(
        self,
        input: MLOperand,
        *,
        mode: MLInterpolationMode = "nearest-neighbor",
        scales: Sequence[float] = (1.0, 1.0),
        sizes: MLOperand | None = None,
        axes: Sequence[int] = (2, 3),
        label: str = "",
    ) -> MLOperand:
        """resample2d, with any sizes in an operand."""
        return self._call("resample2dDynamic", label, input, mode, scales, sizes, axes)[0]

    def tile_dynamic(
        self, input: MLOperand, repetitions: MLOperand, *, label: str = ""
    ) -> MLOperand:
        """tile, with the repetitions in an operand."""
        return self._call("tileDynamic", label, input, repetitions)[0]
