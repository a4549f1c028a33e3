#include "kernels/attention/geometry.h"

namespace webnn::kernels {
namespace attention {
namespace {

product::MatrixView view_of(const Stack& stack, std::int64_t depth, std::int64_t columns) {
  return {.channels = {depth, depth > 1 ? stack.row() : 1},
          .columns = {columns, columns > 1 ? stack.column() : 1}};
}

}  // namespace

Geometry::Geometry(const Attention& attention, const Operands& operands)
    : scaling{static_cast<float>(attention.scale), static_cast<float>(attention.tanh_scale)},
      drops_nan(attention.drops_nan),
      has_notes(operands.inputs.size() > attention.input_orders.size()),
      batch(permuted(operands.output.shape, inverse(attention.output_order))),
      rows(batch.end()[-2]),
      width(batch.back()),
      depth(operands.inputs[0].shape[attention.input_orders[0].back()]),
      length(operands.inputs[1].shape[attention.input_orders[1].back()]),
      edge_count(operands.inputs[4].shape.back()) {
  const auto stack = [&](const Shape& shape, const Integers& order, bool has_all_heads) {
    Integers strides = permuted(broadcast_strides(shape, shape), order);
    strides.insert(strides.begin(), batch.size() - strides.size(), 0);
    if (attention.group == 1) return Stack{std::move(strides)};
    const std::int64_t head = strides.end()[-3];
    strides.insert(strides.end() - 2, has_all_heads ? head : 0);
    strides.end()[-4] = has_all_heads ? head * attention.group : head;
    return Stack{std::move(strides)};
  };
  for (std::size_t i = 0; Stack* input : {&query, &key, &value, &mask, &edges}) {
    *input = stack(operands.inputs[i].shape, attention.input_orders.at(i),
                   input != &key && input != &value);
    ++i;
  }
  output = stack(operands.output.shape, inverse(attention.output_order), true);
  batch.resize(batch.size() - 2);
  if (attention.group == 1) return;
  batch.back() /= attention.group;
  batch.push_back(attention.group);
}

Mask Geometry::mask_of(Buffers buffers, std::int64_t matrix) const {
  static constexpr float kNoMask = 0;
  if (buffers.inputs[3] == nullptr) return {{&kNoMask, 0}, false, {nullptr, 0}, 0};
  return {at(buffers.in<float>(3), mask, matrix), mask.column() != 0,
          at(buffers.in<std::int64_t>(4), edges, matrix), edge_count};
}

product::MatrixView Geometry::key_view() const { return view_of(key, depth, length); }
product::MatrixView Geometry::value_view() const { return view_of(value, length, width); }

}  // namespace attention

Kernel prepare(const Attention& attention, const Operands& operands) {
  const attention::Geometry geometry(attention, operands);
  if (auto kernel = in_pieces(geometry, operands.threads)) return std::move(*kernel);
  return in_blocks(geometry, operands.threads);
}

}  // namespace webnn::kernels
