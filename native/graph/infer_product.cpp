#include "graph/infer.h"

namespace webnn {
namespace {

void require_inner(std::int64_t columns, std::int64_t rows, const Shape& a, const Shape& b) {
  require(columns == rows, "a must have as many columns as b has rows; found ", columns, " and ",
          rows, " (shapes ", a, " and ", b, ")");
}

}  // namespace

Results infer(const ops::Matmul& op) {
  const Shape& a = op.a.shape;
  const Shape& b = op.b.shape;
  require_inner(a.back(), b.end()[-2], a, b);
  auto shape = broadcast({a.begin(), a.end() - 2}, {b.begin(), b.end() - 2});
  if (!shape) {
    fail(ErrorKind::Type,
         "all but the last two dimensions of a and b must broadcast together; found ", a, " and ",
         b);
  }
  shape->insert(shape->end(), {a.end()[-2], b.back()});
  return {{op.a.type, *shape}};
}

Results infer(const ops::Attention& op) {
  const Argument scores{infer(ops::Matmul{Op::Matmul, op.query, op.key}).front(), {}, "the scores"};
  Results results = infer(ops::Matmul{Op::Matmul, scores, op.value});
  if (op.permutation) results.front().shape = permuted(results.front().shape, *op.permutation);
  return results;
}

Results infer(const ops::Gemm& op) {
  const Shape a = op.a_transpose ? permuted(op.a.shape, {1, 0}) : op.a.shape;
  const Shape b = op.b_transpose ? permuted(op.b.shape, {1, 0}) : op.b.shape;
  require_inner(a[1], b[0], op.a.shape, op.b.shape);
  const Shape shape{a[0], b[1]};
  if (op.c) {
    require(broadcast(op.c->shape, shape) == shape, "the shape of c must broadcast to ", shape,
            "; found ", op.c->shape);
  }
  return {{op.a.type, shape}};
}

}  // namespace webnn
