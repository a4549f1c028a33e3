#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "graph/graph.h"

namespace webnn {

enum class Kind : std::uint8_t {
  Operand,
  Operands,
  Bool,
  Uint,
  Int,
  Uints,
  UintOrUints,
  Double,
  Floats,
  Number,
  Enum,
  Enums,
};

struct TensorLimits {
  std::vector<DataType> types{};
  std::int64_t min_rank = 0;
  std::int64_t max_rank = kMaxRank;
};

struct Parameter {
  std::string_view name;
  Kind kind = Kind::Operand;
  bool is_option = false;
  // Whether a size may be given as the name of a dimension.
  bool takes_names = false;
  Attribute fallback{};
  std::span<const std::string_view> choices{};
  TensorLimits limits{};
  // The position of the parameter whose data type this one shares.
  std::optional<std::size_t> same_type_as{};
};

struct Signature {
  std::vector<Parameter> parameters{};
  std::vector<Parameter> outputs{};
  bool returns_list = false;
  bool internal = false;
  bool shorthand = false;
  bool proposed = false;
};

struct Operator {
  Op op;
  std::string_view name;
  Signature signature;
};

// In the order of Op.
std::span<const Operator> operators();

inline const Operator& operator_of(Op op) { return operators()[static_cast<std::size_t>(op)]; }

}  // namespace webnn
