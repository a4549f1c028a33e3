#include "runtime/call_sizes.h"

#include <algorithm>
#include <cmath>

#include "graph/reinference.h"
#include "graph/symbols.h"

namespace webnn {

CallSizes::CallSizes(const CompiledGraph& graph)
    : graph_(&graph),
      inputs_(&graph.inputs()),
      sizes_(graph.is_open() ? inputs_->symbols()->named_count() : 0),
      givers_(sizes_.size()),
      is_given_(inputs_->size()) {}

std::size_t CallSizes::position_of(std::int64_t dimension) const {
  return inputs_->symbols()->position_of(dimension);
}

void CallSizes::give_shape(std::string_view input, const Given& shape) {
  if (inputs_->unneeded().contains(input)) return;
  const Port& port = inputs_->find(input, 0);
  Shape sizes;
  try {
    for (const Given& size : expect<Given::List>(shape, "the shape", "a list"))
      sizes.push_back(to_uint(size, "each size in the shape"));
  } catch (const Error&) {
    rethrow_within(inputs_->subject(port));
  }
  give_shape(port, sizes);
}

void CallSizes::give_shape(const Port& input, std::span<const std::int64_t> shape) {
  const Shape& declared = input.descriptor.shape;
  const auto fits = [](std::int64_t size, std::int64_t dimension) {
    return is_symbol(dimension) || size == dimension;
  };
  if (!std::ranges::equal(shape, declared, fits))
    inputs_->reject(input, text("shape ", Shape(shape.begin(), shape.end())));
  is_given_[input.position] = true;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!is_symbol(declared[axis])) continue;
    const std::size_t position = position_of(declared[axis]);
    if (givers_[position] == nullptr) {
      givers_[position] = &input;
      sizes_[position] = shape[axis];
    } else if (sizes_[position] != shape[axis]) {
      fail(ErrorKind::Type, "dimension ", quote(inputs_->symbols()->name_of(declared[axis])),
           " must have one size; found ", sizes_[position], " in ",
           inputs_->subject(*givers_[position]), " and ", shape[axis], " in ",
           inputs_->subject(input));
    }
  }
}

void CallSizes::give_bytes(const Port& input, std::size_t bytes) {
  is_given_[input.position] = true;
  if (!is_fixed(input.descriptor.shape)) lengths_.emplace_back(&input, bytes);
}

// Whether at most one of its names was open. With none, the caller's check of the length will do.
bool CallSizes::settle_by_length(const Port& input, std::size_t bytes) {
  Shape shape = input.descriptor.shape;
  std::int64_t open = 0;
  double known = 1;
  for (std::int64_t& size : shape) {
    if (is_symbol(size) && givers_[position_of(size)] != nullptr) size = sizes_[position_of(size)];
    if (!is_symbol(size)) {
      known *= static_cast<double>(size);
    } else if (open != 0 && open != size) {
      return false;
    } else {
      open = size;
    }
  }
  if (open == 0) return true;
  // A byte may hold one 4-bit element or two.
  if (known == 0 || is_packed(input.descriptor.type)) return false;
  const double elements =
      8.0 * static_cast<double>(bytes) / static_cast<double>(bits_of(input.descriptor.type));
  const auto repeats = static_cast<double>(std::ranges::count(shape, open));
  const double size = std::round(std::pow(elements / known, 1 / repeats));
  if (std::pow(size, repeats) * known != elements)
    inputs_->reject(input, text(to_string(elements), " elements, which no size of ",
                                quote(inputs_->symbols()->name_of(open)), " gives"));
  std::ranges::replace(shape, open, static_cast<std::int64_t>(size));
  give_shape(input, shape);
  return true;
}

void CallSizes::settle_lengths() {
  while (!lengths_.empty()) {
    const auto is_settled = [&](const auto& given) {
      return settle_by_length(*given.first, given.second);
    };
    if (std::erase_if(lengths_, is_settled) > 0) continue;
    inputs_->reject(*lengths_.front().first,
                    "data whose length does not settle that: give it as { data, shape }");
  }
}

Shape CallSizes::first_shape(const Port& input) {
  settle_lengths();
  Shape shape = input.descriptor.shape;
  for (std::int64_t& size : shape) {
    if (is_symbol(size)) size = sizes_[position_of(size)];
  }
  return shape;
}

std::shared_ptr<const SizedGraph> CallSizes::settle(const Executable& executable, bool to_run) {
  for (const Port& port : inputs_->list()) {
    if (!is_given_[port.position]) inputs_->reject_missing(port);
  }
  settle_lengths();
  auto sized = executable.at(sizes_, to_run);
  if (!sized) explain_refusal();
  return sized;
}

// The conditions say only that something is wrong. Inference on numbers says what.
void CallSizes::explain_refusal() const {
  constexpr std::size_t kMostListed = 8;
  std::vector<Shape> shapes(inputs_->size());
  std::vector<bool> is_listed(sizes_.size());
  std::string listed;
  std::size_t count = 0;
  for (const Port& port : inputs_->list()) {
    Descriptor input = port.descriptor;
    for (std::int64_t& size : input.shape) {
      if (!is_symbol(size)) continue;
      const std::size_t position = position_of(size);
      if (!is_listed[position] && ++count <= kMostListed)
        listed += text(count > 1 ? ", " : "", quote(inputs_->symbols()->name_of(size)), " = ",
                       sizes_[position]);
      is_listed[position] = true;
      size = sizes_[position];
    }
    input.validate_operand(inputs_->subject(port));
    shapes[port.position] = std::move(input.shape);
  }
  const std::string sizes = text(listed, count > kMostListed ? ", ..." : "");
  const auto source = graph_->source();
  try {
    require_valid_at(source->graph, shapes);
  } catch (const Error& error) {
    fail(error.kind(), error.what(), " (with ", sizes, ")");
  }
  fail(ErrorKind::Type, "the graph's arithmetic on sizes overflows or has no meaning with ", sizes);
}

}  // namespace webnn
