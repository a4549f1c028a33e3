#include "openvino/kernels/kernel.h"

#include "graph/error.h"
#include "graph/schema.h"

namespace webnn::kernels {

Kernel make(const Spec& spec) {
  // In the order of Family.
  static constexpr std::array kFactories{
      unary,   binary, where,    cast,        quantize, strided, concat,      pad,       triangular,
      indexed, reduce, position, running_sum, softmax, normalize, window,  interpolate, recurrence};
  return kFactories.at(static_cast<std::size_t>(spec.family))(spec);
}

void unsupported(const Spec& spec) {
  throw std::logic_error(text("no kernel for ", operator_of(spec.op).name, " to ", spec.output));
}

}  // namespace webnn::kernels
