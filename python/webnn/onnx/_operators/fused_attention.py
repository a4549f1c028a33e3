"""ONNX Runtime's attention operators."""

from collections.abc import Callable, Sequence
from typing import Any

from ..._importing.data_types import UnsupportedError, finite_range
from ..._importing.dimensions import Size, equal, greatest, is_fixed
from ..._importing.tensor import Tensor, concat
from .._registry import MICROSOFT, Node, Outputs, converts, require
from .attention import (
    LONGEST_WINDOW,
    after_past,
    attend,
    hiding,
    merge_heads,
    rotary_embedding,
    split_heads,
    total_bias,
    visibility,
)
from .fused import matmul_integer_to_float
from .indexing import tensor_scatter


def _unpadded_keys(node: Node, mask: Tensor, batch: Size, keys: Size) -> Tensor:
    """From ends, ends and then starts, or a flag for each key."""
    if mask.rank in (2, 3):
        return (mask > 0).reshape([mask.shape[0], 1, mask.shape[1] if mask.rank == 3 else 1, keys])
    may_fit = mask.size in (batch, 2 * batch) or not is_fixed([mask.size, batch])
    require(mask.rank == 1 and may_fit, f"a mask of shape {mask.shape} is not supported")
    positions = node.positions(keys, mask.dtype)
    is_kept = positions < mask.part(0, 0, batch).along(0, 4)
    if mask.size != batch:
        # In a call that gives only ends, the starts are 0.
        starts = mask.pad_end(0, 2 * batch).part(0, batch, 2 * batch)
        is_kept = is_kept & (positions >= starts.along(0, 4))
    return is_kept


def _causal(node: Node, bias: Tensor | None, queries: Size, keys: Size, past: Size) -> Tensor:
    """ONNX Runtime puts the lowest float in place of the bias, for all queries but the last."""
    own = node.positions(queries).unsqueeze(1)
    is_seen = (node.positions(keys) <= own + past).binary("logical_or", own.equals(queries - 1))
    bias = bias or node.constant(0, "float32")
    return is_seen.choose(bias, finite_range(bias.dtype)[0])


@converts("MultiHeadAttention", domain=MICROSOFT)
def multi_head_attention(
    node: Node,
    query: Tensor,
    key: Tensor | None = None,
    value: Tensor | None = None,
    biases: Tensor | None = None,
    mask: Tensor | None = None,
    attention_bias: Tensor | None = None,
    past_key: Tensor | None = None,
    past_value: Tensor | None = None,
    *,
    num_heads: int,
    scale: float = 0.0,
    mask_filter_value: float = -10000.0,
    unidirectional: int = 0,
) -> tuple[Tensor, Tensor, Tensor]:
    if not key or not value:
        raise UnsupportedError("packed queries, keys and values are not supported")
    parts = [query, key, value]
    start: Size = 0
    for index, part in enumerate(parts):
        # Keys and values that come in heads are from a cache, and have had their bias.
        if part.rank == 3:
            stop = start + part.shape[2]
            parts[index] = split_heads(part.plus(biases and biases.part(0, start, stop)), num_heads)
            start = stop
    query, key, value = parts[0], after_past(past_key, parts[1]), after_past(past_value, parts[2])
    batch, _, queries, _ = query.shape
    keys = key.shape[2]
    bias = hiding([_unpadded_keys(node, mask, batch, keys)] if mask else [], mask_filter_value)
    if unidirectional and queries != 1:
        bias = _causal(node, bias, queries, keys, past_key.shape[2] if past_key else 0)
    stages = attend(query, key, value, total_bias(bias, attention_bias), scale or None)
    return merge_heads(stages.result).cast(query.dtype), key, value


def _self_attention(
    node: Node,
    projected: Tensor,
    mask: Tensor | None,
    past: Tensor | None,
    attention_bias: Tensor | None,
    *,
    num_heads: int,
    qkv_hidden_sizes: Sequence[int] = (),
    scale: float = 0.0,
    mask_filter_value: float = -10000.0,
    unidirectional: int = 0,
    do_rotary: int = 0,
    past_present_share_buffer: int = 0,
) -> Outputs:
    require(not do_rotary, "do_rotary is not supported")
    require(not past_present_share_buffer, "past_present_share_buffer is not supported")
    # One flag for all of a sequence's keys favours none of them.
    if mask and mask.rank == 2 and mask.shape[1] == 1:
        mask = None
    sizes: Sequence[Size] = qkv_hidden_sizes or [projected.shape[2] // 3] * 3
    query, key, value = projected.split(2, sizes)
    past_key, past_value = (
        past and past.part(0, index, index + 1).reshape(past.shape[1:]) for index in (0, 1)
    )
    result, key, value = multi_head_attention(
        node,
        query,
        key,
        value,
        mask=mask,
        attention_bias=attention_bias,
        past_key=past_key,
        past_value=past_value,
        num_heads=num_heads,
        scale=scale,
        mask_filter_value=mask_filter_value,
        unidirectional=unidirectional,
    )
    return result, concat([key.unsqueeze(0), value.unsqueeze(0)], 0) if node.wants(1) else None


@converts("Attention", domain=MICROSOFT, attributes_of=_self_attention)
def projected_attention(
    node: Node,
    x: Tensor,
    weights: Tensor,
    biases: Tensor | None = None,
    mask: Tensor | None = None,
    past: Tensor | None = None,
    attention_bias: Tensor | None = None,
    **attributes: Any,
) -> Outputs:
    projected = (x @ weights).plus(biases)
    return _self_attention(node, projected, mask, past, attention_bias, **attributes)


@converts("QAttention", domain=MICROSOFT, attributes_of=_self_attention)
def quantized_attention(
    node: Node,
    x: Tensor,
    weights: Tensor,
    biases: Tensor,
    x_scale: Tensor,
    weight_scale: Tensor,
    mask: Tensor | None = None,
    x_zero: Tensor | None = None,
    weight_zero: Tensor | None = None,
    past: Tensor | None = None,
    **attributes: Any,
) -> Outputs:
    projected = matmul_integer_to_float(
        node, x, weights, x_scale, weight_scale, x_zero, weight_zero, biases
    )
    return _self_attention(node, projected, mask, past, None, **attributes)


def _counted_from(node: Node, first: Tensor, count: Size) -> Tensor:
    return first.reshape([1, 1]) + node.positions(count, first.dtype)


def _evicted(tokens: Tensor, capacity: Size, window: int) -> Tensor:
    """How many of so many tokens a windowed cache has dropped. It drops all it can when full."""
    at_once = capacity - window + 1
    return ((tokens - capacity).clamp(0, None) + (at_once - 1)) / at_once * at_once


@converts("GroupQueryAttention", domain=MICROSOFT, known=["total_sequence_length"])
def group_query_attention(
    node: Node,
    query: Tensor,
    key: Tensor | None = None,
    value: Tensor | None = None,
    past_key: Tensor | None = None,
    past_value: Tensor | None = None,
    last_positions: Tensor | None = None,
    total_sequence_length: Tensor | None = None,
    cos: Tensor | None = None,
    sin: Tensor | None = None,
    positions: Tensor | None = None,
    attention_bias: Tensor | None = None,
    head_sink: Tensor | None = None,
    *,
    num_heads: int,
    kv_num_heads: int,
    scale: float = 0.0,
    softcap: float = 0.0,
    local_window_size: int = -1,
    do_rotary: int = 0,
    rotary_interleaved: int = 0,
    smooth_softmax: int = 0,
    sliding_window_cache: int = 0,
) -> Outputs:
    require(not (sliding_window_cache and attention_bias), "a windowed cache takes no bias")
    if not last_positions or not total_sequence_length:
        raise TypeError("seqlens_k or total_sequence_length is missing")
    if not key or not value:
        size = query.shape[2] // (num_heads + 2 * kv_num_heads)
        query, key, value = query.split(2, [num_heads * size, *[kv_num_heads * size] * 2])
    query = split_heads(query, num_heads)
    key, value = split_heads(key, kv_num_heads), split_heads(value, kv_num_heads)
    batch, _, queries, _ = query.shape
    (total,) = total_sequence_length.sizes("total_sequence_length")
    keys = greatest(total, past_key.shape[2] if past_key else 0)
    ends = last_positions.reshape([batch]) + 1
    # 1, 0, or either as the sizes of a call decide.
    is_first_prompt = equal(total, queries)

    def in_first_prompt(first: Callable[[], Tensor], later: Callable[[], Tensor]) -> Tensor:
        if is_fixed([is_first_prompt]):
            return first() if is_first_prompt else later()
        return node.constant(is_first_prompt, "bool").choose(first(), later())

    # A first prompt starts at 0, however it is padded.
    starts = in_first_prompt(lambda: node.filled([batch], 0, ends.dtype), lambda: ends - queries)
    if do_rotary:
        if not cos or not sin:
            raise TypeError("do_rotary needs cos_cache and sin_cache")
        if given := positions:
            first = given.reshape([-1]).part(0, 0, 1) if is_first_prompt != 0 else given
            positions = in_first_prompt(lambda: _counted_from(node, first, queries), lambda: given)
        positions = positions or starts.unsqueeze(1) + node.positions(queries)
        query, key = (
            rotary_embedding(
                node,
                each,
                cos,
                sin,
                positions,
                interleaved=rotary_interleaved,
                rotary_embedding_dim=2 * cos.shape[1],
            )
            for each in (query, key)
        )

    if sliding_window_cache:
        if not past_key or local_window_size < 1:
            raise TypeError("sliding_window_cache needs a past and a local_window_size")
        # From here on, positions count from the oldest one that the cache holds.
        capacity = past_key.shape[2]
        before, after = (_evicted(each, capacity, local_window_size) for each in (starts, ends))
        starts, ends, keys = starts - before, ends - before, capacity + queries
        kept = (after - before).along(0, 4) + node.positions(capacity).along(2, 4)

    def present(cache: Tensor) -> Tensor:
        if not sliding_window_cache:
            return cache
        rows = kept.expand([*cache.shape[:2], capacity, cache.shape[3]])
        return cache.apply("gather_elements", rows, axis=2)

    def cached(past: Tensor | None, new: Tensor) -> Tensor:
        if is_first_prompt == 1 or not past or past.is_empty:
            return new.pad_end(2, keys)
        past = past.reshape([*new.shape[:2], past.shape[2], new.shape[3]])
        # What a buffer holds beyond the past is arbitrary, and may be NaN.
        is_past = node.positions(past.shape[2]).along(2, 4) < starts.along(0, 4)
        return tensor_scatter(node, is_past.choose(past, 0).pad_end(2, keys), new, starts)

    key, value = cached(past_key, key), cached(past_value, value)
    behind = local_window_size - 1 if local_window_size > 0 else -1
    conditions = visibility(node, queries, keys, starts.along(0, 4), behind, 0)
    # In later calls, the causal condition implies this one.
    if is_first_prompt != 0:
        conditions.append(node.positions(keys) < ends.along(0, 4))
    bias = total_bias(hiding(conditions), attention_bias and attention_bias.pad_end(3, keys))
    stages = attend(query, key, value, bias, scale or None, softcap)
    result = stages.result
    if is_first_prompt != 0 and behind >= 0:
        # The window of a query among the padding may hold no key at all.
        own = node.positions(queries).along(2, 4) + starts.along(0, 4)
        oldest = (own - min(behind, LONGEST_WINDOW)).clamp(0, None)
        result = (oldest < ends.along(0, 4)).choose(result, 0)
    if head_sink or smooth_softmax == 1:
        # A sink is one more score in the softmax, for which there is no value.
        sink = head_sink.widened().along(1, 4) if head_sink else 0
        result = result * (stages.biased.reduce("log_sum_exp", [3]) - sink).apply("sigmoid")
    return merge_heads(result).cast(query.dtype), present(key), present(value)


@converts("RotaryEmbedding", domain=MICROSOFT)
def rotary_embedding_by_position(
    node: Node,
    x: Tensor,
    positions: Tensor,
    cos: Tensor,
    sin: Tensor,
    *,
    interleaved: int = 0,
    num_heads: int = 0,
    rotary_embedding_dim: int = 0,
    is_packed_batching: int = 0,
    scale: float = 1.0,
) -> Tensor:
    require(scale == 1 and not is_packed_batching, "scale and packed batches are not supported")
    if positions.size == 1 or (positions.is_open and positions.rank == 1):
        positions = _counted_from(node, positions, x.shape[-2])
    heads = num_heads or x.shape[-1] // (2 * cos.shape[1])
    if rotary_embedding_dim:
        # ONNX Runtime takes rows of half this size from the tables, however wide they are.
        rows, half = cos.shape[0], rotary_embedding_dim // 2
        cos, sin = (each.reshape([-1]).part(0, 0, rows * half) for each in (cos, sin))
        cos, sin = cos.reshape([rows, half]), sin.reshape([rows, half])
    return rotary_embedding(
        node,
        x,
        cos,
        sin,
        positions,
        interleaved=interleaved,
        num_heads=heads,
        rotary_embedding_dim=rotary_embedding_dim,
    )
