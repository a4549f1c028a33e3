#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "graph/constant.h"
#include "graph/descriptor.h"

// What every kernel has in common. Apart from weights, none computes in float16 or 4 bits; those
// are cast first.
namespace webnn::kernels {

namespace product {
class Packed;
}
using Packs = std::vector<std::shared_ptr<const product::Packed>>;

// Stands for an optional input that is not given.
inline Descriptor no_input() { return {DataType::Float32, {0}}; }

// What a kernel is prepared for.
struct Operands {
  std::vector<Descriptor> inputs;
  Descriptor output;
  // What pack() gave.
  Packs packs{};
  int threads = 1;
  // Whether products may round their factors, as precision "high" allows.
  bool may_round = false;

  bool has(std::size_t input) const { return inputs[input].elements() > 0; }
};

// The memory of one call. An input that is not given is null.
struct Buffers {
  const void* const* inputs;
  void* output;
  std::byte* workspace;

  template <class Element>
  const Element* in(std::size_t position) const {
    return static_cast<const Element*>(inputs[position]);
  }
  template <class Element>
  Element* out() const {
    return static_cast<Element*>(output);
  }
  template <class Element>
  Element* room(std::size_t offset = 0) const {
    return reinterpret_cast<Element*>(workspace + offset);
  }
};

// Callable from many threads at once. It neither allocates nor throws, and its results do not
// depend on how many threads help.
using Run = std::function<void(Buffers)>;

// A set of inputs, by position.
using InputSet = std::uint32_t;
constexpr InputSet input_set(std::size_t position) { return InputSet{1} << position; }
inline constexpr InputSet kAllInputs = ~InputSet{0};

struct Kernel {
  Run run;
  std::size_t workspace_bytes = 0;
  // The inputs whose memory may also be the output's, where they are as large.
  InputSet overwritable = 0;
  // The inputs that are read in their packed form alone.
  InputSet packed = 0;
  // Set if the output is the first input's bytes from there on, so that nothing needs to run.
  std::optional<std::size_t> view_offset{};
  // Whether it adds to what the caller's output holds already.
  bool resumes_output = false;
};

[[noreturn]] void unsupported(Op op, const Descriptor& operand);

// Calls `function` with a zero of the unsigned type that is as wide as `type`.
template <class Function>
Run with_width(DataType type, const Function& function) {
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
