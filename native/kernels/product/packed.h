#pragma once

#include <mutex>

#include "kernels/kernel.h"
#include "kernels/product/packing.h"

namespace webnn::kernels::product {

// Constant weights as panels. The process holds one copy for all graphs and sizes.
class Packed : public Rearranged {
 public:
  using Shared = std::shared_ptr<const Packed>;
  using Fill = std::function<void(const std::byte* source, std::byte* packed)>;

  // Where the view takes in all of `source`, that lets its own bytes go.
  static Shared of(const SharedConstant& source, const Packing& packing);
  // Likewise for float32, in as few bits as hold it exactly.
  static Shared narrowed(const SharedConstant& source, const MatrixView& view);
  // For panels that `fill` computes from `source`. `recipe` is all else that they depend on.
  static Shared derived(const SharedConstant& source, const Packing& packing,
                        const Integers& recipe, const Fill& fill);

  Packed(const Packing& packing, const std::byte* source, const Fill& fill);

  Weights matrix(std::int64_t index) const { return packing_.matrix(panels_->data(), index); }
  // The first call rounds them all.
  Weights rounded_matrix(std::int64_t index) const;
  void restore(std::span<std::byte> original) const override {
    packing_.unpack(panels_->data(), original);
  }

 private:
  Packing packing_;
  SharedBuffer panels_;
  mutable std::once_flag rounding_;
  mutable Buffer rounded_;
};

}  // namespace webnn::kernels::product
