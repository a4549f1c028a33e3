#include "graph/number.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace webnn {
namespace {

// Holds every double and every 64-bit integer exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

Exact exact(const Number& number) {
  return std::visit([](auto value) { return static_cast<Exact>(value); }, number);
}

bool is_signed(DataType type) { return name_of(type).front() == 'i'; }

}  // namespace

double to_double(const Number& number) { return static_cast<double>(exact(number)); }

Number cast(const Number& number, DataType type) {
  const Exact value = exact(number);
  if (type == DataType::Float32) return double{static_cast<float>(value)};
  if (type == DataType::Float16) return double{from_half(to_half(to_double(number)))};
  const Exact span = std::ldexp(Exact{1}, static_cast<int>(bits_of(type)));
  const Exact least = is_signed(type) ? -span / 2 : 0;
  const Exact held = std::isnan(value) ? 0 : std::rint(std::clamp(value, least, least + span - 1));
  if (is_signed(type)) return static_cast<std::int64_t>(held);
  return static_cast<std::uint64_t>(held);
}

std::uint64_t element_bits(const Number& number, DataType type) {
  const Number held = cast(number, type);
  if (type == DataType::Float16) return to_half(to_double(held));
  if (type == DataType::Float32) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(to_double(held)));
  }
  const auto bits = std::visit([](auto value) { return static_cast<std::uint64_t>(value); }, held);
  return bits & (~std::uint64_t{0} >> (64 - bits_of(type)));
}

std::string to_string(const Number& number) {
  const double value = to_double(number);
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  std::array<char, 32> digits{};
  std::visit([&](auto held) { std::to_chars(digits.begin(), digits.end(), held); }, number);
  return digits.data();
}

std::uint16_t to_half(double value) {
  const std::uint16_t sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::abs(value);
  if (std::isnan(value)) return sign | 0x7E00;
  if (size >= 65520) return sign | 0x7C00;
  const int exponent = std::max(std::ilogb(size), -14);
  // A carry out of the significand lands in the exponent, which is right.
  const auto significand = static_cast<int>(std::rint(std::ldexp(size, 10 - exponent)));
  return sign | (((exponent + 14) << 10) + significand);
}

float from_half(std::uint16_t bits) {
  const std::uint32_t magnitude = (bits & 0x7FFFU) << 13;
  const float size = (bits & 0x7C00) == 0x7C00 ? std::bit_cast<float>(magnitude | 0x7F80'0000)
                                               : std::bit_cast<float>(magnitude) * 0x1p112F;
  return (bits & 0x8000) != 0 ? -size : size;
}

}  // namespace webnn
