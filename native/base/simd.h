#pragma once

#include <cstdint>

// Stands before a loop in which no round reads what another writes, whatever its pointers.
#ifdef __clang__
#define WEBNN_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define WEBNN_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace webnn {

#ifdef __x86_64__

enum class VectorLevel : std::uint8_t { Baseline, Avx2, Avx512 };
// The widest that this CPU runs, or a narrower one named by WEBNN_MAX_VECTORS.
extern const VectorLevel kVectorLevel;

namespace detail {
template <class Loop>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,f16c"), gnu::flatten]] void avx512(
    Loop loop) {
  loop();
}
template <class Loop>
[[gnu::target("avx2,fma,f16c"), gnu::flatten]] void avx2(Loop loop) {
  loop();
}
}  // namespace detail

// Runs `loop` as compiled for this CPU's vectors. It should capture by value, so that the compiler
// knows that its stores leave the captures alone.
template <class Loop>
void vectorised(Loop loop) {
  switch (kVectorLevel) {
    case VectorLevel::Avx512:
      return detail::avx512(loop);
    case VectorLevel::Avx2:
      return detail::avx2(loop);
    case VectorLevel::Baseline:
      return loop();
  }
}

#else

template <class Loop>
[[gnu::flatten]] void vectorised(Loop loop) {
  loop();
}

#endif

}  // namespace webnn
