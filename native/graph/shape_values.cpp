#include "graph/shape_values.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <set>

#include "graph/defaults.h"
#include "graph/infer.h"
#include "graph/shape_arithmetic.h"
#include "graph/shorthands.h"

namespace webnn {
namespace {

using Elements = std::optional<Sizes>;

bool is_small(const Descriptor& descriptor) {
  return is_fixed(descriptor.shape) && descriptor.elements() <= ShapeValues::kMostElements &&
         shape_arithmetic::has_formulas(descriptor.type);
}

// The operands whose elements the node reads.
std::vector<Operand> read_by(const Node& node) {
  std::vector<Operand> sources;
  if (node.op != Op::Shape) for_each_source(node, [&](Operand x) { sources.push_back(x); });
  sources.resize(sources.size() - node.measures.size());
  return sources;
}

Sizes elements_in(Bytes bytes, DataType type) {
  Sizes elements;
  const std::size_t width = bits_of(type) / 8;
  for (std::size_t offset = 0; offset < bytes.size(); offset += width) {
    elements.push_back(with_type(is_float(type) ? DataType::Uint32 : type, [&](auto element) {
      std::memcpy(&element, &bytes[offset], sizeof element);
      return static_cast<std::int64_t>(+element);
    }));
  }
  return elements;
}

Size element_of(const Number& number, DataType type) {
  const std::uint64_t bits = element_bits(number, type);
  return elements_in(std::as_bytes(std::span(&bits, 1)), type).front();
}

// Where these coordinates, or as many of the last as it has axes, lie in a shape that broadcasts.
std::size_t offset_in(const Shape& shape, const Integers& place) {
  std::int64_t offset = 0;
  auto coordinate = place.end() - std::ssize(shape);
  for (const std::int64_t size : shape) offset = offset * size + *coordinate++ % size;
  return offset;
}

// One result of one operator, from the elements of its sources.
class Interpreter {
 public:
  using Source = std::function<const Sizes&(const Argument&)>;
  Interpreter(Source source, const Descriptor& result, std::size_t position)
      : source_(std::move(source)), result_(&result), position_(position) {}

  template <class Operator>
  Elements operator()(const Operator& op) const {
    using namespace ops;
    if constexpr (OneOf<Operator, Identity, Reshape>) {
      return source_(op.input);
    } else if constexpr (OneOf<Operator, Expand, Tile>) {
      return moved(op.input, [](Integers& /*place*/) {});
    } else if constexpr (OneOf<Operator, Arithmetic, Modulus, Comparison, Logical>) {
      return applied(op.op, op.a, op.b);
    } else if constexpr (OneOf<Operator, SignedUnary, FloatUnary>) {
      return applied(op.op, op.input, op.input);
    } else if constexpr (OneOf<Operator, SummingReduction, ExtremeReduction>) {
      return reduced(op.op, op.input, axes_of(op));
    }
    return std::nullopt;
  }

  Elements operator()(const ops::Dimensions& op) const { return op.sizes; }
  Elements operator()(const ops::LogicalNot& op) const { return applied(op.op, op.a, op.a); }

  Elements operator()(const ops::Progression& op) const {
    const DataType type = op.start.type;
    return each([&](const Integers& place) {
      const Size count = shape_arithmetic::converted(place[0], DataType::Int64, type);
      const auto offset = shape_arithmetic::apply(Op::Mul, type, count, source_(op.delta)[0]);
      return offset ? shape_arithmetic::apply(Op::Add, type, *offset, source_(op.start)[0])
                    : offset;
    });
  }

  Elements operator()(const ops::Cast& op) const {
    return each([&](const Integers& place) {
      return shape_arithmetic::converted(at(op.input, place), op.input.type, op.data_type);
    });
  }

  Elements operator()(const ops::Where& op) const {
    return each([&](const Integers& place) {
      return choice(shape_arithmetic::is_true(at(op.condition, place)), at(op.true_value, place),
                    at(op.false_value, place));
    });
  }

  Elements operator()(const ops::Clamp& op) const {
    const DataType type = op.input.type;
    return each([&](const Integers& place) {
      std::optional<Size> x = at(op.input, place);
      for (const auto& [limit, bound] :
           {std::pair(Op::Max, op.min_value), {Op::Min, op.max_value}}) {
        const bool is_none = !bound || (is_float(type) && std::isnan(to_double(*bound)));
        if (x && !is_none) x = shape_arithmetic::apply(limit, type, *x, element_of(*bound, type));
      }
      return x;
    });
  }

  Elements operator()(const ops::Transpose& op) const {
    const Integers order = inverse(permutation_of(op));
    return moved(op.input, [&](Integers& place) { place = permuted(place, order); });
  }

  Elements operator()(const ops::Reverse& op) const {
    return moved(op.input, [&](Integers& place) {
      for (const std::int64_t axis : axes_of(op))
        place[axis] = op.input.shape[axis] - 1 - place[axis];
    });
  }

  Elements operator()(const ops::Slice& op) const {
    const Integers starts = op.starts.shape();
    const Integers strides = strides_of(op);
    if (!is_fixed(starts)) return std::nullopt;
    return moved(op.input, [&](Integers& place) {
      for (std::size_t i = 0; i < place.size(); ++i) place[i] = starts[i] + place[i] * strides[i];
    });
  }

  Elements operator()(const ops::Split& op) const {
    const Sizes sizes = part_sizes(op);
    Size first;
    for (std::size_t i = 0; i < position_; ++i) first = first + sizes[i];
    if (!first.is_number()) return std::nullopt;
    return moved(op.input, [&](Integers& place) { place[op.axis] += first.number(); });
  }

  Elements operator()(const ops::Concat& op) const {
    return each([&](Integers place) {
      auto part = op.inputs.begin();
      for (; place[op.axis] >= part->shape[op.axis]; ++part) place[op.axis] -= part->shape[op.axis];
      return at(*part, place);
    });
  }

  Elements operator()(const ops::Pad& op) const {
    const Integers before = op.beginning_padding.shape();
    if (op.mode != PaddingMode::Constant || !is_fixed(before)) return std::nullopt;
    return each([&](Integers place) {
      for (std::size_t i = 0; i < place.size(); ++i) {
        place[i] -= before[i];
        if (place[i] < 0 || place[i] >= op.input.shape[i])
          return element_of(op.value, op.input.type);
      }
      return at(op.input, place);
    });
  }

  Elements operator()(const ops::Gather& op) const {
    return each([&](Integers place) -> std::optional<Size> {
      const auto first = place.begin() + op.axis;
      const auto last = first + op.indices.rank();
      const auto index = index_at(op.indices, {first, last}, op.input.shape[op.axis]);
      if (!index) return std::nullopt;
      place.insert(place.erase(first, last), *index);
      return at(op.input, place);
    });
  }

  Elements operator()(const ops::GatherElements& op) const {
    return each([&](Integers place) -> std::optional<Size> {
      const auto index = index_at(op.indices, place, op.input.shape[op.axis]);
      if (!index) return std::nullopt;
      place[op.axis] = *index;
      return at(op.input, place);
    });
  }

 private:
  Size at(const Argument& source, const Integers& place) const {
    return source_(source)[offset_in(source.shape, place)];
  }

  std::optional<std::int64_t> index_at(const Argument& indices, const Integers& place,
                                       std::int64_t length) const {
    const Size index =
        shape_arithmetic::converted(at(indices, place), indices.type, DataType::Int64);
    if (!index.is_number()) return std::nullopt;
    const std::int64_t clamped = std::clamp(index.number(), -length, length - 1);
    return clamped < 0 ? clamped + length : clamped;
  }

  using Element = std::function<std::optional<Size>(const Integers& place)>;
  static Elements over(const Shape& shape, const Element& element) {
    Sizes elements;
    Integers place(shape.size());
    for (std::int64_t left = product(shape); left > 0; --left) {
      auto next = element(place);
      if (!next) return std::nullopt;
      elements.push_back(std::move(*next));
      for (std::size_t axis = shape.size(); axis-- > 0;) {
        if (++place[axis] < shape[axis]) break;
        place[axis] = 0;
      }
    }
    return elements;
  }
  Elements each(const Element& element) const { return over(result_->shape, element); }

  // `move` turns a place in the result into one in the input.
  Elements moved(const Argument& input, const std::function<void(Integers&)>& move) const {
    return each([&](Integers place) {
      move(place);
      return at(input, place);
    });
  }

  Elements applied(Op op, const Argument& a, const Argument& b) const {
    return each([&](const Integers& place) {
      return shape_arithmetic::apply(op, a.type, at(a, place), at(b, place));
    });
  }

  Elements reduced(Op op, const Argument& input, const Integers& axes) const {
    const Op step = op == Op::ReduceSum       ? Op::Add
                    : op == Op::ReduceProduct ? Op::Mul
                    : op == Op::ReduceMax     ? Op::Max
                                              : Op::Min;
    // The kernel sums floats in a wider type.
    if (is_float(input.type) || (step == Op::Min && op != Op::ReduceMin)) return std::nullopt;
    Shape kept = input.shape;
    for (const std::int64_t axis : axes) kept[axis] = 1;
    Sizes totals(product(kept), element_of(neutral_of(op), input.type));
    const Elements steps = over(input.shape, [&](const Integers& place) {
      Size& total = totals[offset_in(kept, place)];
      auto next = shape_arithmetic::apply(step, input.type, total, at(input, place));
      total = next.value_or(total);
      return next;
    });
    return steps ? Elements(totals) : std::nullopt;
  }

  Source source_;
  const Descriptor* result_;
  std::size_t position_;
};

}  // namespace

SharedConstant truncated_constant(const Integers& integers, DataType type) {
  const std::size_t width = bits_of(type) / 8;
  Buffer bytes(integers.size() * width);
  for (std::size_t i = 0; i < integers.size(); ++i)
    std::memcpy(bytes.data() + i * width, &integers[i], width);
  return std::make_shared<ConstantData>(std::move(bytes));
}

void ShapeValues::work_out(const Graph& graph, const Node& node) {
  std::optional<Operand> obstacle;
  for (const Operand source : read_by(node)) {
    const auto known = outcomes_.find(source.index);
    if (!obstacle && known != outcomes_.end() && !known->second.elements)
      obstacle = known->second.obstacle;
  }
  const auto source = [&](const Argument& argument) -> const Sizes& { return of(graph, argument); };
  for (std::uint32_t i = 0; i < node.output_count; ++i) {
    const Descriptor& result = graph[node.output(i)];
    Elements elements;
    if (!obstacle && node.op != Op::Input && is_small(result)) {
      elements = node.constant ? elements_in(node.constant->bytes()->bytes(), result.type)
                               : ops::visit({graph, spelled_out(graph, node, *this)},
                                            Interpreter(source, result, i));
    }
    outcomes_[node.output(i).index] = {std::move(elements), obstacle.value_or(node.output(i))};
  }
}

void ShapeValues::work_out(const Graph& graph, Operand operand) {
  std::set<std::uint32_t> needed;
  for (std::vector<Operand> open{operand}; !open.empty();) {
    const Operand next = open.back();
    open.pop_back();
    if (outcomes_.contains(next.index) || !needed.insert(graph.values[next.index].node).second)
      continue;
    std::ranges::copy(read_by(graph.producer(next)), std::back_inserter(open));
  }
  for (const std::uint32_t index : needed) work_out(graph, graph.nodes[index]);
}

const Sizes* ShapeValues::find(const Graph& graph, Operand operand) {
  if (!outcomes_.contains(operand.index)) work_out(graph, operand);
  const Elements& elements = outcomes_.at(operand.index).elements;
  return elements ? &*elements : nullptr;
}

const Sizes& ShapeValues::of(const Graph& graph, const Argument& argument) {
  if (const Sizes* elements = find(graph, argument.operand)) return *elements;
  const Operand obstacle = outcomes_.at(argument.operand.index).obstacle;
  const Node& node = graph.producer(obstacle);
  const std::string found = text_of(graph[obstacle], graph.symbols.get());
  require(node.op != Op::Input, argument.name, " must be computed from shape() and constants alone",
          "; it depends on the data of an input, ", found);
  fail(ErrorKind::Type, "cannot resolve the sizes in ", argument.name, ": they pass through ",
       call_name(operator_of(node.op).name, node.label), ", whose result, ", found,
       is_small(graph[obstacle])
           ? ", cannot be computed before a run"
           : text(", is not a fixed number of at most ", kMostElements, " integers or float32s"));
}

}  // namespace webnn
