#include "graph/constant.h"

#include <utility>

namespace webnn {

ConstantData::ConstantData(Buffer contents)
    : size_(contents.size()),
      digest_(digest_of(contents.bytes())),
      kept_(std::make_shared<Buffer>(std::move(contents))),
      lent_(kept_) {}

SharedBuffer ConstantData::bytes() const {
  const std::scoped_lock lock(mutex_);
  if (SharedBuffer held = lent_.lock()) return held;
  const auto restored = std::make_shared<Buffer>(size_);
  form_->restore({restored->data(), size_});
  lent_ = restored;
  return restored;
}

void ConstantData::keep_as(std::shared_ptr<const Rearranged> form) const {
  // Declared before the lock, so that the bytes are freed outside it.
  SharedBuffer released;
  const std::scoped_lock lock(mutex_);
  released = std::exchange(kept_, nullptr);
  form_.swap(form);
}

SharedConstant copy_constant(Bytes bytes) {
  return std::make_shared<ConstantData>(Buffer::copy_of(bytes));
}

SharedConstant scalar_constant(const Number& value, DataType type) {
  const std::uint64_t bits = element_bits(value, type);
  return copy_constant(std::as_bytes(std::span(&bits, 1)).first(Descriptor{type, {}}.bytes()));
}

}  // namespace webnn
