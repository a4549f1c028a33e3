"""Attention and rotary embeddings."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

from ..._importing.dimensions import Dim, Size, greatest, is_fixed
from ..._importing.tensor import Tensor, concat
from .._data_types import numpy_type
from .._registry import Node, Outputs, converts
from .indexing import look_up

# A window reaches no further, so that adding it to a position cannot overflow.
LONGEST_WINDOW = 1 << 30


def split_heads(x: Tensor, heads: Size) -> Tensor:
    """[batch, sequence, hidden] as [batch, heads, sequence, head size]."""
    return x.reshape([*x.shape[:2], heads, -1]).transpose(0, 2, 1, 3)


def merge_heads(x: Tensor) -> Tensor:
    return x.transpose(0, 2, 1, 3).reshape([x.shape[0], x.shape[2], -1])


def after_past(past: Tensor | None, new: Tensor) -> Tensor:
    return concat([past, new], 2) if past else new


def _repeat_heads(x: Tensor, heads: Size) -> Tensor:
    batch, own_heads, *rest = x.shape
    if own_heads == heads:
        return x
    repeated = x.unsqueeze(2).expand([batch, own_heads, heads // own_heads, *rest])
    return repeated.reshape([batch, heads, *rest])


def visibility(
    node: Node, queries: Size, keys: Size, offset: Tensor | Size, behind: int, ahead: int
) -> list[Tensor]:
    """Conditions for a query to see a key: at most so far behind or ahead, unless that is -1."""
    if behind < 0 and ahead < 0:
        return []
    own, others = node.positions(queries).unsqueeze(1) + offset, node.positions(keys)
    both = queries + keys
    reach = both if isinstance(both, int) else LONGEST_WINDOW
    conditions = [others >= own - min(behind, reach)] if behind >= 0 else []
    return conditions + ([others <= own + min(ahead, reach)] if ahead >= 0 else [])


def hiding(conditions: Sequence[Tensor], fill: float = -math.inf) -> Tensor | None:
    """A float32 bias, which is `fill` wherever a condition fails."""
    if not conditions:
        return None
    is_seen = functools.reduce(Tensor.__and__, conditions)
    return is_seen.choose(is_seen.emitter.constant(0, "float32"), fill)


def total_bias(*parts: Tensor | None) -> Tensor | None:
    present = [part.widened() for part in parts if part]
    return sum(present[1:], present[0]) if present else None


class Stages(NamedTuple):
    """In the order of Attention's qk_matmul_output_mode, and then the result."""

    products: Tensor
    capped: Tensor
    biased: Tensor
    weights: Tensor
    result: Tensor


def attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    bias: Tensor | None,
    scale: float | None,
    softcap: float = 0.0,
    precision: int = 0,
) -> Stages:
    """In float32, since products, scales and mask values all pass float16's range."""
    _, heads, _, head_size = query.shape
    key, value = (_repeat_heads(each.widened(), heads) for each in (key, value))
    products = query.widened() @ key.swap_axes(2, 3)
    if scale is None and isinstance(head_size, Dim):
        products = products / products.like(head_size).apply("sqrt")
    else:
        products = products * (int(head_size) ** -0.5 if scale is None else scale)
    capped = (products / softcap).apply("tanh") * softcap if softcap > 0 else products
    biased = capped.plus(bias)
    logits = biased.cast(numpy_type(precision)) if precision else biased
    weights = logits.apply("softmax", 3).cast(value.dtype)
    return Stages(products, capped, biased, weights, weights @ value)


def _zeroed_where_blind(stages: Stages, bias: Tensor) -> Stages:
    """A query that sees no key gets zeros. Selecting last keeps the steps before it fusable."""
    is_blind = bias.reduce("max", [-1]).equals(-math.inf)
    if is_blind.is_known and not is_blind.array().any():
        return stages
    weights, result = is_blind.choose(0, stages.weights), is_blind.choose(0, stages.result)
    return stages._replace(weights=weights, result=result)


def _mask_over_keys(node: Node, mask: Tensor, keys: Size) -> Tensor:
    """A short mask hides the last keys from opset 24 on. Before that, it can only broadcast."""
    if not mask.rank:
        return mask.reshape([1])
    if node.opset >= 24:
        longest = greatest(mask.shape[-1], keys)
        mask = mask.pad_end(-1, longest, 0 if mask.dtype == bool else -math.inf)
    if mask.shape[-1] not in (1, keys) and is_fixed([mask.shape[-1], keys]):
        raise TypeError(f"the mask {list(mask.shape)} does not broadcast over {keys} keys")
    return mask


@converts("Attention")
def attention(
    node: Node,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None = None,
    past_key: Tensor | None = None,
    past_value: Tensor | None = None,
    lengths: Tensor | None = None,
    *,
    is_causal: int = 0,
    q_num_heads: int = 0,
    kv_num_heads: int = 0,
    scale: float | None = None,
    softcap: float = 0.0,
    softmax_precision: int = 0,
    qk_matmul_output_mode: int = 0,
    left_window_size: int = -1,
    right_window_size: int = -1,
) -> Outputs:
    is_merged = query.rank == 3
    if is_merged:
        query = split_heads(query, q_num_heads)
        key, value = split_heads(key, kv_num_heads), split_heads(value, kv_num_heads)
    key, value = after_past(past_key, key), after_past(past_value, value)
    queries, keys = query.shape[2], key.shape[2]

    bias: Tensor | None = None
    conditions: list[Tensor] = []
    offset: Tensor | Size = past_key.shape[2] if past_key else 0
    if mask:
        mask = mask if mask.dtype == bool else mask.cast("float32")
        mask = _mask_over_keys(node, mask, keys)
        bias, conditions = (None, [mask]) if mask.dtype == bool else (mask, [])
    if lengths:
        ends = lengths.cast("int32").along(0, 4)
        conditions.append(node.positions(keys) < ends)
        offset = ends - queries
    ahead = 0 if is_causal else right_window_size
    conditions += visibility(node, queries, keys, offset, left_window_size, ahead)
    bias = total_bias(hiding(conditions), bias)

    stages = attend(query, key, value, bias, scale, softcap, softmax_precision)
    if bias and (mask or lengths or left_window_size >= 0):
        stages = _zeroed_where_blind(stages, bias)
    result = merge_heads(stages.result) if is_merged else stages.result
    return result.cast(query.dtype), key, value, stages[qk_matmul_output_mode].cast(query.dtype)


def rotate(x: Tensor, cos: Tensor, sin: Tensor, interleaved: int) -> Tensor:
    """Turns pairs at the front of the last axis by the angles, and leaves the rest."""
    half = cos.shape[-1]
    if interleaved:
        real, imaginary = x.part(-1, 0, 2 * half, 2), x.part(-1, 1, 2 * half, 2)
    else:
        real, imaginary = x.part(-1, 0, half), x.part(-1, half, 2 * half)
    turned = [real * cos - imaginary * sin, real * sin + imaginary * cos]
    if interleaved:
        turned = [concat([each.unsqueeze(-1) for each in turned], -1).reshape([*x.shape[:-1], -1])]
    return concat([*turned, x.part(-1, 2 * half, x.shape[-1])], -1)


@converts("RotaryEmbedding")
def rotary_embedding(
    node: Node,
    x: Tensor,
    cos: Tensor,
    sin: Tensor,
    positions: Tensor | None = None,
    *,
    interleaved: int = 0,
    num_heads: Size = 0,
    rotary_embedding_dim: Size = 0,
) -> Tensor:
    heads, head_axis = (x, 1) if x.rank == 4 else (x.reshape([*x.shape[:2], num_heads, -1]), 2)
    half = (heads.shape[3] if rotary_embedding_dim == 0 else rotary_embedding_dim) // 2
    cos, sin = (
        (look_up(table, positions) if positions else table).part(-1, 0, half).unsqueeze(head_axis)
        for table in (cos, sin)
    )
    return rotate(heads, cos, sin, interleaved).reshape(x.shape)
