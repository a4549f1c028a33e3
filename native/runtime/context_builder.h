#pragma once

#include "runtime/context.h"

namespace webnn {

// A builder that belongs to a context, and is of no use once that is lost.
class ContextBuilder {
 public:
  explicit ContextBuilder(std::shared_ptr<Context> context) : context_(std::move(context)) {
    context_->require_alive();
  }

  Context& context() const { return *context_; }

  // Throws an InvalidStateError if nothing more can be added.
  Builder& open() {
    context_->require_alive();
    builder_.require_unspent();
    return builder_;
  }

  NewOperand constant(const Tensor& tensor) {
    Builder& builder = open();
    return builder.constant(tensor.descriptor(), context_->constant(tensor));
  }

 private:
  std::shared_ptr<Context> context_;
  Builder builder_;
};

}  // namespace webnn
