#pragma once

#include <mutex>

#include "base/buffer.h"

namespace webnn {

// Memory for results. It keeps the last large one that was dropped for a while, since clearing new
// pages for a prompt's logits can take a third as long as computing them.
class ResultPool {
 public:
  // At least so many bytes.
  Buffer take(std::size_t bytes);
  void give_back(Buffer buffer);

 private:
  std::mutex mutex_;
  Buffer spare_;
  int passed_over_ = 0;
};

}  // namespace webnn
