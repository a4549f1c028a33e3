#include "graph/constant_pool.h"

#include <map>

namespace webnn {
namespace {

class Pool {
 public:
  SharedConstant add(const SharedConstant& constant) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= next_sweep_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      next_sweep_ = 2 * entries_.size() + 64;
    }
    auto& entry = entries_[constant->digest()];
    if (SharedConstant earlier = entry.lock()) return earlier;
    entry = constant;
    return constant;
  }

 private:
  std::mutex mutex_;
  std::map<Digest, std::weak_ptr<const ConstantData>> entries_;
  std::size_t next_sweep_ = 0;
};

}  // namespace

SharedConstant pooled(const SharedConstant& constant) {
  constexpr std::size_t kWorthSharing = std::size_t{16} << 10;
  // Never destroyed: threads may outlive static destructors.
  static Pool& pool = *new Pool;
  return constant->size() >= kWorthSharing ? pool.add(constant) : constant;
}

}  // namespace webnn
