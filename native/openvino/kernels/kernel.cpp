#include "openvino/kernels/kernel.h"

#include "base/error.h"
#include "graph/schema.h"

namespace webnn::kernels {

Kernel make(const Spec& spec) {
  // In the order of Family.
  static constexpr std::array kFactories{unary,           binary,          where,     cast,
                                         quantize,        strided,         concat,    pad,
                                         triangular,      indexed,         reduce,    position,
                                         running_sum,     softmax,         normalize, window,
                                         interpolate,     recurrence,      matmul,    attention,
                                         integer_product, winograd_filter, winograd};
  return kFactories.at(static_cast<std::size_t>(spec.family))(spec);
}

Integers encode(const Spec& spec) {
  Integers numbers{static_cast<std::int64_t>(spec.family), static_cast<std::int64_t>(spec.op),
                   std::ssize(spec.inputs)};
  const auto add = [&](const Descriptor& tensor) {
    numbers.insert(numbers.end(), {static_cast<std::int64_t>(tensor.type), tensor.rank()});
    numbers.insert(numbers.end(), tensor.shape.begin(), tensor.shape.end());
  };
  for (const Descriptor& input : spec.inputs) add(input);
  add(spec.output);
  numbers.insert(numbers.end(), spec.parameters.begin(), spec.parameters.end());
  return numbers;
}

Spec decode(const Integers& numbers) {
  std::size_t position = 0;
  const auto next = [&] { return numbers.at(position++); };
  const auto read = [&](Descriptor& tensor) {
    tensor.type = static_cast<DataType>(next());
    for (std::int64_t rank = next(); rank > 0; --rank) tensor.shape.push_back(next());
  };
  Spec spec{static_cast<Family>(next()), static_cast<Op>(next())};
  for (std::int64_t count = next(); count > 0; --count) read(spec.inputs.emplace_back());
  read(spec.output);
  while (position < numbers.size()) spec.parameters.push_back(next());
  return spec;
}

void unsupported(const Spec& spec) {
  throw std::logic_error(text("no kernel for ", operator_of(spec.op).name, " to ", spec.output));
}

}  // namespace webnn::kernels
