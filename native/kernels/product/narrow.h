#pragma once

#include <span>

#include "kernels/product/tiles.h"

// float32 weights that 16 bits hold exactly, as those of most language and speech models are.
namespace webnn::kernels::product {

// Bfloats or Halves if that holds every one of them, and otherwise Floats.
Format narrowest_format(std::span<const float> weights);
// Only for such weights.
void narrow(std::span<const float> weights, Format format, std::uint16_t* into);
// The one at this place, among weights of any of those three formats.
float weight_at(const std::byte* weights, std::int64_t place, Format format);

}  // namespace webnn::kernels::product
