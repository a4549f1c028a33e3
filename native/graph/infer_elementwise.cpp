#include "graph/infer.h"

namespace webnn {
namespace {

void require_blocks(const Argument& input, const Argument& scale, const Argument& zero_point) {
  require(scale.rank() == input.rank(), "the rank of scale must be ", input.rank(),
          ", like that of input; found ", scale.rank());
  const Sizes sizes = input.sizes();
  const Sizes blocks = scale.sizes();
  require_shape(zero_point, blocks);
  for (std::int64_t axis = 0; axis < input.rank(); ++axis) {
    require(divides(blocks[axis], sizes[axis]),
            "each dimension of scale must divide that of input; found ", blocks, " and ", sizes);
  }
}

}  // namespace

Results infer(const ops::Arithmetic& op) { return {{op.a.type, require_broadcast(op.a, op.b)}}; }
Results infer(const ops::Modulus& op) { return {{op.a.type, require_broadcast(op.a, op.b)}}; }

Results infer(const ops::Comparison& op) {
  return {{DataType::Uint8, require_broadcast(op.a, op.b)}};
}

Results infer(const ops::Logical& op) { return {{DataType::Uint8, require_broadcast(op.a, op.b)}}; }

Results infer(const ops::LogicalNot& op) { return {op.a}; }

Results infer(const ops::FloatTest& op) { return {{DataType::Uint8, op.a.shape}}; }

Results infer(const ops::Where& op) {
  Argument values = op.true_value;
  values.shape = require_broadcast(op.true_value, op.false_value);
  values.name = "the values";
  return {{values.type, require_broadcast(op.condition, values)}};
}

Results infer(const ops::Clamp& op) {
  if (op.min_value && op.max_value) {
    const bool crossed = cast(*op.min_value, op.input.type) > cast(*op.max_value, op.input.type);
    require(!crossed, "minValue must not exceed maxValue; found ", to_string(*op.min_value),
            " and ", to_string(*op.max_value));
  }
  return {op.input};
}

Results infer(const ops::Prelu& op) {
  return {{op.input.type, require_broadcast(op.input, op.slope)}};
}

Results infer(const ops::Cast& op) { return {{op.data_type, op.input.shape}}; }

Results infer(const ops::QuantizeLinear& op) {
  require_blocks(op.input, op.scale, op.zero_point);
  return {{op.zero_point.type, op.input.shape}};
}

Results infer(const ops::DequantizeLinear& op) {
  require_blocks(op.input, op.scale, op.zero_point);
  return {{op.scale.type, op.input.shape}};
}

}  // namespace webnn
