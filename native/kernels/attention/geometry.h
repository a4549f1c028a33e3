#pragma once

#include "kernels/attention/scores.h"
#include "kernels/loops.h"

// softmax(query @ key * scale + mask) @ value, a few rows at a time, so that the scores stay in the
// cache, and no transpose or repeated head is ever made.
namespace webnn::kernels::attention {

// A stack of matrices, which may be broadcast.
struct Stack {
  Integers strides;

  std::int64_t row() const { return strides.end()[-2]; }
  std::int64_t column() const { return strides.back(); }
};

// Where everything lies. Grouped heads are two axes of the batch.
struct Geometry {
  Geometry(const Attention& attention, const Operands& operands);

  template <class Element>
  Matrix<Element> at(Element* data, const Stack& stack, std::int64_t matrix) const {
    return {data + offset_of(matrix, batch, stack.strides), stack.row()};
  }
  Mask mask_of(Buffers buffers, std::int64_t matrix) const;
  // As right-hand sides.
  product::MatrixView key_view() const;
  product::MatrixView value_view() const;

  Scaling scaling;
  bool drops_nan;
  bool has_notes;
  Shape batch;
  std::int64_t rows, width, depth, length, edge_count;
  Stack query, key, value, mask, edges, output;
};

// For many queries, by which keys and values are worth packing.
Kernel in_blocks(const Geometry& geometry, int threads);
// For a few, whose keys and values are read once, where they lie. Nothing if they lie otherwise.
std::optional<Kernel> in_pieces(const Geometry& geometry, int threads);

}  // namespace webnn::kernels::attention
