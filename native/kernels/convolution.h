#pragma once

#include "kernels/product/epilogue.h"
#include "kernels/product/product.h"

// What the methods of convolution share.
namespace webnn::kernels {

// The places that a window visits in an NHWC image: `grid` of them in each image, row by row.
struct Sweep {
  Shape image;
  Window window;
  Pair grid;

  struct Place {
    std::int64_t image, row, column;
  };
  std::int64_t count() const { return image[0] * grid[0] * grid[1]; }
  Place place(std::int64_t index) const {
    return {index / grid[1] / grid[0], index / grid[1] % grid[0], index % grid[1]};
  }

  // Calls visit(how many came before, first place, count) for the places from `first` on, in runs
  // that each lie in one row.
  template <class Visit>
  void in_runs(std::int64_t first, std::int64_t count, const Visit& visit) const {
    Place at = place(first);
    for (std::int64_t done = 0; done < count; at.column = 0) {
      const std::int64_t length = std::min(count - done, grid[1] - at.column);
      visit(done, at, length);
      done += length;
      if (++at.row == grid[0]) at = {at.image + 1, 0, 0};
    }
  }

  // Copies the windows of a block's rows side by side, with the channels of its group. Elements
  // have `width` bytes, and those of the padding are all `fill`.
  product::Matrix<const std::byte> gather(const std::byte* x, std::int64_t width, int fill,
                                          std::int64_t channels, const product::Block& block,
                                          std::byte* room) const;
};

// For each group, a matrix of [rows, columns, channels] by output channels.
product::MatrixView filter_view(const Convolution& convolution, const Descriptor& filter);

Packs pack_depthwise(const Convolution& convolution, const Operands& operands, Constants constants);
Packs pack_winograd(const Convolution& convolution, const Operands& operands, Constants constants);
Packs pack_transposed(const Convolution& convolution, const Operands& operands,
                      Constants constants);
Kernel prepare_depthwise(const Convolution& convolution, const Operands& operands);
Kernel prepare_winograd(const Convolution& convolution, const Operands& operands);
Kernel prepare_transposed(const Convolution& convolution, const Operands& operands);

}  // namespace webnn::kernels
