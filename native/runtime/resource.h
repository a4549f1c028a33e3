#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "base/process.h"

namespace webnn {

class Context;

// What a context made, and can take away again.
class Resource {
 public:
  explicit Resource(std::shared_ptr<Context> context) : context_(std::move(context)) {}
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;

  const Context* context() const { return context_.get(); }

  // Work that has the contents already keeps them until it ends.
  void destroy() {
    if (!process::is_forked()) hold(nullptr);
  }

 protected:
  const std::shared_ptr<Context>& shared_context() const { return context_; }

  // Returns the old contents, so that they are destroyed outside the lock.
  std::shared_ptr<void> hold(std::shared_ptr<void> contents) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(contents_, std::move(contents));
  }

  // Null once destroyed.
  template <class Contents>
  std::shared_ptr<Contents> held() const {
    process::require_unforked();
    const std::scoped_lock lock(mutex_);
    return std::static_pointer_cast<Contents>(contents_);
  }

 private:
  std::shared_ptr<Context> context_;
  mutable std::mutex mutex_;
  std::shared_ptr<void> contents_;
};

}  // namespace webnn
