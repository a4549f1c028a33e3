#include "kernels/matmul.h"

#include "kernels/loops.h"
#include "kernels/product/epilogue.h"
#include "kernels/product/product.h"

namespace webnn::kernels {
namespace {

using product::Matrix;
using product::MatrixView;

MatrixView matrices_of(const Descriptor& tensor, bool columns_first) {
  const MatrixView::Axis outer{tensor.shape.end()[-2], tensor.shape.back()};
  const MatrixView::Axis inner{tensor.shape.back(), 1};
  const std::int64_t size = outer.size * inner.size;
  return {.type = tensor.type,
          .matrices = {tensor.elements() / size, size},
          .channels = columns_first ? inner : outer,
          .columns = columns_first ? outer : inner};
}

Shape batch_of(const Descriptor& tensor) { return {tensor.shape.begin(), tensor.shape.end() - 2}; }

}  // namespace

product::WeightsView weights_of(const Matmul& matmul, const Operands& operands) {
  const MatrixView weights = matrices_of(operands.inputs[kWeights], matmul.columns_first);
  if (is_float(weights.type)) return {weights};
  MatrixView blocks = matrices_of(operands.inputs[kWeightZeroPoints], matmul.columns_first);
  blocks.matrices = {weights.matrices.size, 0};
  if (blocks.columns.size == 1) blocks.columns = {weights.columns.size, 0};
  return {weights, blocks};
}

Packs pack_weights(const Matmul& matmul, const Operands& operands, Constants constants) {
  const product::WeightsView view = weights_of(matmul, operands);
  if (view.weights.columns.size == 1 && view.weights.type == DataType::Float32) return {};
  return product::RightSide::pack(operands, constants, view);
}

Kernel prepare(const Matmul& matmul, const Operands& operands) {
  const Descriptor& a = operands.inputs[kData];
  const product::WeightsView weights = weights_of(matmul, operands);
  const MatrixView& view = weights.weights;
  // Matrices that share their weights are one matrix.
  const Shape batch = view.matrices.size > 1 ? batch_of(operands.output) : Shape{};
  const auto strides = [&](const Descriptor& x) {
    return batch.empty() ? Integers{} : broadcast_strides(batch_of(x), batch);
  };
  const std::int64_t rows = operands.output.elements() / view.columns.size / webnn::product(batch);
  const product::Product product(operands, weights, operands.packs, webnn::product(batch), rows,
                                 {});
  const auto run =
      [product, batch, rows, epilogue = product::Epilogue(matmul.activation, operands),
       a_strides = strides(a), b_strides = strides(operands.inputs[kWeights]),
       pitch = static_cast<std::int64_t>(view.depth() * bits_of(a.type) / 8)](Buffers buffers) {
        const product::Destination output = epilogue.destination(buffers);
        product.run(
            buffers,
            [&](const product::Block& block, std::byte* /*room*/) {
              const std::int64_t first = offset_of(block.matrix, batch, a_strides) * rows;
              return Matrix<const std::byte>{buffers.in<std::byte>(kData), pitch}.from(
                  first + block.first_row, 0);
            },
            [&](const product::Product::Task& task) {
              const product::Block& block = task.block;
              task.multiply(offset_of(block.matrix, batch, b_strides),
                            output.from(block.matrix * rows + block.first_row, block.first_column));
            });
      };
  return {run, product.workspace_bytes(), input_set(kResidual), product::packed_inputs(operands)};
}

}  // namespace webnn::kernels
