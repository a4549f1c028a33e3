#pragma once

#include <functional>
#include <vector>

#include "graph/descriptor.h"

// Kernels of our own, for where OpenVINO's are inexact: integers, NaN, infinities, the tails of
// activations, and indices. None computes in float16 or 4 bits; those are cast first.
namespace webnn::kernels {

// Each comment lists Spec::parameters.
enum class Family : std::uint8_t {
  Unary,           // for elu, alpha's bits; for clamp, the bounds' bits
  Binary,          //
  Where,           //
  Cast,            //
  Quantize,        //
  Strided,         // the first element's offset, then a stride for each axis of the output
  Concat,          // axis
  Pad,             // the value's bits, then the padding before each axis
  Triangular,      // upper, diagonal
  Indexed,         // axis
  Reduce,          // outer, length, inner
  Position,        // axis
  RunningSum,      // axis, exclusive, reversed
  Softmax,         // axis
  Normalize,       // epsilon's bits, outer, length, inner
  Window,          // axis, size, stride, dilation, padding before
  Interpolate,     // axis
  Recurrence,      // see recurrence.cpp
  Matmul,          //
  Attention,       // see attention.cpp
  IntegerProduct,  //
  WinogradFilter,  //
  Winograd,        // see winograd.cpp
};

// All that defines a kernel, so that the disk cache can hold it.
struct Spec {
  Family family = Family::Cast;
  Op op = Op::Identity;
  std::vector<Descriptor> inputs{};
  Descriptor output{};
  Integers parameters{};
};

Integers encode(const Spec& spec);
Spec decode(const Integers& numbers);

struct Buffers {
  const void* const* inputs;
  void* output;

  template <class Element>
  const Element* in(std::size_t position) const {
    return static_cast<const Element*>(inputs[position]);
  }
  template <class Element>
  Element* out() const {
    return static_cast<Element*>(output);
  }
};

// Callable from many threads at once.
using Kernel = std::function<void(Buffers)>;

Kernel make(const Spec& spec);

// While one lives, kernels called on its thread use no other.
class OneThread {
 public:
  OneThread();
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread();
};

Kernel unary(const Spec& spec);
Kernel binary(const Spec& spec);
Kernel where(const Spec& spec);
Kernel cast(const Spec& spec);
Kernel quantize(const Spec& spec);
Kernel strided(const Spec& spec);
Kernel concat(const Spec& spec);
Kernel pad(const Spec& spec);
Kernel triangular(const Spec& spec);
Kernel indexed(const Spec& spec);
Kernel reduce(const Spec& spec);
Kernel position(const Spec& spec);
Kernel running_sum(const Spec& spec);
Kernel softmax(const Spec& spec);
Kernel normalize(const Spec& spec);
Kernel window(const Spec& spec);
Kernel interpolate(const Spec& spec);
Kernel recurrence(const Spec& spec);
Kernel matmul(const Spec& spec);
Kernel attention(const Spec& spec);
Kernel integer_product(const Spec& spec);
Kernel winograd_filter(const Spec& spec);
Kernel winograd(const Spec& spec);

// A transformed filter is [panels, 16, input channels, this many output channels].
inline constexpr std::int64_t kWinogradPanel = 64;

[[noreturn]] void unsupported(const Spec& spec);

// Calls `function` with a zero of the unsigned type that is as wide as `type`.
template <class Function>
Kernel with_width(DataType type, const Function& function) {
  switch (bits_of(type)) {
    case 8:
      return function(std::uint8_t{});
    case 16:
      return function(std::uint16_t{});
    case 32:
      return function(std::uint32_t{});
    default:
      return function(std::uint64_t{});
  }
}

// The type in which sums and products wrap, as NumPy's do, and do not overflow.
template <class Element>
using Wrapping =
    typename std::conditional_t<std::is_integral_v<Element>, std::make_unsigned<Element>,
                                std::type_identity<Element>>::type;

}  // namespace webnn::kernels
