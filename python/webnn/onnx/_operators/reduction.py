"""Reductions and scans."""

from collections.abc import Sequence

from ..._importing.dimensions import fixed, product
from ..._importing.tensor import Tensor, concat
from ..._names import snake_case
from .._registry import Node, converts, integers


@converts(
    "ReduceSum",
    "ReduceMean",
    "ReduceProd",
    "ReduceMax",
    "ReduceMin",
    "ReduceSumSquare",
    known=["axes_input"],
)
@converts("ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", known=["axes_input"])
def reduce(
    node: Node,
    x: Tensor,
    axes_input: Tensor | None = None,
    *,
    axes: Sequence[int] = (),
    keepdims: int = 1,
    noop_with_empty_axes: int = 0,
) -> Tensor:
    axes = integers(axes_input or axes, "axes") or range(0 if noop_with_empty_axes else x.rank)
    kind = snake_case(node.op_type).removeprefix("reduce_").replace("prod", "product")
    if kind == "mean" and not x.is_float:
        return x.reduce("sum", axes, bool(keepdims)) / product(x.shape[axis] for axis in axes)
    result = x.reduce(kind, axes, bool(keepdims))
    if kind == "sum":
        node.memo.summands[result] = x, axes, bool(keepdims)
    return result


@converts("Log")
def log(node: Node, x: Tensor) -> Tensor:
    if x not in node.memo.summands:
        return x.apply("log")
    # As one operator, a sum near 1 is not rounded before its logarithm is taken.
    summands, axes, keep = node.memo.summands[x]
    return summands.reduce("log_sum", axes, keep)


@converts("ArgMax", "ArgMin")
def arg_extreme(
    node: Node, x: Tensor, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0
) -> Tensor:
    axis = x.axis(axis)
    searched = x.apply("reverse", axes=[axis]) if select_last_index else x
    index = searched.apply(
        snake_case(node.op_type), axis, keep_dimensions=bool(keepdims), output_data_type="int64"
    )
    return index.like(x.shape[axis] - 1) - index if select_last_index else index


@converts("CumSum", known=["axis"])
def cumulative_sum(
    node: Node, x: Tensor, axis: Tensor, *, exclusive: int = 0, reverse: int = 0
) -> Tensor:
    along = x.axis(axis.item("axis"))
    return x.apply("cumulative_sum", along, exclusive=bool(exclusive), reversed=bool(reverse))


@converts("CumProd", known=["axis"])
def cumulative_product(
    node: Node, x: Tensor, axis: Tensor, *, exclusive: int = 0, reverse: int = 0
) -> Tensor:
    along = x.axis(axis.item("axis"))
    size = fixed(x.shape[along])

    def shifted(values: Tensor, distance: int) -> Tensor:
        ones = node.filled(values.part(along, 0, distance).shape, 1, x.dtype)
        if reverse:
            return concat([values.part(along, distance, size), ones], along)
        return concat([ones, values.part(along, 0, size - distance)], along)

    result = shifted(x, 1) if exclusive else x
    for step in range((size - 1).bit_length()):
        result = result * shifted(result, 1 << step)
    return result
