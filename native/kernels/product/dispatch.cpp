#include "base/simd.h"
#include "kernels/product/tiles.h"

namespace webnn::kernels::product {

// One for each compilation of tiles.cpp.
extern const Tiles kBaselineTiles;
extern const Tiles kAvx2Tiles;
extern const Tiles kAvx2VnniTiles;
extern const Tiles kAvx512Tiles;
extern const Tiles kAvx512VnniTiles;

const Tiles& choose_tiles() {
#ifdef __x86_64__
  if (kVectorLevel == VectorLevel::Avx512)
    return __builtin_cpu_supports("avx512vnni") ? kAvx512VnniTiles : kAvx512Tiles;
  if (kVectorLevel == VectorLevel::Avx2)
    return __builtin_cpu_supports("avxvnni") ? kAvx2VnniTiles : kAvx2Tiles;
#endif
  return kBaselineTiles;
}

}  // namespace webnn::kernels::product
