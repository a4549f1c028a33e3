#include "kernels/product/narrow.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/simd.h"
#include "graph/number.h"

namespace webnn::kernels::product {
namespace {

std::uint32_t bits_in(float x) { return std::bit_cast<std::uint32_t>(x); }

// Adding 0.5 leaves a subnormal float16's bits at the end of a float32's.
constexpr float kLeastNormalHalf = 0x1p-14F;

bool is_bfloat(float x) { return (bits_in(x) & 0xFFFF) == 0; }
bool is_half(float x) {
  const float size = std::abs(x);
  return (size <= 65504) & ((bits_in(x) & 0x1FFF) == 0) &
         ((size >= kLeastNormalHalf) | ((size + 0.5F) - 0.5F == size));
}

std::uint32_t half_bits(float x) {
  const float size = std::abs(x);
  const std::uint32_t magnitude = size < kLeastNormalHalf ? bits_in(size + 0.5F) - bits_in(0.5F)
                                                          : (bits_in(size) >> 13) - (112 << 10);
  return magnitude | (bits_in(x) >> 16 & 0x8000);
}

// In runs, since most weights fail at once.
template <bool (*kHolds)(float)>
bool holds_all(std::span<const float> weights) {
  constexpr std::size_t kRun = 4096;
  int misfits = 0;
  for (std::size_t first = 0; first < weights.size() && misfits == 0; first += kRun) {
    vectorised([&misfits, run = weights.subspan(first, std::min(kRun, weights.size() - first))] {
      int count = 0;
      for (const float weight : run) count += kHolds(weight) ? 0 : 1;
      misfits = count;
    });
  }
  return misfits == 0;
}

}  // namespace

Format narrowest_format(std::span<const float> weights) {
  if (holds_all<is_bfloat>(weights)) return Format::Bfloats;
  return holds_all<is_half>(weights) ? Format::Halves : Format::Floats;
}

void narrow(std::span<const float> weights, Format format, std::uint16_t* into) {
  vectorised([=] {
    for (std::size_t i = 0; i < weights.size(); ++i)
      into[i] = format == Format::Bfloats ? bits_in(weights[i]) >> 16 : half_bits(weights[i]);
  });
}

float weight_at(const std::byte* weights, std::int64_t place, Format format) {
  if (format == Format::Floats) return reinterpret_cast<const float*>(weights)[place];
  const std::uint16_t bits = reinterpret_cast<const std::uint16_t*>(weights)[place];
  return format == Format::Bfloats ? std::bit_cast<float>(std::uint32_t{bits} << 16)
                                   : from_half(bits);
}

}  // namespace webnn::kernels::product
