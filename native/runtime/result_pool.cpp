#include "runtime/result_pool.h"

#include <utility>

#include "base/process.h"

namespace webnn {
namespace {

constexpr std::size_t kLarge = std::size_t{16} << 20;
constexpr int kMostPassedOver = 256;

}  // namespace

Buffer ResultPool::take(std::size_t bytes) {
  std::unique_lock lock(mutex_);
  if (bytes <= spare_.size() && bytes > spare_.size() / 4) return std::exchange(spare_, {});
  if (bytes >= kLarge || ++passed_over_ > kMostPassedOver) spare_ = {};
  lock.unlock();
  return Buffer(bytes);
}

void ResultPool::give_back(Buffer buffer) {
  if (buffer.size() < kLarge || process::is_forked()) return;
  const std::scoped_lock lock(mutex_);
  std::swap(spare_, buffer);
  passed_over_ = 0;
}

}  // namespace webnn
