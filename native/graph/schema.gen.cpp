// Generated from native/operators.toml by tools/generate.py. Do not edit.
#include "graph/schema.h"

namespace webnn {

std::span<const Operator> operators() {
  using enum DataType;
  // Never destroyed: worker threads may read it while the process exits.
  static const auto& table = *[] {
    const Signature arithmetic{
        .parameters =
            {
                {.name = "a",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "b",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature comparison{
        .parameters =
            {
                {.name = "a",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "b",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .outputs = {
            {.name = "output", .kind = Kind::Operand, .limits = {{Uint8}, 0, 8}},
        }};
    const Signature logical{
        .parameters =
            {
                {.name = "a", .kind = Kind::Operand, .limits = {{Uint8}, 0, 8}},
                {.name = "b", .kind = Kind::Operand, .limits = {{Uint8}, 0, 8}, .same_type_as = 0},
            },
        .outputs = {
            {.name = "output", .kind = Kind::Operand, .limits = {{Uint8}, 0, 8}},
        }};
    const Signature logical_not{
        .parameters =
            {
                {.name = "a", .kind = Kind::Operand, .limits = {{Uint8}, 0, 8}},
            },
        .outputs = {
            {.name = "output", .kind = Kind::Operand, .limits = {{Uint8}, 0, 8}},
        }};
    const Signature float_test{
        .parameters =
            {
                {.name = "a", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
            },
        .outputs = {
            {.name = "output", .kind = Kind::Operand, .limits = {{Uint8}, 0, 8}},
        }};
    const Signature where{
        .parameters =
            {
                {.name = "condition", .kind = Kind::Operand, .limits = {{Uint8}, 0, 8}},
                {.name = "trueValue",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "falseValue",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 1},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 1},
        }};
    const Signature signed_unary{.parameters =
                                     {
                                         {.name = "input",
                                          .kind = Kind::Operand,
                                          .limits = {{Float32, Float16, Int32, Int64, Int8}, 0, 8}},
                                     },
                                 .outputs = {
                                     {.name = "output",
                                      .kind = Kind::Operand,
                                      .limits = {{Float32, Float16, Int32, Int64, Int8}, 0, 8},
                                      .same_type_as = 0},
                                 }};
    const Signature float_unary{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature clamp{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "minValue", .kind = Kind::Number, .is_option = true},
                {.name = "maxValue", .kind = Kind::Number, .is_option = true},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature elu{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "alpha", .kind = Kind::Double, .is_option = true, .fallback = double{1.0}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature hard_sigmoid{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "alpha", .kind = Kind::Double, .is_option = true, .fallback = double{0.2}},
                {.name = "beta", .kind = Kind::Double, .is_option = true, .fallback = double{0.5}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature leaky_relu{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "alpha",
                 .kind = Kind::Double,
                 .is_option = true,
                 .fallback = double{0.01}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature linear{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "alpha", .kind = Kind::Double, .is_option = true, .fallback = double{1.0}},
                {.name = "beta", .kind = Kind::Double, .is_option = true, .fallback = double{0.0}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature prelu{.parameters =
                              {
                                  {.name = "input",
                                   .kind = Kind::Operand,
                                   .limits = {{Float32, Float16, Int32, Int64, Int8}, 0, 8}},
                                  {.name = "slope",
                                   .kind = Kind::Operand,
                                   .limits = {{Float32, Float16, Int32, Int64, Int8}, 0, 8},
                                   .same_type_as = 0},
                              },
                          .outputs = {
                              {.name = "output",
                               .kind = Kind::Operand,
                               .limits = {{Float32, Float16, Int32, Int64, Int8}, 0, 8},
                               .same_type_as = 0},
                          }};
    const Signature cast{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "dataType", .kind = Kind::Enum, .choices = kDataTypeNames},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
        }};
    const Signature quantize_linear{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "scale",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
                {.name = "zeroPoint",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int8, Uint8, Int4, Uint4}, 0, 8}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Int32, Uint32, Int8, Uint8, Int4, Uint4}, 0, 8},
             .same_type_as = 2},
        }};
    const Signature dequantize_linear{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int8, Uint8, Int4, Uint4}, 0, 8}},
                {.name = "scale", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "zeroPoint",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int8, Uint8, Int4, Uint4}, 0, 8},
                 .same_type_as = 0},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 0, 8},
             .same_type_as = 1},
        }};
    const Signature identity{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8, Int4,
                             Uint4},
                            0,
                            8}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8, Int4, Uint4},
                        0,
                        8},
             .same_type_as = 0},
        }};
    const Signature reshape{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8, Int4,
                             Uint4},
                            0,
                            8}},
                {.name = "newShape", .kind = Kind::Uints, .takes_names = true},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8, Int4, Uint4},
                        0,
                        8},
             .same_type_as = 0},
        }};
    const Signature expand{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "newShape", .kind = Kind::Uints, .takes_names = true},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature transpose{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "permutation", .kind = Kind::Uints, .is_option = true},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature concat{
        .parameters =
            {
                {.name = "inputs",
                 .kind = Kind::Operands,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "axis", .kind = Kind::Uint},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8},
             .same_type_as = 0},
        }};
    const Signature split{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "splits", .kind = Kind::UintOrUints},
                {.name = "axis",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{0}},
            },
        .outputs =
            {
                {.name = "outputs",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8},
                 .same_type_as = 0},
            },
        .returns_list = true};
    const Signature slice{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "starts", .kind = Kind::Uints},
                {.name = "sizes", .kind = Kind::Uints},
                {.name = "strides", .kind = Kind::Uints, .is_option = true},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature pad{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "beginningPadding", .kind = Kind::Uints},
                {.name = "endingPadding", .kind = Kind::Uints},
                {.name = "mode",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kPaddingModeNames},
                {.name = "value", .kind = Kind::Number, .is_option = true, .fallback = Number{0.0}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature reverse{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "axes", .kind = Kind::Uints, .is_option = true},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature tile{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "repetitions", .kind = Kind::Uints},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature triangular{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 2, 8}},
                {.name = "upper", .kind = Kind::Bool, .is_option = true, .fallback = bool{true}},
                {.name = "diagonal",
                 .kind = Kind::Int,
                 .is_option = true,
                 .fallback = std::int64_t{0}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 2, 8},
             .same_type_as = 0},
        }};
    const Signature gather{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "indices",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64}, 0, 8}},
                {.name = "axis",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{0}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature gather_elements{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "indices",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64}, 1, 8}},
                {.name = "axis",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{0}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8},
             .same_type_as = 0},
        }};
    const Signature gather_nd{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "indices",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64}, 1, 8}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature scatter_elements{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "indices",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64}, 1, 8}},
                {.name = "updates",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8},
                 .same_type_as = 0},
                {.name = "axis",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{0}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8},
             .same_type_as = 0},
        }};
    const Signature scatter_nd{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "indices",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64}, 1, 8}},
                {.name = "updates",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8},
             .same_type_as = 0},
        }};
    const Signature summing_reduction{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64}, 0, 8}},
                {.name = "axes", .kind = Kind::Uints, .is_option = true},
                {.name = "keepDimensions",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature float_reduction{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "axes", .kind = Kind::Uints, .is_option = true},
                {.name = "keepDimensions",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature extreme_reduction{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "axes", .kind = Kind::Uints, .is_option = true},
                {.name = "keepDimensions",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature arg_min_max{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "axis", .kind = Kind::Uint},
                {.name = "keepDimensions",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
                {.name = "outputDataType",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{2},
                 .choices = kDataTypeNames},
            },
        .outputs = {
            {.name = "output", .kind = Kind::Operand, .limits = {{Int32, Int64}, 0, 8}},
        }};
    const Signature cumulative_sum{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64}, 1, 8}},
                {.name = "axis", .kind = Kind::Uint},
                {.name = "exclusive",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
                {.name = "reversed",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64}, 1, 8},
             .same_type_as = 0},
        }};
    const Signature softmax{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 1, 8}},
                {.name = "axis", .kind = Kind::Uint},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 1, 8},
             .same_type_as = 0},
        }};
    const Signature batch_normalization{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 1, 8}},
                {.name = "mean",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "variance",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "scale",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "axis",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{1}},
                {.name = "epsilon",
                 .kind = Kind::Double,
                 .is_option = true,
                 .fallback = double{1e-05}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 1, 8},
             .same_type_as = 0},
        }};
    const Signature instance_normalization{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 4, 4}},
                {.name = "scale",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "epsilon",
                 .kind = Kind::Double,
                 .is_option = true,
                 .fallback = double{1e-05}},
                {.name = "layout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kInputOperandLayoutNames},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 4, 4},
             .same_type_as = 0},
        }};
    const Signature layer_normalization{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "scale",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
                {.name = "axes", .kind = Kind::Uints, .is_option = true},
                {.name = "epsilon",
                 .kind = Kind::Double,
                 .is_option = true,
                 .fallback = double{1e-05}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 0, 8},
             .same_type_as = 0},
        }};
    const Signature matmul{
        .parameters =
            {
                {.name = "a", .kind = Kind::Operand, .limits = {{Float32, Float16}, 2, 8}},
                {.name = "b",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 8},
                 .same_type_as = 0},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 2, 8},
             .same_type_as = 0},
        }};
    const Signature gemm{
        .parameters =
            {
                {.name = "a", .kind = Kind::Operand, .limits = {{Float32, Float16}, 2, 2}},
                {.name = "b",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "c",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 0, 2},
                 .same_type_as = 0},
                {.name = "alpha", .kind = Kind::Double, .is_option = true, .fallback = double{1.0}},
                {.name = "beta", .kind = Kind::Double, .is_option = true, .fallback = double{1.0}},
                {.name = "aTranspose",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
                {.name = "bTranspose",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 2, 2},
             .same_type_as = 0},
        }};
    const Signature conv2d{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 4, 4}},
                {.name = "filter",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 4, 4},
                 .same_type_as = 0},
                {.name = "padding",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{0, 0, 0, 0}},
                {.name = "strides",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{1, 1}},
                {.name = "dilations",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{1, 1}},
                {.name = "groups",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{1}},
                {.name = "inputLayout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kInputOperandLayoutNames},
                {.name = "filterLayout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kConv2dFilterOperandLayoutNames},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 4, 4},
             .same_type_as = 0},
        }};
    const Signature conv_transpose2d{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 4, 4}},
                {.name = "filter",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 4, 4},
                 .same_type_as = 0},
                {.name = "padding",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{0, 0, 0, 0}},
                {.name = "strides",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{1, 1}},
                {.name = "dilations",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{1, 1}},
                {.name = "outputPadding",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{0, 0}},
                {.name = "outputSizes", .kind = Kind::Uints, .is_option = true},
                {.name = "groups",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{1}},
                {.name = "inputLayout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kInputOperandLayoutNames},
                {.name = "filterLayout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kConvTranspose2dFilterOperandLayoutNames},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 4, 4},
             .same_type_as = 0},
        }};
    const Signature float_pool2d{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 4, 4}},
                {.name = "windowDimensions", .kind = Kind::Uints, .is_option = true},
                {.name = "padding",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{0, 0, 0, 0}},
                {.name = "strides",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{1, 1}},
                {.name = "dilations",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{1, 1}},
                {.name = "layout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kInputOperandLayoutNames},
                {.name = "outputShapeRounding",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kRoundingTypeNames},
                {.name = "outputSizes", .kind = Kind::Uints, .is_option = true},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 4, 4},
             .same_type_as = 0},
        }};
    const Signature max_pool2d{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 4, 4}},
                {.name = "windowDimensions", .kind = Kind::Uints, .is_option = true},
                {.name = "padding",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{0, 0, 0, 0}},
                {.name = "strides",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{1, 1}},
                {.name = "dilations",
                 .kind = Kind::Uints,
                 .is_option = true,
                 .fallback = Integers{1, 1}},
                {.name = "layout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kInputOperandLayoutNames},
                {.name = "outputShapeRounding",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kRoundingTypeNames},
                {.name = "outputSizes", .kind = Kind::Uints, .is_option = true},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 4, 4},
             .same_type_as = 0},
        }};
    const Signature resample2d{.parameters =
                                   {
                                       {.name = "input",
                                        .kind = Kind::Operand,
                                        .limits = {{Float32, Float16, Int8, Uint8}, 4, 4}},
                                       {.name = "mode",
                                        .kind = Kind::Enum,
                                        .is_option = true,
                                        .fallback = std::int64_t{0},
                                        .choices = kInterpolationModeNames},
                                       {.name = "scales",
                                        .kind = Kind::Floats,
                                        .is_option = true,
                                        .fallback = std::vector<double>{1.0, 1.0}},
                                       {.name = "sizes", .kind = Kind::Uints, .is_option = true},
                                       {.name = "axes",
                                        .kind = Kind::Uints,
                                        .is_option = true,
                                        .fallback = Integers{2, 3}},
                                   },
                               .outputs = {
                                   {.name = "output",
                                    .kind = Kind::Operand,
                                    .limits = {{Float32, Float16, Int8, Uint8}, 4, 4},
                                    .same_type_as = 0},
                               }};
    const Signature gru{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 3, 3}},
                {.name = "weight",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "recurrentWeight",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "steps", .kind = Kind::Uint, .takes_names = true},
                {.name = "hiddenSize", .kind = Kind::Uint},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "recurrentBias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "initialHiddenState",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "resetAfter",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{true}},
                {.name = "returnSequence",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
                {.name = "direction",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kRecurrentNetworkDirectionNames},
                {.name = "layout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kGruWeightLayoutNames},
                {.name = "activations",
                 .kind = Kind::Enums,
                 .is_option = true,
                 .fallback = Integers{1, 2},
                 .choices = kRecurrentNetworkActivationNames},
            },
        .outputs =
            {
                {.name = "output0",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "output1",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 4, 4},
                 .same_type_as = 0},
            },
        .returns_list = true};
    const Signature gru_cell{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 2, 2}},
                {.name = "weight",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "recurrentWeight",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "hiddenState",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "hiddenSize", .kind = Kind::Uint},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "recurrentBias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "resetAfter",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{true}},
                {.name = "layout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kGruWeightLayoutNames},
                {.name = "activations",
                 .kind = Kind::Enums,
                 .is_option = true,
                 .fallback = Integers{1, 2},
                 .choices = kRecurrentNetworkActivationNames},
            },
        .outputs = {
            {.name = "output",
             .kind = Kind::Operand,
             .limits = {{Float32, Float16}, 2, 2},
             .same_type_as = 0},
        }};
    const Signature lstm{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 3, 3}},
                {.name = "weight",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "recurrentWeight",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "steps", .kind = Kind::Uint, .takes_names = true},
                {.name = "hiddenSize", .kind = Kind::Uint},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "recurrentBias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "peepholeWeight",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "initialHiddenState",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "initialCellState",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "returnSequence",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
                {.name = "direction",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kRecurrentNetworkDirectionNames},
                {.name = "layout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kLstmWeightLayoutNames},
                {.name = "activations",
                 .kind = Kind::Enums,
                 .is_option = true,
                 .fallback = Integers{1, 2, 2},
                 .choices = kRecurrentNetworkActivationNames},
            },
        .outputs =
            {
                {.name = "output0",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "output1",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 3, 3},
                 .same_type_as = 0},
                {.name = "output2",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 4, 4},
                 .same_type_as = 0},
            },
        .returns_list = true};
    const Signature lstm_cell{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 2, 2}},
                {.name = "weight",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "recurrentWeight",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "hiddenState",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "cellState",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "hiddenSize", .kind = Kind::Uint},
                {.name = "bias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "recurrentBias",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "peepholeWeight",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 1, 1},
                 .same_type_as = 0},
                {.name = "layout",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kLstmWeightLayoutNames},
                {.name = "activations",
                 .kind = Kind::Enums,
                 .is_option = true,
                 .fallback = Integers{1, 2, 2},
                 .choices = kRecurrentNetworkActivationNames},
            },
        .outputs =
            {
                {.name = "output0",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
                {.name = "output1",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 2},
                 .same_type_as = 0},
            },
        .returns_list = true};
    const Signature modulus{
        .parameters =
            {
                {.name = "a",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "b",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .proposed = true};
    const Signature shape_of{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8, Int4,
                             Uint4},
                            0,
                            8}},
            },
        .outputs =
            {
                {.name = "output", .kind = Kind::Operand, .limits = {{Uint32}, 1, 1}},
            },
        .shorthand = true,
        .proposed = true};
    const Signature range{.parameters =
                              {
                                  {.name = "start",
                                   .kind = Kind::Operand,
                                   .limits = {{Float32, Int32, Uint32, Int64, Uint64}, 0, 1}},
                                  {.name = "limit",
                                   .kind = Kind::Operand,
                                   .limits = {{Float32, Int32, Uint32, Int64, Uint64}, 0, 1},
                                   .same_type_as = 0},
                                  {.name = "delta",
                                   .kind = Kind::Operand,
                                   .limits = {{Float32, Int32, Uint32, Int64, Uint64}, 0, 1},
                                   .same_type_as = 0},
                              },
                          .outputs =
                              {
                                  {.name = "output",
                                   .kind = Kind::Operand,
                                   .limits = {{Float32, Int32, Uint32, Int64, Uint64}, 1, 1},
                                   .same_type_as = 0},
                              },
                          .shorthand = true,
                          .proposed = true};
    const Signature squeeze{.parameters =
                                {
                                    {.name = "input",
                                     .kind = Kind::Operand,
                                     .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64,
                                                 Int8, Uint8, Int4, Uint4},
                                                0,
                                                8}},
                                    {.name = "axes", .kind = Kind::Uints, .is_option = true},
                                },
                            .outputs =
                                {
                                    {.name = "output",
                                     .kind = Kind::Operand,
                                     .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64,
                                                 Int8, Uint8, Int4, Uint4},
                                                0,
                                                8},
                                     .same_type_as = 0},
                                },
                            .shorthand = true,
                            .proposed = true};
    const Signature unsqueeze{.parameters =
                                  {
                                      {.name = "input",
                                       .kind = Kind::Operand,
                                       .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64,
                                                   Int8, Uint8, Int4, Uint4},
                                                  0,
                                                  8}},
                                      {.name = "axes", .kind = Kind::Uints},
                                  },
                              .outputs =
                                  {
                                      {.name = "output",
                                       .kind = Kind::Operand,
                                       .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64,
                                                   Int8, Uint8, Int4, Uint4},
                                                  0,
                                                  8},
                                       .same_type_as = 0},
                                  },
                              .shorthand = true,
                              .proposed = true};
    const Signature reshape_to_2d{.parameters =
                                      {
                                          {.name = "input",
                                           .kind = Kind::Operand,
                                           .limits = {{Float32, Float16, Int32, Uint32, Int64,
                                                       Uint64, Int8, Uint8, Int4, Uint4},
                                                      0,
                                                      8}},
                                          {.name = "axis",
                                           .kind = Kind::Uint,
                                           .is_option = true,
                                           .fallback = std::int64_t{1}},
                                      },
                                  .outputs =
                                      {
                                          {.name = "output",
                                           .kind = Kind::Operand,
                                           .limits = {{Float32, Float16, Int32, Uint32, Int64,
                                                       Uint64, Int8, Uint8, Int4, Uint4},
                                                      2,
                                                      2},
                                           .same_type_as = 0},
                                      },
                                  .shorthand = true,
                                  .proposed = true};
    const Signature reshape_dynamic{.parameters =
                                        {
                                            {.name = "input",
                                             .kind = Kind::Operand,
                                             .limits = {{Float32, Float16, Int32, Uint32, Int64,
                                                         Uint64, Int8, Uint8, Int4, Uint4},
                                                        0,
                                                        8}},
                                            {.name = "newShape",
                                             .kind = Kind::Operand,
                                             .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
                                        },
                                    .outputs =
                                        {
                                            {.name = "output",
                                             .kind = Kind::Operand,
                                             .limits = {{Float32, Float16, Int32, Uint32, Int64,
                                                         Uint64, Int8, Uint8, Int4, Uint4},
                                                        0,
                                                        8},
                                             .same_type_as = 0},
                                        },
                                    .shorthand = true,
                                    .proposed = true};
    const Signature expand_dynamic{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "newShape",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .shorthand = true,
        .proposed = true};
    const Signature slice_dynamic{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "starts",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
                {.name = "sizes",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
                {.name = "strides", .kind = Kind::Uints, .is_option = true},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .shorthand = true,
        .proposed = true};
    const Signature pad_dynamic{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "beginningPadding",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
                {.name = "endingPadding",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
                {.name = "mode",
                 .kind = Kind::Enum,
                 .is_option = true,
                 .fallback = std::int64_t{0},
                 .choices = kPaddingModeNames},
                {.name = "value", .kind = Kind::Number, .is_option = true, .fallback = Number{0.0}},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .shorthand = true,
        .proposed = true};
    const Signature split_dynamic{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8}},
                {.name = "splits",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
                {.name = "axis",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{0}},
            },
        .outputs =
            {
                {.name = "outputs",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 1, 8},
                 .same_type_as = 0},
            },
        .returns_list = true,
        .shorthand = true,
        .proposed = true};
    const Signature resample2d_dynamic{.parameters =
                                           {
                                               {.name = "input",
                                                .kind = Kind::Operand,
                                                .limits = {{Float32, Float16, Int8, Uint8}, 4, 4}},
                                               {.name = "mode",
                                                .kind = Kind::Enum,
                                                .is_option = true,
                                                .fallback = std::int64_t{0},
                                                .choices = kInterpolationModeNames},
                                               {.name = "scales",
                                                .kind = Kind::Floats,
                                                .is_option = true,
                                                .fallback = std::vector<double>{1.0, 1.0}},
                                               {.name = "sizes",
                                                .kind = Kind::Operand,
                                                .is_option = true,
                                                .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
                                               {.name = "axes",
                                                .kind = Kind::Uints,
                                                .is_option = true,
                                                .fallback = Integers{2, 3}},
                                           },
                                       .outputs =
                                           {
                                               {.name = "output",
                                                .kind = Kind::Operand,
                                                .limits = {{Float32, Float16, Int8, Uint8}, 4, 4},
                                                .same_type_as = 0},
                                           },
                                       .shorthand = true,
                                       .proposed = true};
    const Signature tile_dynamic{
        .parameters =
            {
                {.name = "input",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8}},
                {.name = "repetitions",
                 .kind = Kind::Operand,
                 .limits = {{Int32, Uint32, Int64, Uint64}, 1, 1}},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .shorthand = true,
        .proposed = true};
    const Signature dimensions{
        .parameters =
            {
                {.name = "sizes", .kind = Kind::Uints},
            },
        .outputs =
            {
                {.name = "output", .kind = Kind::Operand, .limits = {{Uint32}, 1, 1}},
            },
        .internal = true};
    const Signature progression{.parameters =
                                    {
                                        {.name = "start",
                                         .kind = Kind::Operand,
                                         .limits = {{Float32, Int32, Uint32, Int64, Uint64}, 0, 1}},
                                        {.name = "delta",
                                         .kind = Kind::Operand,
                                         .limits = {{Float32, Int32, Uint32, Int64, Uint64}, 0, 1},
                                         .same_type_as = 0},
                                        {.name = "count", .kind = Kind::Uint},
                                    },
                                .outputs =
                                    {
                                        {.name = "output",
                                         .kind = Kind::Operand,
                                         .limits = {{Float32, Int32, Uint32, Int64, Uint64}, 1, 1},
                                         .same_type_as = 0},
                                    },
                                .internal = true};
    const Signature silu{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
            },
        .internal = true};
    const Signature cubic_silu{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 0, 8}},
                {.name = "alpha", .kind = Kind::Double, .is_option = true, .fallback = double{1.0}},
                {.name = "beta", .kind = Kind::Double, .is_option = true, .fallback = double{0.0}},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
            },
        .internal = true};
    const Signature rms_normalization{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 1, 8}},
                {.name = "scale",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
                {.name = "epsilon",
                 .kind = Kind::Double,
                 .is_option = true,
                 .fallback = double{0.0}},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
            },
        .internal = true};
    const Signature rotary{
        .parameters =
            {
                {.name = "input", .kind = Kind::Operand, .limits = {{Float32, Float16}, 1, 8}},
                {.name = "cos",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
                {.name = "sin",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
            },
        .internal = true};
    const Signature append{
        .parameters =
            {
                {.name = "past",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 2, 8}},
                {.name = "rows",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 2, 8},
                 .same_type_as = 0},
                {.name = "starts", .kind = Kind::Operand, .limits = {{Int32, Int64}, 0, 8}},
                {.name = "axis", .kind = Kind::Uint},
                {.name = "length", .kind = Kind::Uint},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8}, 0, 8},
                 .same_type_as = 0},
            },
        .internal = true};
    const Signature attention{
        .parameters =
            {
                {.name = "query", .kind = Kind::Operand, .limits = {{Float32, Float16}, 2, 8}},
                {.name = "key",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 8},
                 .same_type_as = 0},
                {.name = "value",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 2, 8},
                 .same_type_as = 0},
                {.name = "mask",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
                {.name = "scale", .kind = Kind::Double, .is_option = true, .fallback = double{1.0}},
                {.name = "dropsNan",
                 .kind = Kind::Bool,
                 .is_option = true,
                 .fallback = bool{false}},
                {.name = "tanhScale",
                 .kind = Kind::Double,
                 .is_option = true,
                 .fallback = double{0.0}},
                {.name = "permutation", .kind = Kind::Uints, .is_option = true},
                {.name = "group",
                 .kind = Kind::Uint,
                 .is_option = true,
                 .fallback = std::int64_t{1}},
                {.name = "edges",
                 .kind = Kind::Operand,
                 .is_option = true,
                 .limits = {{Int32, Int64}, 0, 8}},
            },
        .outputs =
            {
                {.name = "output",
                 .kind = Kind::Operand,
                 .limits = {{Float32, Float16}, 0, 8},
                 .same_type_as = 0},
            },
        .internal = true};
    return new std::vector<Operator>{
        {Op::Input, "input", {.internal = true}},
        {Op::Constant, "constant", {.internal = true}},
        {Op::Add, "add", arithmetic},
        {Op::Sub, "sub", arithmetic},
        {Op::Mul, "mul", arithmetic},
        {Op::Div, "div", arithmetic},
        {Op::Max, "max", arithmetic},
        {Op::Min, "min", arithmetic},
        {Op::Pow, "pow", arithmetic},
        {Op::Equal, "equal", comparison},
        {Op::NotEqual, "notEqual", comparison},
        {Op::Greater, "greater", comparison},
        {Op::GreaterOrEqual, "greaterOrEqual", comparison},
        {Op::Lesser, "lesser", comparison},
        {Op::LesserOrEqual, "lesserOrEqual", comparison},
        {Op::LogicalAnd, "logicalAnd", logical},
        {Op::LogicalOr, "logicalOr", logical},
        {Op::LogicalXor, "logicalXor", logical},
        {Op::LogicalNot, "logicalNot", logical_not},
        {Op::IsNaN, "isNaN", float_test},
        {Op::IsInfinite, "isInfinite", float_test},
        {Op::Where, "where", where},
        {Op::Abs, "abs", signed_unary},
        {Op::Neg, "neg", signed_unary},
        {Op::Sign, "sign", signed_unary},
        {Op::Relu, "relu", signed_unary},
        {Op::Ceil, "ceil", float_unary},
        {Op::Floor, "floor", float_unary},
        {Op::RoundEven, "roundEven", float_unary},
        {Op::Sqrt, "sqrt", float_unary},
        {Op::Reciprocal, "reciprocal", float_unary},
        {Op::Exp, "exp", float_unary},
        {Op::Log, "log", float_unary},
        {Op::Sin, "sin", float_unary},
        {Op::Cos, "cos", float_unary},
        {Op::Tan, "tan", float_unary},
        {Op::Erf, "erf", float_unary},
        {Op::Tanh, "tanh", float_unary},
        {Op::Sigmoid, "sigmoid", float_unary},
        {Op::Gelu, "gelu", float_unary},
        {Op::HardSwish, "hardSwish", float_unary},
        {Op::Softplus, "softplus", float_unary},
        {Op::Softsign, "softsign", float_unary},
        {Op::Clamp, "clamp", clamp},
        {Op::Elu, "elu", elu},
        {Op::HardSigmoid, "hardSigmoid", hard_sigmoid},
        {Op::LeakyRelu, "leakyRelu", leaky_relu},
        {Op::Linear, "linear", linear},
        {Op::Prelu, "prelu", prelu},
        {Op::Cast, "cast", cast},
        {Op::QuantizeLinear, "quantizeLinear", quantize_linear},
        {Op::DequantizeLinear, "dequantizeLinear", dequantize_linear},
        {Op::Identity, "identity", identity},
        {Op::Reshape, "reshape", reshape},
        {Op::Expand, "expand", expand},
        {Op::Transpose, "transpose", transpose},
        {Op::Concat, "concat", concat},
        {Op::Split, "split", split},
        {Op::Slice, "slice", slice},
        {Op::Pad, "pad", pad},
        {Op::Reverse, "reverse", reverse},
        {Op::Tile, "tile", tile},
        {Op::Triangular, "triangular", triangular},
        {Op::Gather, "gather", gather},
        {Op::GatherElements, "gatherElements", gather_elements},
        {Op::GatherND, "gatherND", gather_nd},
        {Op::ScatterElements, "scatterElements", scatter_elements},
        {Op::ScatterND, "scatterND", scatter_nd},
        {Op::ReduceSum, "reduceSum", summing_reduction},
        {Op::ReduceL1, "reduceL1", summing_reduction},
        {Op::ReduceSumSquare, "reduceSumSquare", summing_reduction},
        {Op::ReduceProduct, "reduceProduct", summing_reduction},
        {Op::ReduceMean, "reduceMean", float_reduction},
        {Op::ReduceL2, "reduceL2", float_reduction},
        {Op::ReduceLogSum, "reduceLogSum", float_reduction},
        {Op::ReduceLogSumExp, "reduceLogSumExp", float_reduction},
        {Op::ReduceMax, "reduceMax", extreme_reduction},
        {Op::ReduceMin, "reduceMin", extreme_reduction},
        {Op::ArgMin, "argMin", arg_min_max},
        {Op::ArgMax, "argMax", arg_min_max},
        {Op::CumulativeSum, "cumulativeSum", cumulative_sum},
        {Op::Softmax, "softmax", softmax},
        {Op::BatchNormalization, "batchNormalization", batch_normalization},
        {Op::InstanceNormalization, "instanceNormalization", instance_normalization},
        {Op::LayerNormalization, "layerNormalization", layer_normalization},
        {Op::Matmul, "matmul", matmul},
        {Op::Gemm, "gemm", gemm},
        {Op::Conv2d, "conv2d", conv2d},
        {Op::ConvTranspose2d, "convTranspose2d", conv_transpose2d},
        {Op::AveragePool2d, "averagePool2d", float_pool2d},
        {Op::L2Pool2d, "l2Pool2d", float_pool2d},
        {Op::MaxPool2d, "maxPool2d", max_pool2d},
        {Op::Resample2d, "resample2d", resample2d},
        {Op::Gru, "gru", gru},
        {Op::GruCell, "gruCell", gru_cell},
        {Op::Lstm, "lstm", lstm},
        {Op::LstmCell, "lstmCell", lstm_cell},
        {Op::ModulusFloor, "modulusFloor", modulus},
        {Op::ModulusTruncate, "modulusTruncate", modulus},
        {Op::Shape, "shape", shape_of},
        {Op::Range, "range", range},
        {Op::Squeeze, "squeeze", squeeze},
        {Op::Unsqueeze, "unsqueeze", unsqueeze},
        {Op::ReshapeTo2d, "reshapeTo2d", reshape_to_2d},
        {Op::ReshapeDynamic, "reshapeDynamic", reshape_dynamic},
        {Op::ExpandDynamic, "expandDynamic", expand_dynamic},
        {Op::SliceDynamic, "sliceDynamic", slice_dynamic},
        {Op::PadDynamic, "padDynamic", pad_dynamic},
        {Op::SplitDynamic, "splitDynamic", split_dynamic},
        {Op::Resample2dDynamic, "resample2dDynamic", resample2d_dynamic},
        {Op::TileDynamic, "tileDynamic", tile_dynamic},
        {Op::Dimensions, "dimensions", dimensions},
        {Op::Progression, "progression", progression},
        {Op::Silu, "silu", silu},
        {Op::CubicSilu, "cubicSilu", cubic_silu},
        {Op::RmsNormalization, "rmsNormalization", rms_normalization},
        {Op::Rotary, "rotary", rotary},
        {Op::Append, "append", append},
        {Op::Attention, "attention", attention},
    };
  }();
  return table;
}

}  // namespace webnn
