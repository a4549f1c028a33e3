#include "graph/number.h"
#include "kernels/catalog.h"
#include "kernels/loops.h"
#include "kernels/math.h"

namespace webnn::kernels {
namespace {

// One loop for each way to broadcast, so that all three vectorise.
template <class Element, class Visit>
void for_each_pair(Buffers buffers, const Walk::Row& row, const Visit& visit) {
  const Element* a = buffers.in<Element>(0) + row.offsets[0];
  const Element* b = buffers.in<Element>(1) + row.offsets[1];
  const Element first_a = *a;
  const Element first_b = *b;
  if (row.steps[0] == 0) {
    WEBNN_INDEPENDENT
    for (std::int64_t i = 0; i < row.length; ++i) visit(i, first_a, b[i]);
  } else if (row.steps[1] == 0) {
    WEBNN_INDEPENDENT
    for (std::int64_t i = 0; i < row.length; ++i) visit(i, a[i], first_b);
  } else {
    WEBNN_INDEPENDENT
    for (std::int64_t i = 0; i < row.length; ++i) visit(i, a[i], b[i]);
  }
}

template <class Element, class Result = Element, class Function>
Run zip(const Operands& operands, Function function, std::int64_t work_each = 1) {
  return [walk = Walk::broadcasting(operands.inputs, operands.output.shape), function,
          work_each](Buffers buffers) {
    walk.run(work_each, [buffers, function](const Walk::Row& row) {
      Result* y = buffers.out<Result>() + row.position;
      for_each_pair<Element>(buffers, row, [=](std::int64_t i, Element a, Element b) {
        y[i] = static_cast<Result>(function(a, b));
      });
    });
  };
}

Run float_pow(const Operands& operands) {
  constexpr std::int64_t kWork = 16;
  return [walk = Walk::broadcasting(operands.inputs, operands.output.shape)](Buffers buffers) {
    walk.run(kWork, [buffers](const Walk::Row& row) {
      float* y = buffers.out<float>() + row.position;
      const auto is_special = [](float a, float b) {
        const float product = a * 0 + b * 0;  // NaN unless both are finite.
        return static_cast<int>(product != 0) | static_cast<int>(a == 0);
      };
      int special = 0;
      for_each_pair<float>(buffers, row, [&](std::int64_t i, float a, float b) {
        y[i] = math::ordinary_pow(a, b);
        special |= is_special(a, b);
      });
      if (special == 0) return;
      for_each_pair<float>(buffers, row, [&](std::int64_t i, float a, float b) {
        if (is_special(a, b) != 0) y[i] = std::pow(a, b);
      });
    });
  };
}

template <class Integer>
Integer integer_div(Integer a, Integer b) {
  const bool by_minus_one = std::is_signed_v<Integer> && b == static_cast<Integer>(-1);
  const Integer divisor = b == 0 || by_minus_one ? 1 : b;
  Integer quotient = 0;
  if constexpr (sizeof(Integer) < 8) {
    // Exact, and unlike integer division it has vector instructions.
    quotient = static_cast<Integer>(static_cast<double>(a) / divisor);
  } else {
    quotient = a / divisor;
  }
  if (by_minus_one) quotient = static_cast<Integer>(-static_cast<Wrapping<Integer>>(a));
  return b == 0 ? 0 : quotient;
}

template <class Integer>
Integer integer_pow(Integer a, Integer b) {
  if constexpr (std::is_signed_v<Integer>) {
    if (b < 0 && a != 1 && a != -1) return 0;
  }
  std::uint64_t result = 1;
  std::uint64_t square = static_cast<Wrapping<Integer>>(a);
  for (auto bits = static_cast<Wrapping<Integer>>(b); bits != 0; bits >>= 1, square *= square) {
    result *= (bits & 1) != 0 ? square : 1;
  }
  return static_cast<Integer>(result);
}

// These give the same bits for signed and unsigned integers.
template <class Element>
Run signless(Op op, const Operands& operands) {
  switch (op) {
    case Op::Add:
      return zip<Element>(operands, std::plus{});
    case Op::Sub:
      return zip<Element>(operands, std::minus{});
    case Op::Mul:
      return zip<Element>(operands, std::multiplies{});
    case Op::Equal:
      return zip<Element, std::uint8_t>(operands, std::equal_to{});
    case Op::NotEqual:
      return zip<Element, std::uint8_t>(operands, std::not_equal_to{});
    default:
      unsupported(op, operands.inputs[0]);
  }
}

template <class Element>
Run typed(Op op, const Operands& operands) {
  if constexpr (std::is_integral_v<Element>) {
    constexpr std::int64_t kWork = 8;
    if (op == Op::Div)
      return zip<Element>(operands, [](auto a, auto b) { return integer_div(a, b); }, kWork);
    if (op == Op::Pow)
      return zip<Element>(operands, [](auto a, auto b) { return integer_pow(a, b); }, kWork);
  } else if (op == Op::Pow) {
    return float_pow(operands);
  } else if (op == Op::Div) {
    return zip<float>(operands, std::divides{});
  }
  switch (op) {
    case Op::Max:
      return zip<Element>(operands, [](auto a, auto b) { return math::extreme<true>(a, b); });
    case Op::Min:
      return zip<Element>(operands, [](auto a, auto b) { return math::extreme<false>(a, b); });
    case Op::Prelu:
      return zip<Element>(operands, [](Element x, Element slope) {
        using Bits = Wrapping<Element>;
        return x < 0 ? static_cast<Element>(static_cast<Bits>(x) * static_cast<Bits>(slope)) : x;
      });
    case Op::Lesser:
      return zip<Element, std::uint8_t>(operands, std::less{});
    case Op::LesserOrEqual:
      return zip<Element, std::uint8_t>(operands, std::less_equal{});
    default:
      return signless<Wrapping<Element>>(op, operands);
  }
}

template <class Operation>
Run logical(const Operands& operands) {
  return zip<std::uint8_t>(operands, [](auto a, auto b) { return Operation{}(a != 0, b != 0); });
}

Run binary_run(Op op, const Operands& operands) {
  if (op == Op::LogicalAnd) return logical<std::bit_and<>>(operands);
  if (op == Op::LogicalOr) return logical<std::bit_or<>>(operands);
  if (op == Op::LogicalXor) return logical<std::bit_xor<>>(operands);
  return with_type(operands.inputs[0].type,
                   [&]<class Element>(Element) { return typed<Element>(op, operands); });
}

Run where_run(const Operands& operands) {
  return with_width(operands.output.type, [&]<class Bits>(Bits) -> Run {
    return [walk = Walk::broadcasting(operands.inputs, operands.output.shape)](Buffers buffers) {
      walk.run(1, [buffers](const Walk::Row& row) {
        const auto* condition = buffers.in<std::uint8_t>(2) + row.offsets[2];
        Bits* y = buffers.out<Bits>() + row.position;
        const Bits first_a = buffers.in<Bits>(0)[row.offsets[0]];
        const Bits first_b = buffers.in<Bits>(1)[row.offsets[1]];
        if (row.steps[2] == 0) {
          for_each_pair<Bits>(buffers, row,
                              [y, chosen = *condition != 0](std::int64_t i, Bits a, Bits b) {
                                y[i] = chosen ? a : b;
                              });
        } else if (row.steps[0] == 0 && row.steps[1] == 0) {
          for (std::int64_t i = 0; i < row.length; ++i)
            y[i] = condition[i] != 0 ? first_a : first_b;
        } else {
          for_each_pair<Bits>(buffers, row, [=](std::int64_t i, Bits a, Bits b) {
            y[i] = condition[i] != 0 ? a : b;
          });
        }
      });
    };
  });
}

}  // namespace

Kernel prepare(const Binary& binary, const Operands& operands) {
  // A power looks at its inputs again for the special cases.
  const bool is_one_pass = binary.op != Op::Pow && operands.inputs[0].type == operands.output.type;
  return {binary_run(binary.op, operands), 0, is_one_pass ? kAllInputs : 0};
}

Kernel prepare(const Where& /*where*/, const Operands& operands) {
  return {where_run(operands), 0, input_set(0) | input_set(1)};
}

}  // namespace webnn::kernels
