#include "kernels/indices.h"
#include "kernels/loops.h"
#include "kernels/matmul.h"

namespace webnn::kernels {

Packs pack_weights(const Lookup& lookup, const Operands& operands, Constants constants) {
  Operands as_product = operands;
  as_product.inputs[kData].type = DataType::Float32;
  return product::RightSide::pack(as_product, constants, weights_of(lookup.product, operands));
}

Kernel prepare(const Lookup& lookup, const Operands& operands) {
  const product::RightSide table(operands, weights_of(lookup.product, operands), operands.packs, 1);
  const Run run = with_index_type(operands.inputs[kData].type, [&]<class Index>(Index) -> Run {
    return [table, count = operands.inputs[kData].elements()](Buffers buffers) {
      const product::Weights weights = table.matrix(buffers, 0);
      for_each_index(count, 16 * weights.depth, [&](std::int64_t i) {
        product::read_column(weights, place_of(buffers.in<Index>(kData)[i], weights.columns),
                             buffers.out<float>() + i * weights.depth);
      });
    };
  });
  return {run, 0, 0, product::packed_inputs(operands)};
}

}  // namespace webnn::kernels
