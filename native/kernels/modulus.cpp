#include <cmath>

#include "graph/number.h"
#include "kernels/catalog.h"
#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

constexpr std::int64_t kWork = 16;

// Dividing an integer by 0 gives 0, and so leaves all of it.
template <class Element>
Element remainder_of(Element a, Element b, bool floors) {
  Element rest = 0;
  if constexpr (std::is_floating_point_v<Element>) {
    rest = std::fmod(a, b);
    if (floors && rest == 0) return std::copysign(Element{0}, b);
  } else if (b == 0) {
    return a;
  } else if (std::is_unsigned_v<Element> || b != static_cast<Element>(-1)) {
    rest = static_cast<Element>(a % b);
  }
  if constexpr (std::is_signed_v<Element>) {
    if (floors && rest != 0 && (rest < 0) != (b < 0)) return static_cast<Element>(rest + b);
  }
  return rest;
}

}  // namespace

Kernel prepare(const Modulus& modulus, const Operands& operands) {
  const Run run = with_type(operands.output.type, [&]<class Element>(Element) -> Run {
    return [walk = Walk::broadcasting(operands.inputs, operands.output.shape),
            floors = modulus.op == Op::ModulusFloor](Buffers buffers) {
      walk.run(kWork, [=](const Walk::Row& row) {
        const Element* a = buffers.in<Element>(0) + row.offsets[0];
        const Element* b = buffers.in<Element>(1) + row.offsets[1];
        Element* y = buffers.out<Element>() + row.position;
        for (std::int64_t i = 0; i < row.length; ++i)
          y[i] = remainder_of(a[i * row.steps[0]], b[i * row.steps[1]], floors);
      });
    };
  });
  return {run};
}

}  // namespace webnn::kernels
