#include "kernels/catalog.h"

#include "base/error.h"
#include "graph/schema.h"

namespace webnn::kernels {

std::string_view name_of(const Any& kernel, DataType data, DataType weights) {
  // In the order of Any.
  static constexpr std::array<std::string_view, std::variant_size_v<Any>> kNames{
      "unary",       "binary",        "where",         "cast",
      "quantize",    "dequantize",    "quantized add", "transpose",
      "slice",       "expand",        "tile",          "concat",
      "pad",         "stretch",       "triangular",    "indexed",
      "reduce",      "position",      "running sum",   "softmax",
      "batch norm",  "instance norm", "layer norm",    "pool",
      "interpolate", "matmul",        "convolution",   "separable convolution",
      "attention",   "recurrence",    "modulus",       "sizes",
      "append",      "rotary",        "matmuls",       "lookup"};
  static constexpr std::array<std::string_view, 4> kMethods{"convolution", "depthwise", "winograd",
                                                            "transposed convolution"};
  if (const auto* convolution = std::get_if<Convolution>(&kernel)) {
    return is_float(data) ? kMethods.at(static_cast<std::size_t>(convolution->method))
                          : "integer convolution";
  }
  if (std::holds_alternative<Matmul>(kernel) && !is_float(weights))
    return is_float(data) ? "matmul by blocks" : "integer matmul";
  if (const auto* norm = std::get_if<LayerNorm>(&kernel); norm != nullptr && !norm->centres)
    return "rms norm";
  if (const auto* matmuls = std::get_if<Matmuls>(&kernel); matmuls != nullptr && matmuls->is_gated)
    return "gated matmuls";
  return std::visit(
      [&](const auto& held) {
        if constexpr (requires { held.op; }) return operator_of(held.op).name;
        return kNames.at(kernel.index());
      },
      kernel);
}

Packs pack(const Any& kernel, const Operands& operands, Constants constants) {
  return std::visit(
      [&](const auto& held) -> Packs {
        if constexpr (requires { pack_weights(held, operands, constants); })
          return pack_weights(held, operands, constants);
        return {};
      },
      kernel);
}

Kernel prepare_any(const Any& kernel, const Operands& operands) {
  return std::visit([&](const auto& held) { return prepare(held, operands); }, kernel);
}

void unsupported(Op op, const Descriptor& operand) {
  throw std::logic_error(text("no kernel for ", operator_of(op).name, " on ", operand));
}

}  // namespace webnn::kernels
