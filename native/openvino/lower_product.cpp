#include <openvino/op/add.hpp>
#include <openvino/op/matmul.hpp>
#include <openvino/op/multiply.hpp>

#include "openvino/vocabulary.h"

namespace webnn {

using namespace ov::op;

Lowered lower(Lowering& to, const ops::Matmul& op) {
  to.mark_as_product();
  return lowered(make<v0::MatMul>(to.floats(op.a.operand), to.weights(op.b.operand)));
}

Lowered lower(Lowering& to, const ops::Gemm& op) {
  to.mark_as_product();
  const auto times = [&](const Output& x, double option) {
    const double factor = option_in(option, op.a.type);
    return factor == 1 ? x : make<v1::Multiply>(x, plain_scalar(factor));
  };
  const Output product = make<v0::MatMul>(to.floats(op.a.operand), to.weights(op.b.operand),
                                          op.a_transpose, op.b_transpose);
  const Output y = times(product, op.alpha);
  return lowered(op.c ? make<v1::Add>(y, times(to.weights(op.c->operand), op.beta)) : y);
}

}  // namespace webnn
