// Generated from native/operators.toml by tools/generate.py. Do not edit.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace webnn {

enum class DataType : std::uint8_t {
  Float32,
  Float16,
  Int32,
  Uint32,
  Int64,
  Uint64,
  Int8,
  Uint8,
  Int4,
  Uint4
};
inline constexpr std::array<std::string_view, 10> kDataTypeNames{
    "float32", "float16", "int32", "uint32", "int64", "uint64", "int8", "uint8", "int4", "uint4"};

enum class InputOperandLayout : std::uint8_t { Nchw, Nhwc };
inline constexpr std::array<std::string_view, 2> kInputOperandLayoutNames{"nchw", "nhwc"};

enum class Conv2dFilterOperandLayout : std::uint8_t { Oihw, Hwio, Ohwi, Ihwo };
inline constexpr std::array<std::string_view, 4> kConv2dFilterOperandLayoutNames{"oihw", "hwio",
                                                                                 "ohwi", "ihwo"};

enum class ConvTranspose2dFilterOperandLayout : std::uint8_t { Iohw, Hwoi, Ohwi };
inline constexpr std::array<std::string_view, 3> kConvTranspose2dFilterOperandLayoutNames{
    "iohw", "hwoi", "ohwi"};

enum class GruWeightLayout : std::uint8_t { Zrn, Rzn };
inline constexpr std::array<std::string_view, 2> kGruWeightLayoutNames{"zrn", "rzn"};

enum class LstmWeightLayout : std::uint8_t { Iofg, Ifgo };
inline constexpr std::array<std::string_view, 2> kLstmWeightLayoutNames{"iofg", "ifgo"};

enum class RecurrentNetworkActivation : std::uint8_t { Relu, Sigmoid, Tanh };
inline constexpr std::array<std::string_view, 3> kRecurrentNetworkActivationNames{"relu", "sigmoid",
                                                                                  "tanh"};

enum class RecurrentNetworkDirection : std::uint8_t { Forward, Backward, Both };
inline constexpr std::array<std::string_view, 3> kRecurrentNetworkDirectionNames{
    "forward", "backward", "both"};

enum class PaddingMode : std::uint8_t { Constant, Edge, Reflection };
inline constexpr std::array<std::string_view, 3> kPaddingModeNames{"constant", "edge",
                                                                   "reflection"};

enum class RoundingType : std::uint8_t { Floor, Ceil };
inline constexpr std::array<std::string_view, 2> kRoundingTypeNames{"floor", "ceil"};

enum class InterpolationMode : std::uint8_t { NearestNeighbor, Linear };
inline constexpr std::array<std::string_view, 2> kInterpolationModeNames{"nearest-neighbor",
                                                                         "linear"};

enum class Op : std::uint8_t {
  Input,
  Constant,
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  Pow,
  Equal,
  NotEqual,
  Greater,
  GreaterOrEqual,
  Lesser,
  LesserOrEqual,
  LogicalAnd,
  LogicalOr,
  LogicalXor,
  LogicalNot,
  IsNaN,
  IsInfinite,
  Where,
  Abs,
  Neg,
  Sign,
  Relu,
  Ceil,
  Floor,
  RoundEven,
  Sqrt,
  Reciprocal,
  Exp,
  Log,
  Sin,
  Cos,
  Tan,
  Erf,
  Tanh,
  Sigmoid,
  Gelu,
  HardSwish,
  Softplus,
  Softsign,
  Clamp,
  Elu,
  HardSigmoid,
  LeakyRelu,
  Linear,
  Prelu,
  Cast,
  QuantizeLinear,
  DequantizeLinear,
  Identity,
  Reshape,
  Expand,
  Transpose,
  Concat,
  Split,
  Slice,
  Pad,
  Reverse,
  Tile,
  Triangular,
  Gather,
  GatherElements,
  GatherND,
  ScatterElements,
  ScatterND,
  ReduceSum,
  ReduceL1,
  ReduceSumSquare,
  ReduceProduct,
  ReduceMean,
  ReduceL2,
  ReduceLogSum,
  ReduceLogSumExp,
  ReduceMax,
  ReduceMin,
  ArgMin,
  ArgMax,
  CumulativeSum,
  Softmax,
  BatchNormalization,
  InstanceNormalization,
  LayerNormalization,
  Matmul,
  Gemm,
  Conv2d,
  ConvTranspose2d,
  AveragePool2d,
  L2Pool2d,
  MaxPool2d,
  Resample2d,
  Gru,
  GruCell,
  Lstm,
  LstmCell,
  ModulusFloor,
  ModulusTruncate,
  Shape,
  Range,
  Squeeze,
  Unsqueeze,
  ReshapeTo2d,
  ReshapeDynamic,
  ExpandDynamic,
  SliceDynamic,
  PadDynamic,
  SplitDynamic,
  Resample2dDynamic,
  TileDynamic,
  Dimensions,
  Progression,
  Silu,
  CubicSilu,
  RmsNormalization,
  Rotary,
  Append,
  Attention,
};

}  // namespace webnn
