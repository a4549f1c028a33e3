#include "kernels/product/packed.h"

#include <map>
#include <mutex>

namespace webnn::kernels::product {
namespace {

using Key = std::pair<Digest, Integers>;

class Registry {
 public:
  Packed::Shared find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key);
    return found != entries_.end() ? found->second.lock() : nullptr;
  }

  // Returns the copy to use, which is another if two threads packed the same weights at once.
  Packed::Shared add(const Key& key, const Packed::Shared& packed) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= next_sweep_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      next_sweep_ = 2 * entries_.size() + 64;
    }
    if (Packed::Shared earlier = entries_[key].lock()) return earlier;
    entries_[key] = packed;
    return packed;
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const Packed>> entries_;
  std::size_t next_sweep_ = 0;
};

}  // namespace

Packed::Shared Packed::derived(const SharedConstant& source, const Packing& packing,
                               const Integers& recipe, const Fill& fill) {
  // Never destroyed: threads may outlive static destructors.
  static Registry& registry = *new Registry;
  const MatrixView& view = packing.view();
  Key key{source->digest(), recipe};
  key.second.insert(key.second.end(), {static_cast<std::int64_t>(packing.format()),
                                       static_cast<std::int64_t>(view.type), view.start});
  for (const auto& axis :
       {view.matrices, view.tap_rows, view.tap_columns, view.channels, view.columns})
    key.second.insert(key.second.end(), {axis.size, axis.stride});
  if (Shared found = registry.find(key)) return found;
  const auto packed = std::make_shared<Packed>(packing);
  fill(source->bytes()->data(), packed->buffer_.data());
  return registry.add(key, packed);
}

Packed::Shared Packed::of(const SharedConstant& source, const Packing& packing) {
  // Passes read small constants again and again.
  constexpr std::size_t kWorthLettingGo = std::size_t{4} << 10;
  Shared packed = derived(source, packing, {}, [&](const std::byte* bytes, std::byte* panels) {
    packing.pack(bytes, panels);
  });
  const MatrixView& view = packing.view();
  const std::size_t bits =
      view.matrices.size * view.depth() * view.columns.size * webnn::bits_of(view.type);
  if (source->size() >= kWorthLettingGo && bits == 8 * source->size()) source->keep_as(packed);
  return packed;
}

}  // namespace webnn::kernels::product
