#include "base/simd.h"

#include <cstdlib>
#include <string_view>

namespace webnn {

#ifdef __x86_64__
const VectorLevel kVectorLevel = []() noexcept {
  __builtin_cpu_init();
  const char* setting = std::getenv("WEBNN_MAX_VECTORS");
  const std::string_view limit = setting != nullptr ? setting : "";
  if (limit == "baseline" || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return VectorLevel::Baseline;
  }
  const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
  return avx512 && limit != "avx2" ? VectorLevel::Avx512 : VectorLevel::Avx2;
}();
#endif

}  // namespace webnn
