#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

// The vector type that tiles.cpp is written over. The build sets WEBNN_VECTOR_BITS, and WEBNN_VNNI
// where the CPU multiplies bytes. All of it is private to each compilation of that file.
namespace webnn::kernels::product {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

constexpr std::int64_t kLanes = WEBNN_VECTOR_BITS / 32;
// Six rows of these, and one row of weights, fill the registers.
constexpr int kPanelVectors = kLanes == 16 ? 4 : 2;

using Floats [[gnu::vector_size(4 * kLanes)]] = float;
using Ints [[gnu::vector_size(4 * kLanes)]] = std::int32_t;
// Sums of integers may wrap on their way to a result that fits.
using Words [[gnu::vector_size(4 * kLanes)]] = std::uint32_t;

template <class Vector>
Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class Vector>
void store(void* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// The address need not be that of any memory.
inline void prefetch(std::uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);  // NOLINT(*-no-int-to-ptr)
}

inline Floats spread(float value) { return value - Floats{}; }
inline Floats to_floats(Ints x) { return __builtin_convertvector(x, Floats); }

inline Floats load_bfloats(const void* from) {
  using Bfloats [[gnu::vector_size(2 * kLanes)]] = std::uint16_t;
#if WEBNN_VECTOR_BITS == 512
  return Floats(Words(_mm512_cvtepu16_epi32(__m256i(load<Bfloats>(from)))) << 16);
#elif WEBNN_VECTOR_BITS == 256
  return Floats(Words(_mm256_cvtepu16_epi32(__m128i(load<Bfloats>(from)))) << 16);
#else
  return Floats(__builtin_convertvector(load<Bfloats>(from), Words) << 16);
#endif
}

inline float sum_of_lanes(Floats x) {
#if WEBNN_VECTOR_BITS == 512
  const auto eight = __builtin_shufflevector(x, x, 0, 1, 2, 3, 4, 5, 6, 7) +
                     __builtin_shufflevector(x, x, 8, 9, 10, 11, 12, 13, 14, 15);
#elif WEBNN_VECTOR_BITS == 256
  const Floats eight = x;
#endif
#if WEBNN_VECTOR_BITS > 128
  auto four = __builtin_shufflevector(eight, eight, 0, 1, 2, 3) +
              __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
#else
  Floats four = x;
#endif
  four += __builtin_shufflevector(four, four, 2, 3, 2, 3);
  return four[0] + four[1];
}

inline Floats add_product(Floats sum, Floats a, Floats b) {
#if WEBNN_VECTOR_BITS > 128
  // Left to itself, GCC moves the sums of an unrolled loop from register to register.
  asm("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
#else
  return sum + a * b;
#endif
}

// at_least and at_most let NaN in `x` through. load_first reads no further than `count` lanes.
// nibble is one of the eight in each word. add_products adds a group of products to each lane.

#if WEBNN_VECTOR_BITS == 512

inline Floats at_least(Floats x, Floats least) { return _mm512_max_ps(least, x); }
inline Floats at_most(Floats x, Floats greatest) { return _mm512_min_ps(greatest, x); }
inline Ints rounded(Floats x) { return Ints(_mm512_cvtps_epi32(x)); }
inline Floats load_first(const float* from, std::int64_t count) {
  return _mm512_maskz_loadu_ps(static_cast<__mmask16>((1U << count) - 1), from);
}
inline Floats load_halves(const void* from) { return _mm512_cvtph_ps(load<__m256i>(from)); }
inline Ints load_bytes(const void* from) { return Ints(_mm512_cvtepi8_epi32(load<__m128i>(from))); }
inline void store_bytes(void* to, Ints x) { store(to, _mm512_cvtepi32_epi8(__m512i(x))); }
inline Floats nibble(Words words, int which) {
  constexpr Floats kValues{0, 1, 2, 3, 4, 5, 6, 7, -8, -7, -6, -5, -4, -3, -2, -1};
  return _mm512_permutexvar_ps(__m512i(words >> (4 * which)), kValues);
}
#ifndef WEBNN_VNNI
inline Words load_integers(const void* from) {
  return Words(_mm512_cvtepi8_epi16(load<__m256i>(from)));
}
inline Words add_products(Words sums, Words a, Words b) {
  return sums + Words(_mm512_madd_epi16(__m512i(a), __m512i(b)));
}
#endif

#else

inline Floats nibble(Words words, int which) {
  return to_floats(Ints(words << (28 - 4 * which)) >> 28);
}

#endif
#if WEBNN_VECTOR_BITS == 256

inline Floats at_least(Floats x, Floats least) { return _mm256_max_ps(least, x); }
inline Floats at_most(Floats x, Floats greatest) { return _mm256_min_ps(greatest, x); }
inline Ints rounded(Floats x) { return Ints(_mm256_cvtps_epi32(x)); }
inline Floats load_first(const float* from, std::int64_t count) {
  return _mm256_maskload_ps(from, __m256i(Ints{0, 1, 2, 3, 4, 5, 6, 7} < static_cast<int>(count)));
}
inline Floats load_halves(const void* from) { return _mm256_cvtph_ps(load<__m128i>(from)); }
inline Ints load_bytes(const void* from) {
  return Ints(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(load<std::int64_t>(from))));
}
inline void store_bytes(void* to, Ints x) {
  const __m256i low = _mm256_shuffle_epi8(__m256i(x), _mm256_set1_epi32(0x0C08'0400));
  store(to, _mm_cvtsi128_si64(
                _mm_unpacklo_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1))));
}
#ifndef WEBNN_VNNI
inline Words load_integers(const void* from) {
  return Words(_mm256_cvtepi8_epi16(load<__m128i>(from)));
}
inline Words add_products(Words sums, Words a, Words b) {
  // With the intrinsics, GCC reorders the sums of an unrolled loop, and runs out of registers.
  Words products;
  asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0" : "+x"(sums), "=&x"(products) : "x"(a), "x"(b));
  return sums;
}
#endif

#elif WEBNN_VECTOR_BITS == 128

using FourBytes [[gnu::vector_size(4)]] = std::int8_t;
using EightBytes [[gnu::vector_size(8)]] = std::int8_t;
using FourHalves [[gnu::vector_size(8)]] = std::uint16_t;
using Shorts [[gnu::vector_size(16)]] = std::int16_t;

inline Floats at_least(Floats x, Floats least) { return x < least ? least : x; }
inline Floats at_most(Floats x, Floats greatest) { return x > greatest ? greatest : x; }
inline Ints rounded(Floats x) { return __builtin_convertvector((x + 0x1.8p23F) - 0x1.8p23F, Ints); }
inline Floats load_first(const float* from, std::int64_t count) {
  Floats vector{};
  std::memcpy(&vector, from, count * sizeof(float));
  return vector;
}
inline Floats load_halves(const void* from) {
  const Words bits = __builtin_convertvector(load<FourHalves>(from), Words);
  const Words magnitude = (bits & 0x7FFF) << 13;
  const Words size =
      (bits & 0x7C00) == 0x7C00 ? magnitude | 0x7F80'0000 : Words(Floats(magnitude) * 0x1p112F);
  return Floats(size | (bits & 0x8000) << 16);
}
inline Ints load_bytes(const void* from) {
  return __builtin_convertvector(load<FourBytes>(from), Ints);
}
inline void store_bytes(void* to, Ints x) { store(to, __builtin_convertvector(x, FourBytes)); }
inline Words load_integers(const void* from) {
  return Words(__builtin_convertvector(load<EightBytes>(from), Shorts));
}
inline Words add_products(Words sums, Words a, Words b) {
  // An unsigned byte times a signed one fits 16 bits.
  const auto products = Words(Shorts(a) * Shorts(b));
  return sums + Words((Ints(products << 16) >> 16) + (Ints(products) >> 16));
}

#endif

#ifdef WEBNN_VNNI

constexpr std::int64_t kIntegerGroup = 4;
inline Words load_integers(const void* from) { return load<Words>(from); }
// With the intrinsics, GCC copies every sum to another register and back.
inline Words add_products(Words sums, Words a, Words b) {
#if WEBNN_VECTOR_BITS == 512
  asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
#else
  asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(a), "x"(b));
#endif
  return sums;
}

#else

constexpr std::int64_t kIntegerGroup = 2;

#endif

#if WEBNN_VECTOR_BITS > 128

// Of numbers that are not negative, or NaN, whose bits order as they do.
inline float greatest_of_lanes(Ints x) {
#if WEBNN_VECTOR_BITS == 512
  const std::int32_t bits = _mm512_reduce_max_epi32(__m512i(x));
#else
  __m128i four =
      _mm_max_epi32(_mm256_castsi256_si128(__m256i(x)), _mm256_extracti128_si256(__m256i(x), 1));
  four = _mm_max_epi32(four, _mm_shuffle_epi32(four, 0x4E));
  const std::int32_t bits = _mm_cvtsi128_si32(_mm_max_epi32(four, _mm_shuffle_epi32(four, 0xB1)));
#endif
  return __builtin_bit_cast(float, bits);
}

// How many lanes are greater.
inline int count_above(Floats x, Floats edge) {
#if WEBNN_VECTOR_BITS == 512
  return __builtin_popcount(_mm512_cmp_ps_mask(x, edge, _CMP_GT_OQ));
#else
  return __builtin_popcount(_mm256_movemask_ps(Floats(x > edge)));
#endif
}

inline void store_shorts(void* to, Ints x) {
#if WEBNN_VECTOR_BITS == 512
  store(to, _mm512_cvtepi32_epi16(__m512i(x)));
#else
  store(to, _mm_packs_epi32(_mm256_castsi256_si128(__m256i(x)),
                            _mm256_extracti128_si256(__m256i(x), 1)));
#endif
}

// Adds the products of two int16 to each lane.
inline Words add_pairs(Words sums, Words a, Words b) {
#if !defined(WEBNN_VNNI)
  return add_products(sums, a, b);
#elif WEBNN_VECTOR_BITS == 512
  asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
  return sums;
#else
  asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sums) : "x"(a), "x"(b));
  return sums;
#endif
}

#endif

}  // namespace
}  // namespace webnn::kernels::product
