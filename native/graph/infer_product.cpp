#include "graph/infer.h"

namespace webnn {
namespace {

void require_inner(const Size& columns, const Size& rows, const Sizes& a, const Sizes& b) {
  require(columns == rows, "a must have as many columns as b has rows; found ", columns, " and ",
          rows, " (shapes ", a, " and ", b, ")");
}

}  // namespace

Results infer(const ops::Matmul& op) {
  const Sizes a = op.a.sizes();
  const Sizes b = op.b.sizes();
  require_inner(a.back(), b.end()[-2], a, b);
  auto sizes = broadcast(Sizes(a.begin(), a.end() - 2), Sizes(b.begin(), b.end() - 2));
  if (!sizes) {
    fail(ErrorKind::Type,
         "all but the last two dimensions of a and b must broadcast together; found ", a, " and ",
         b);
  }
  sizes->insert(sizes->end(), {a.end()[-2], b.back()});
  return {{op.a.type, sizes->shape()}};
}

Results infer(const ops::Attention& op) {
  const auto repeated = [&](Argument heads) {
    if (op.group > 1) heads.shape.end()[-3] *= op.group;
    return heads;
  };
  const Argument scores{infer(ops::Matmul{Op::Matmul, op.query, repeated(op.key)}).front(),
                        {},
                        "the scores",
                        op.query.symbols};
  Results results = infer(ops::Matmul{Op::Matmul, scores, repeated(op.value)});
  if (op.permutation) results.front().shape = permuted(results.front().shape, *op.permutation);
  return results;
}

Results infer(const ops::Gemm& op) {
  const Sizes a = op.a.sizes();
  const Sizes b = op.b.sizes();
  require_inner(a[op.a_transpose ? 0 : 1], b[op.b_transpose ? 1 : 0], a, b);
  const Sizes sizes{a[op.a_transpose ? 1 : 0], b[op.b_transpose ? 0 : 1]};
  if (op.c) {
    const Sizes c = op.c->sizes();
    require(broadcasts_to(c, sizes), "the shape of c must broadcast to ", sizes, "; found ", c);
  }
  return {{op.a.type, sizes.shape()}};
}

}  // namespace webnn
