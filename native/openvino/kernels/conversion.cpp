#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstring>

#include "graph/number.h"
#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"
#include "openvino/kernels/math.h"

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
Kernel half_cast(const Spec& spec, Convert convert) {
  return [count = spec.output.elements(), convert](Buffers buffers) {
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

Kernel unpack(const Spec& spec) {
  const int sign = spec.output.type == DataType::Int8 ? 8 : 0;
  return [count = spec.output.elements(), sign](Buffers buffers) {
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

Kernel pack(const Spec& spec) {
  return [count = spec.output.elements()](Buffers buffers) {
    const auto* x = buffers.in<std::uint8_t>(0);
    auto* y = buffers.out<std::uint8_t>();
    for_each_index(count / 2, 1,
                   [=](std::int64_t i) { y[i] = (x[2 * i] & 15) | x[2 * i + 1] << 4; });
    if (count % 2 != 0) y[count / 2] = x[count - 1] & 15;
  };
}

Kernel copy(const Spec& spec) {
  return [size = static_cast<std::int64_t>(spec.output.bytes())](Buffers buffers) {
    constexpr std::int64_t kLine = 64;
    in_parallel((size + kLine - 1) / kLine, kLine / 8, [&](std::int64_t begin, std::int64_t end) {
      std::memcpy(buffers.out<std::byte>() + begin * kLine,
                  buffers.in<std::byte>(0) + begin * kLine,
                  std::min(end * kLine, size) - begin * kLine);
    });
  };
}

template <class From, class To>
Kernel convert(const Spec& spec) {
  return [count = spec.output.elements()](Buffers buffers) {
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
Kernel with_scales(const Spec& spec, Function function) {
  return [walk = blockwise(spec.output.shape, spec.inputs[1].shape), function](Buffers buffers) {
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

template <class Integer>
Kernel typed_quantize(const Spec& spec) {
  using Exact = std::conditional_t<sizeof(Integer) == 1, float, double>;
  if (spec.op == Op::DequantizeLinear) {
    return with_scales<Integer, float, Integer>(spec, [](Exact x, Exact scale, Exact zero_point) {
      return static_cast<float>((x - zero_point) * scale);
    });
  }
  return with_scales<float, Integer, Integer>(spec, [](float x, float scale, Exact zero_point) {
    constexpr auto kLeast = static_cast<Exact>(std::numeric_limits<Integer>::min());
    constexpr auto kGreatest = static_cast<Exact>(std::numeric_limits<Integer>::max());
    const float steps = std::nearbyint(x / scale);
    const Exact level = std::isnan(steps) ? zero_point : steps + zero_point;
    return static_cast<Integer>(math::at_most(math::at_least(level, kLeast), kGreatest));
  });
}

}  // namespace

Kernel cast(const Spec& spec) {
  const DataType from = spec.inputs[0].type;
  const DataType to = spec.output.type;
  if (from == to) return copy(spec);
  if (is_packed(from)) return unpack(spec);
  if (is_packed(to)) return pack(spec);
  if (from == DataType::Float16) return half_cast<std::uint16_t, float>(spec, from_half);
  if (to == DataType::Float16) return half_cast<float, std::uint16_t>(spec, to_half);
  return with_type(from, [&]<class From>(From) {
    return with_type(to, [&]<class To>(To) {
      return convert<From, std::conditional_t<std::is_integral_v<From>, Wrapping<To>, To>>(spec);
    });
  });
}

Kernel quantize(const Spec& spec) {
  return with_type(spec.inputs[2].type, [&]<class Integer>(Integer) -> Kernel {
    if constexpr (std::is_integral_v<Integer> && sizeof(Integer) < 8)
      return typed_quantize<Integer>(spec);
    unsupported(spec);
  });
}

}  // namespace webnn::kernels
