#pragma once

#include <memory>
#include <mutex>

#include "base/buffer.h"
#include "base/digest.h"
#include "graph/number.h"

namespace webnn {

using SharedBuffer = std::shared_ptr<const Buffer>;

// A constant's bytes in another order, such as packed weights.
class Rearranged {
 public:
  Rearranged() = default;
  Rearranged(const Rearranged&) = delete;
  Rearranged& operator=(const Rearranged&) = delete;
  virtual ~Rearranged() = default;

  virtual void restore(std::span<std::byte> original) const = 0;
};

// The bytes of a constant, immutable and shared by every graph that holds them.
class ConstantData {
 public:
  explicit ConstantData(Buffer contents);

  std::size_t size() const { return size_; }
  const Digest& digest() const { return digest_; }
  // The bytes last as long as the result does. If they were let go, this makes them again.
  SharedBuffer bytes() const;
  // Holds the bytes as `form` from now on, so that they are not held twice.
  void keep_as(std::shared_ptr<const Rearranged> form) const;

 private:
  std::size_t size_;
  Digest digest_;
  mutable std::mutex mutex_;
  mutable SharedBuffer kept_;
  mutable std::weak_ptr<const Buffer> lent_;
  mutable std::shared_ptr<const Rearranged> form_;
};
using SharedConstant = std::shared_ptr<const ConstantData>;

SharedConstant copy_constant(Bytes bytes);
SharedConstant scalar_constant(const Number& value, DataType type);

}  // namespace webnn
