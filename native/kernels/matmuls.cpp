// Several products of the same rows as one loop, so that the threads meet once and share evenly.
#include <algorithm>

#include "base/threads.h"
#include "kernels/matmul.h"
#include "kernels/product/epilogue.h"
#include "kernels/product/tiling.h"

namespace webnn::kernels {
namespace {

// The weights, their scales and their zero points. Each part has as many, of which some are null.
constexpr std::size_t kPacksOfPart = 3;

std::int64_t columns_of(const Matmul& part, const Descriptor& weights) {
  return weights.shape[part.columns_first ? 0 : 1];
}

// As if the part were a step of its own.
Operands operands_of(const Matmuls& matmuls, std::size_t part, const Operands& whole) {
  const std::span inputs = std::span(whole.inputs).subspan(part * kProductInputs, kProductInputs);
  Operands operands{
      {inputs.begin(), inputs.end()}, inputs[kData], {}, whole.threads, whole.may_round};
  operands.output.shape.back() = columns_of(matmuls.parts[part], inputs[kWeights]);
  if (whole.packs.empty()) return operands;
  const std::span packs = std::span(whole.packs).subspan(part * kPacksOfPart, kPacksOfPart);
  operands.packs.assign(packs.begin(), packs.end());
  return operands;
}

struct Part {
  product::RightSide weights;
  product::Epilogue epilogue;
  // Among the columns that the tasks divide, where it starts a panel.
  std::int64_t first_column;
  std::int64_t columns;
  std::size_t output_offset;
};

// Does its share of the block. A gate is what an earlier part has left in the output.
void multiply_part(const Part& part, const product::Block& block, const product::Rows& rows,
                   Buffers buffers, bool is_gated, std::byte* scratch) {
  const std::int64_t first = std::max<std::int64_t>(block.first_column - part.first_column, 0);
  const std::int64_t end = std::min(block.end_column - part.first_column, part.columns);
  if (first >= end) return;
  product::Destination to = part.epilogue.destination(buffers);
  to.finish.is_gated = is_gated;
  if (is_gated) to.finish.residual = buffers.out<float>();
  product::multiply(rows, part.weights.matrix(buffers, 0), first, end,
                    to.from(block.first_row, first), scratch);
}

}  // namespace

Packs pack_weights(const Matmuls& matmuls, const Operands& operands, Constants constants) {
  Packs all;
  for (std::size_t i = 0; i < matmuls.parts.size(); ++i) {
    Packs own = pack_weights(matmuls.parts[i], operands_of(matmuls, i, operands),
                             constants.subspan(i * kProductInputs, kProductInputs));
    own.resize(kPacksOfPart);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

Kernel prepare(const Matmuls& matmuls, const Operands& operands) {
  const std::int64_t depth = operands.inputs[kData].shape.back();
  const std::int64_t rows = operands.inputs[kData].elements() / depth;
  std::vector<Part> parts;
  std::int64_t columns = 0;
  std::size_t bytes = 0;
  InputSet packed = 0;
  for (std::size_t i = 0; i < matmuls.parts.size(); ++i) {
    const Operands own = operands_of(matmuls, i, operands);
    const std::int64_t first =
        matmuls.is_gated ? 0 : product::round_up(columns, product::tiles().panel_width);
    parts.push_back({{own, weights_of(matmuls.parts[i], own), own.packs, rows},
                     {matmuls.parts[i].activation, own},
                     first,
                     own.output.shape.back(),
                     bytes});
    columns = first + parts.back().columns;
    bytes += matmuls.is_gated ? 0 : own.output.bytes();
    packed |= product::packed_inputs(own) << i * kProductInputs;
  }
  const bool rounds =
      std::ranges::any_of(parts, [](const Part& part) { return part.weights.is_rounded(); });
  const product::Tiling tiling({1, rows, depth, columns}, rounds ? 2 : 4, operands.threads);
  const std::size_t scratch_bytes = product::scratch_bytes(tiling.most_rows(), depth);
  const std::size_t thread_bytes =
      scratch_bytes + (rounds ? product::rounded_row_bytes(tiling.most_rows(), depth) : 0);
  const auto run = [=, parts = std::move(parts), is_gated = matmuls.is_gated](Buffers buffers) {
    share_tasks(tiling.count(), tiling.threads(), [&](Tasks& tasks) {
      std::byte* room = buffers.workspace + tasks.thread() * thread_bytes;
      product::Rows left{};
      for (std::int64_t task = 0, first_row = -1; tasks.take(task);) {
        const product::Block block = tiling[task];
        if (std::exchange(first_row, block.first_row) != block.first_row) {
          left =
              product::Rows::of({buffers.in<float>(kData) + first_row * depth, depth}, block.rows);
          if (rounds) left = product::rounded(left, depth, room + scratch_bytes);
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
          const Buffers own{buffers.inputs + i * kProductInputs,
                            buffers.out<std::byte>() + parts[i].output_offset, nullptr};
          multiply_part(parts[i], block, left, own, is_gated && i > 0, room);
        }
      }
    });
  };
  return {run, tiling.threads() * thread_bytes, 0, packed};
}

}  // namespace webnn::kernels
