#pragma once

#include "passes/rewriter.h"

// Each is a Rewriter::Rule.
namespace webnn::rules {

// simplify.cpp
std::optional<Operand> merge_views(Rewriter& graph, Operand value);
std::optional<Operand> expand_powers(Rewriter& graph, Operand value);

// activations.cpp
std::optional<Operand> fuse_gelu(Rewriter& graph, Operand value);
std::optional<Operand> fuse_silu(Rewriter& graph, Operand value);
std::optional<Operand> fuse_hard_swish(Rewriter& graph, Operand value);

// normalization.cpp
std::optional<Operand> fuse_layer_norm(Rewriter& graph, Operand value);
std::optional<Operand> fuse_rms_norm(Rewriter& graph, Operand value);

// Each in the file of its name.
std::optional<Operand> fuse_rotary(Rewriter& graph, Operand value);
std::optional<Operand> fuse_append(Rewriter& graph, Operand value);
std::optional<Operand> share_heads(Rewriter& graph, Operand value);
std::optional<Operand> compact_masks(Rewriter& graph, Operand value);
std::optional<Operand> slice_early(Rewriter& graph, Operand value);

// products.cpp
std::optional<Operand> fold_padding(Rewriter& graph, Operand value);
std::optional<Operand> fuse_attention(Rewriter& graph, Operand value);

// channels_last.cpp. The rule remembers its transposes, so it serves one graph.
Rewriter::Rule put_channels_last();

}  // namespace webnn::rules
