#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstring>

#include "graph/number.h"
#include "kernels/catalog.h"
#include "kernels/loops.h"
#include "kernels/math.h"

namespace webnn::kernels {
namespace {

// Each converts what it can with the CPU's own instructions, and returns how many that was.
#ifdef __x86_64__
constexpr std::int64_t kHalvesAtOnce = 8;

[[gnu::target("avx,f16c")]] std::int64_t convert_f16c(const std::uint16_t* x, float* y,
                                                      std::int64_t count) {
  std::int64_t i = 0;
  for (; i + kHalvesAtOnce <= count; i += kHalvesAtOnce) {
    _mm256_storeu_ps(y + i,
                     _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(x + i))));
  }
  return i;
}

[[gnu::target("avx,f16c")]] std::int64_t convert_f16c(const float* x, std::uint16_t* y,
                                                      std::int64_t count) {
  std::int64_t i = 0;
  for (; i + kHalvesAtOnce <= count; i += kHalvesAtOnce) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(y + i),
                     _mm256_cvtps_ph(_mm256_loadu_ps(x + i), _MM_FROUND_TO_NEAREST_INT));
  }
  return i;
}
#endif

template <class From, class To, class Convert>
Run half_cast(const Operands& operands, Convert convert) {
  return [count = operands.output.elements(), convert](Buffers buffers) {
    const auto* x = buffers.in<From>(0);
    auto* y = buffers.out<To>();
    in_parallel(count, 1, [&](std::int64_t i, std::int64_t end) {
#ifdef __x86_64__
      if (kVectorLevel != VectorLevel::Baseline) i += convert_f16c(x + i, y + i, end - i);
#endif
      for (; i < end; ++i) y[i] = convert(x[i]);
    });
  };
}

Run unpack(const Operands& operands) {
  const int sign = operands.output.type == DataType::Int8 ? 8 : 0;
  return [count = operands.output.elements(), sign](Buffers buffers) {
    const auto* x = buffers.in<std::uint8_t>(0);
    auto* y = buffers.out<std::uint8_t>();
    const auto extend = [sign](int nibble) {
      return static_cast<std::uint8_t>((nibble ^ sign) - sign);
    };
    for_each_index(count / 2, 1, [=](std::int64_t i) {
      const std::uint8_t pair = x[i];
      y[2 * i] = extend(pair & 15);
      y[2 * i + 1] = extend(pair >> 4);
    });
    if (count % 2 != 0) y[count - 1] = extend(x[count / 2] & 15);
  };
}

Run pack(const Operands& operands) {
  return [count = operands.output.elements()](Buffers buffers) {
    const auto* x = buffers.in<std::uint8_t>(0);
    auto* y = buffers.out<std::uint8_t>();
    for_each_index(count / 2, 1,
                   [=](std::int64_t i) { y[i] = (x[2 * i] & 15) | x[2 * i + 1] << 4; });
    if (count % 2 != 0) y[count / 2] = x[count - 1] & 15;
  };
}

Run copy(const Operands& operands) {
  return [size = static_cast<std::int64_t>(operands.output.bytes())](Buffers buffers) {
    constexpr std::int64_t kLine = 64;
    in_parallel((size + kLine - 1) / kLine, kLine / 8, [&](std::int64_t begin, std::int64_t end) {
      std::memcpy(buffers.out<std::byte>() + begin * kLine,
                  buffers.in<std::byte>(0) + begin * kLine,
                  std::min(end * kLine, size) - begin * kLine);
    });
  };
}

template <class From, class To>
Run convert(const Operands& operands) {
  return [count = operands.output.elements()](Buffers buffers) {
    const auto* x = buffers.in<From>(0);
    auto* y = buffers.out<To>();
    for_each_index(count, 1, [=](std::int64_t i) {
      if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
        y[i] = math::saturate<To>(x[i]);
      } else {
        y[i] = static_cast<To>(+x[i]);
      }
    });
  };
}

// Splits each axis into the scale's blocks and the elements of a block.
Walk blockwise(const Shape& shape, const Shape& blocks) {
  Shape split;
  Integers strides;
  const Integers block_strides = dense_strides(blocks);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    split.insert(split.end(), {blocks[axis], shape[axis] / blocks[axis]});
    strides.insert(strides.end(), {block_strides[axis], 0});
  }
  return {split, {strides}};
}

template <class From, class To, class Integer, class Function>
Run with_scales(const Operands& operands, Function function) {
  return [walk = blockwise(operands.output.shape, operands.inputs[1].shape),
          function](Buffers buffers) {
    walk.run(2, [buffers, function](const Walk::Row& row) {
      const From* x = buffers.in<From>(0) + row.position;
      const float* scales = buffers.in<float>(1) + row.offsets[0];
      const Integer* zero_points = buffers.in<Integer>(2) + row.offsets[0];
      To* y = buffers.out<To>() + row.position;
      if (row.steps[0] == 0) {
        const float scale = *scales;
        const Integer zero_point = *zero_points;
        for (std::int64_t i = 0; i < row.length; ++i) y[i] = function(x[i], scale, zero_point);
      } else {
        for (std::int64_t i = 0; i < row.length; ++i)
          y[i] = function(x[i], scales[i], zero_points[i]);
      }
    });
  };
}

template <class Integer, class Exact>
Integer level_of(float x, float scale, Exact zero_point) {
  constexpr auto kLeast = static_cast<Exact>(std::numeric_limits<Integer>::min());
  constexpr auto kGreatest = static_cast<Exact>(std::numeric_limits<Integer>::max());
  const float steps = std::nearbyint(x / scale);
  const Exact level = std::isnan(steps) ? zero_point : steps + zero_point;
  return static_cast<Integer>(math::at_most(math::at_least(level, kLeast), kGreatest));
}

template <class Integer>
Run typed_quantize(bool quantizes, const Operands& operands) {
  using Exact = std::conditional_t<sizeof(Integer) == 1, float, double>;
  if (!quantizes) {
    return with_scales<Integer, float, Integer>(
        operands, [](Exact x, Exact scale, Exact zero_point) {
          return static_cast<float>((x - zero_point) * scale);
        });
  }
  return with_scales<float, Integer, Integer>(operands, [](float x, float scale, Exact zero_point) {
    return level_of<Integer>(x, scale, zero_point);
  });
}

Run with_levels(bool quantizes, const Operands& operands) {
  return with_type(operands.inputs[2].type, [&]<class Integer>(Integer) -> Run {
    if constexpr (std::is_integral_v<Integer> && sizeof(Integer) < 8)
      return typed_quantize<Integer>(quantizes, operands);
    unsupported(Op::QuantizeLinear, operands.inputs[2]);
  });
}

template <class Level>
Run quantized_add(const Operands& operands) {
  return [count = operands.output.elements()](Buffers buffers) {
    const auto scale = [&](std::size_t i) { return *buffers.in<float>(2 + 2 * i); };
    const auto zero = [&](std::size_t i) -> float { return *buffers.in<Level>(3 + 2 * i); };
    for_each_element(count, 2,
                     [a = buffers.in<Level>(0), b = buffers.in<Level>(1), y = buffers.out<Level>(),
                      scales = std::array{scale(0), scale(1), scale(2)},
                      zeros = std::array{zero(0), zero(1), zero(2)}](std::int64_t i) {
                       const float sum =
                           (a[i] - zeros[0]) * scales[0] + (b[i] - zeros[1]) * scales[1];
                       y[i] = level_of<Level>(sum, scales[2], zeros[2]);
                     });
  };
}

Run cast_run(const Operands& operands) {
  const DataType from = operands.inputs[0].type;
  const DataType to = operands.output.type;
  if (from == to) return copy(operands);
  if (is_packed(from)) return unpack(operands);
  if (is_packed(to)) return pack(operands);
  if (from == DataType::Float16) return half_cast<std::uint16_t, float>(operands, from_half);
  if (to == DataType::Float16) return half_cast<float, std::uint16_t>(operands, to_half);
  return with_type(from, [&]<class From>(From) {
    return with_type(to, [&]<class To>(To) {
      return convert<From, std::conditional_t<std::is_integral_v<From>, Wrapping<To>, To>>(
          operands);
    });
  });
}

}  // namespace

Kernel prepare(const Cast& /*cast*/, const Operands& operands) { return {cast_run(operands)}; }

Kernel prepare(const Quantize& /*quantize*/, const Operands& operands) {
  return {with_levels(true, operands)};
}

Kernel prepare(const Dequantize& /*dequantize*/, const Operands& operands) {
  return {with_levels(false, operands)};
}

Kernel prepare(const QuantizedAdd& /*add*/, const Operands& operands) {
  const bool is_signed = operands.output.type == DataType::Int8;
  return {is_signed ? quantized_add<std::int8_t>(operands) : quantized_add<std::uint8_t>(operands),
          0, input_set(0) | input_set(1)};
}

}  // namespace webnn::kernels
