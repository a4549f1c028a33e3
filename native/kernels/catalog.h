#pragma once

#include <array>
#include <span>
#include <string_view>
#include <variant>

#include "kernels/kernel.h"

// Every kernel's parameters, none of which depends on the operands' sizes. A comment lists the
// inputs, unless they are the operator's. Starts, the padding of Pad and Stretch, a window's
// size and a SizeList may be symbols until a plan is made.
namespace webnn::kernels {

// Element-wise

// alpha and beta are the operator's options in their order; for clamp, its bounds.
struct Unary {
  Op op;
  Number alpha{0.0};
  Number beta{0.0};
};
struct Binary {
  Op op;
};
struct Modulus {
  Op op;
};
// The two values, then the condition.
struct Where {};
// Between equal types, a copy.
struct Cast {};
struct Quantize {};
struct Dequantize {};
// quantize(dequantize(a) + dequantize(b)) on bytes of one shape: a, b, then a scale and a zero
// point for a, for b and for the result.
struct QuantizedAdd {};

// The sizes as uint32 data. Its one input is not given.
struct SizeList {
  Integers sizes;
};

// Movement. The output's shape says whatever the parameters do not.

struct Transpose {
  Integers permutation;
};
struct Slice {
  Integers starts;
  Integers steps;
};
struct Expand {};
struct Tile {};
struct Concat {
  std::int64_t axis;
};
// past, rows, and perhaps an int64 start for each index of the first axis. The output has the past
// up to the start, the rows from there on, and zeros elsewhere. Rows are placed as scatterElements
// does, and without starts they follow the past.
struct Append {
  std::int64_t axis;
  // If so, the output has that axis first, and holds the past already. A fourth input is then its
  // CacheNotes, which this kernel writes, and for which it may allocate.
  bool is_in_place = false;

  bool operator==(const Append&) const = default;
};
struct CacheNotes {
  // Whether all that was ever appended are float32 of ordinary size.
  bool is_moderate = true;
  // What the output held from there on, before the latest call.
  std::size_t overwritten_offset = 0;
  Buffer overwritten;
};
struct Pad {
  Integers before;
  Number value;
};
// Lengthens or shortens one axis with its own elements.
struct Stretch {
  enum class Mode : std::uint8_t { Edge, Reflection, Nearest };
  Mode mode;
  std::int64_t axis;
  std::int64_t before = 0;
};
struct Triangular {
  bool upper;
  std::int64_t diagonal;
};
struct Indexed {
  Op op;
  std::int64_t axis = 0;
};

// Along axes

// Over adjacent axes.
struct Reduce {
  Op op;
  std::int64_t first_axis;
  std::int64_t axis_count;
};
struct Position {
  Op op;
  std::int64_t axis;
};
struct RunningSum {
  std::int64_t axis;
  bool exclusive;
  bool reversed;
};
struct Softmax {
  std::int64_t axis;
};
// x, scale, bias, mean, variance.
struct BatchNorm {
  std::int64_t axis;
  double epsilon;
};
// x, scale, bias.
struct InstanceNorm {
  InputOperandLayout layout;
  double epsilon;
};
// x, scale, bias; over the last axes.
struct LayerNorm {
  std::int64_t axis_count;
  double epsilon;
  // Otherwise it is RMS normalisation.
  bool centres = true;
};
// x, cos, sin. The halves of x's last axis are turned by tables as wide as one half, or as both.
struct Rotary {
  // The permutation through which x is read.
  Integers order;
};

// Images. Pairs are [height, width].

using Pair = std::array<std::int64_t, 2>;
struct Window {
  Pair size;
  Pair strides;
  Pair dilations;
  // Above and on the left.
  Pair padding;

  // How far `count` windows reach past the end of axis `i`, which has `length`.
  std::int64_t overhang(std::size_t i, std::int64_t length, std::int64_t count) const {
    return (count - 1) * strides[i] + (size[i] - 1) * dilations[i] + 1 - padding[i] - length;
  }
};
struct Pool {
  Op op;
  InputOperandLayout layout;
  Window window;
};
// Linearly.
struct Interpolate {
  std::int64_t axis;
};

// Products. Each yields activation(sums * scale + shift + residual), quantized if it has levels.
// The types of the data and the weights say how the sums are made:
//   float32 and float32 or float16   as floats
//   float32 and 4 or 8 bits          as floats; the weights have scales and zero points by blocks
//   8 bits and 8 bits                exactly, after the zero points are taken off
// In the first two, weights that are not float32 are constant. Scale and shift have one element, or
// one a column.
enum ProductInput : std::uint8_t {
  kData,
  kWeights,
  kScale,
  kShift,
  kResidual,
  kLevelSize,
  kLevelZeroPoint,
  kWeightScales,
  kWeightZeroPoints,
  kDataZeroPoint,
  kProductInputs,
};

struct Matmul {
  // Whether the weights, with their scales and zero points, are [columns, depth].
  bool columns_first;
  std::optional<Unary> activation{};
};
// Matmuls of the same float32 rows by constants, with the inputs of each in turn. Their results
// follow one another in the output; or, if it is gated, two are multiplied.
struct Matmuls {
  static constexpr std::size_t kMostParts = 3;
  std::vector<Matmul> parts;
  bool is_gated;
};
// Columns of a matmul's constant weights, read from the same packed copy. It has that product's
// inputs, with indices for data.
struct Lookup {
  Matmul product;
};
// In NHWC.
struct Convolution {
  enum class Method : std::uint8_t { Product, Depthwise, Winograd, Transposed };
  Method method;
  Window window;
  std::int64_t groups;
  // The permutation that brings the filter to OIHW; for a transposed convolution, to IOHW.
  Integers filter_order;
  std::optional<Unary> activation{};
};
// A depthwise convolution with the 1 x 1 convolution before it, after it, or both. It has the
// inputs of each in turn, of which all but the first's data are only descriptors, and one pack for
// each.
struct Separable {
  std::vector<Convolution> stages;
};
// softmax(query @ key * scale + mask) @ value: query, key, value, mask, edges. If a query has a row
// of int64 edges, its mask at key j is in the row whose number has bit k set where j < edges[k].
// The CacheNotes of the key and of the value may follow.
struct Attention {
  static constexpr std::int64_t kMostEdges = 4;
  double scale;
  // Unless this is 0, tanh(query @ key * tanh_scale) stands in the product's place.
  double tanh_scale;
  // Whether a weight of NaN is 0.
  bool drops_nan;
  // So many heads of the query share each of the key and the value.
  std::int64_t group;
  // The permutations through which the inputs are read, and then the output is written.
  std::array<Integers, 5> input_orders;
  Integers output_order;

  bool operator==(const Attention&) const = default;
};
// One direction of a GRU or LSTM: the projected and biased inputs [steps, batch, gates * size]; the
// recurrent weights and bias; the hidden state; the cell state; the peepholes. The output is
// [steps + 1, batch, size]: each step's hidden state, and last an LSTM's cell state.
struct Recurrence {
  bool is_lstm;
  bool is_backward;
  // The second of its enum.
  bool has_second_layout;
  bool resets_after;
  std::vector<RecurrentNetworkActivation> activations;
};

using Any = std::variant<Unary, Binary, Where, Cast, Quantize, Dequantize, QuantizedAdd, Transpose,
                         Slice, Expand, Tile, Concat, Pad, Stretch, Triangular, Indexed, Reduce,
                         Position, RunningSum, Softmax, BatchNorm, InstanceNorm, LayerNorm, Pool,
                         Interpolate, Matmul, Convolution, Separable, Attention, Recurrence,
                         Modulus, SizeList, Append, Rotary, Matmuls, Lookup>;

// As profiles show it.
std::string_view name_of(const Any& kernel, DataType data, DataType weights);

// Brings constant weights into the form that the kernel reads, which serves for any sizes.
// `constants` has an entry for each input, null where that varies.
using Constants = std::span<const SharedConstant>;
Packs pack(const Any& kernel, const Operands& operands, Constants constants);
Packs pack_weights(const Matmul& matmul, const Operands& operands, Constants constants);
Packs pack_weights(const Matmuls& matmuls, const Operands& operands, Constants constants);
Packs pack_weights(const Lookup& lookup, const Operands& operands, Constants constants);
Packs pack_weights(const Convolution& convolution, const Operands& operands, Constants constants);
Packs pack_weights(const Recurrence& recurrence, const Operands& operands, Constants constants);

// Does all that depends on the sizes and not on the data.
Kernel prepare_any(const Any& kernel, const Operands& operands);
Kernel prepare(const Unary& unary, const Operands& operands);
Kernel prepare(const Binary& binary, const Operands& operands);
Kernel prepare(const Modulus& modulus, const Operands& operands);
Kernel prepare(const Where& where, const Operands& operands);
Kernel prepare(const Cast& cast, const Operands& operands);
Kernel prepare(const Quantize& quantize, const Operands& operands);
Kernel prepare(const Dequantize& dequantize, const Operands& operands);
Kernel prepare(const QuantizedAdd& add, const Operands& operands);
Kernel prepare(const SizeList& list, const Operands& operands);
Kernel prepare(const Transpose& transpose, const Operands& operands);
Kernel prepare(const Slice& slice, const Operands& operands);
Kernel prepare(const Expand& expand, const Operands& operands);
Kernel prepare(const Tile& tile, const Operands& operands);
Kernel prepare(const Concat& concat, const Operands& operands);
Kernel prepare(const Append& append, const Operands& operands);
Kernel prepare(const Pad& pad, const Operands& operands);
Kernel prepare(const Stretch& stretch, const Operands& operands);
Kernel prepare(const Triangular& triangular, const Operands& operands);
Kernel prepare(const Indexed& indexed, const Operands& operands);
Kernel prepare(const Reduce& reduce, const Operands& operands);
Kernel prepare(const Position& position, const Operands& operands);
Kernel prepare(const RunningSum& sum, const Operands& operands);
Kernel prepare(const Softmax& softmax, const Operands& operands);
Kernel prepare(const BatchNorm& norm, const Operands& operands);
Kernel prepare(const InstanceNorm& norm, const Operands& operands);
Kernel prepare(const LayerNorm& norm, const Operands& operands);
Kernel prepare(const Rotary& rotary, const Operands& operands);
Kernel prepare(const Pool& pool, const Operands& operands);
Kernel prepare(const Interpolate& interpolate, const Operands& operands);
Kernel prepare(const Matmul& matmul, const Operands& operands);
Kernel prepare(const Matmuls& matmuls, const Operands& operands);
Kernel prepare(const Lookup& lookup, const Operands& operands);
Kernel prepare(const Convolution& convolution, const Operands& operands);
Kernel prepare(const Separable& separable, const Operands& operands);
Kernel prepare(const Attention& attention, const Operands& operands);
Kernel prepare(const Recurrence& recurrence, const Operands& operands);

// A unary operator on `count` floats, for other kernels to call. x may be y.
using FloatMap = void (*)(const float* x, float* y, std::int64_t count, float alpha, float beta);
FloatMap float_map(Op op);

}  // namespace webnn::kernels
