#pragma once

#include <atomic>
#include <optional>

#include "base/error.h"
#include "graph/graph.h"
#include "runtime/resource.h"

namespace webnn {

struct TensorUsage {
  bool readable = false;
  bool writable = false;
  bool constant = false;
};

// Returns `allocate()`. The standard has an UnknownError where a tensor's data, or the copy that a
// read returns, finds no memory.
template <class Allocate>
auto allocate_for_tensor(const Allocate& allocate) {
  try {
    return allocate();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Operation) throw;
    fail(ErrorKind::Unknown, error.what());
  }
}

class Tensor : public Resource {
 public:
  // Only the context's timeline touches this.
  struct Storage {
    Buffer buffer{};
    // What went wrong in the dispatch that should have filled it.
    std::optional<Error> failure{};
    SharedConstant constant{};
  };

  Tensor(std::shared_ptr<Context> context, Descriptor descriptor, TensorUsage usage,
         Storage storage)
      : Resource(std::move(context)), descriptor_(std::move(descriptor)), usage_(usage) {
    hold(std::make_shared<Storage>(std::move(storage)));
  }

  const Descriptor& descriptor() const { return descriptor_; }
  TensorUsage usage() const { return usage_; }

  // Throws a TypeError about subject() if the tensor is another context's, or destroyed.
  template <class Subject>
  std::shared_ptr<Storage> storage_for(const Context& user, const Subject& subject) const {
    if (context() != &user) fail(ErrorKind::Type, subject(), " belongs to another context");
    auto storage = held<Storage>();
    if (!storage) fail(ErrorKind::Type, subject(), " is destroyed");
    return storage;
  }

  // A read fails if its tensor is destroyed before its result is handed over.
  void require_still_there() const {
    if (!held<Storage>())
      fail(ErrorKind::InvalidState, "the tensor was destroyed before it was read");
  }

  // The tensor's size the first time, then 0: its memory weighs on the queue once.
  std::size_t take_unqueued_bytes() { return queued_.exchange(true) ? 0 : descriptor_.bytes(); }

 private:
  std::atomic<bool> queued_{false};
  Descriptor descriptor_;
  TensorUsage usage_;
};

}  // namespace webnn
