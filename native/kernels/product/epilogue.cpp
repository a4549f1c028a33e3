#include "kernels/product/epilogue.h"

namespace webnn::kernels::product {

Epilogue::Epilogue(const std::optional<Unary>& activation, const Operands& operands)
    : unbound_(Destination::plain({nullptr, operands.output.shape.back()})),
      level_type_(operands.output.type) {
  Finish& finish = unbound_.finish;
  finish.scale_step = operands.inputs[kScale].elements() > 1 ? 1 : 0;
  finish.shift_step = operands.inputs[kShift].elements() > 1 ? 1 : 0;
  finish.quantizes = operands.has(kLevelSize);
  if (!activation) return;
  finish.least = unbound_.alpha = static_cast<float>(to_double(activation->alpha));
  finish.greatest = unbound_.beta = static_cast<float>(to_double(activation->beta));
  finish.clamps = activation->op == Op::Clamp;
  if (!finish.clamps) unbound_.activation = float_map(activation->op);
}

Destination Epilogue::destination(Buffers buffers) const {
  Destination bound = unbound_;
  Finish& finish = bound.finish;
  if (const auto* scales = buffers.in<float>(kScale)) finish.scales = scales;
  if (const auto* shifts = buffers.in<float>(kShift)) finish.shifts = shifts;
  finish.residual = buffers.in<float>(kResidual);
  finish.output = buffers.out<std::byte>();
  if (!finish.quantizes) return bound;
  const bool is_signed = level_type_ == DataType::Int8;
  finish.level_size = *buffers.in<float>(kLevelSize);
  finish.zero_point = is_signed ? *buffers.in<std::int8_t>(kLevelZeroPoint)
                                : *buffers.in<std::uint8_t>(kLevelZeroPoint);
  finish.least_level = static_cast<float>((is_signed ? -128 : 0) - finish.zero_point);
  finish.greatest_level = finish.least_level + 255;
  return bound;
}

}  // namespace webnn::kernels::product
