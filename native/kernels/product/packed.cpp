#include "kernels/product/packed.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "kernels/loops.h"
#include "kernels/product/narrow.h"
#include "kernels/product/rounding.h"

namespace webnn::kernels::product {
namespace {

using Key = std::pair<Digest, Integers>;

template <class Thing>
class Registry {
 public:
  using Shared = std::shared_ptr<const Thing>;

  // Never destroyed: threads may outlive static destructors.
  static Registry& instance() {
    static Registry& registry = *new Registry;
    return registry;
  }

  Shared find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key);
    return found != entries_.end() ? found->second.lock() : nullptr;
  }

  // Returns the one that has the key, which is another if that came first.
  Shared add(const Key& key, const Shared& thing) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= next_sweep_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      next_sweep_ = 2 * entries_.size() + 64;
    }
    if (Shared earlier = entries_[key].lock()) return earlier;
    entries_[key] = thing;
    return thing;
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const Thing>> entries_;
  std::size_t next_sweep_ = 0;
};

// Exporters write a tied table twice, once transposed. As panels, the two are the same.
SharedBuffer held_once(const SharedBuffer& panels) {
  constexpr std::size_t kLargeBytes = std::size_t{64} << 10;
  const Bytes bytes = panels->bytes();
  if (bytes.size() < kLargeBytes) return panels;
  const SharedBuffer twin = Registry<Buffer>::instance().add(
      {digest_of(bytes.first(kLargeBytes / 4)), {std::ssize(bytes)}}, panels);
  return twin != panels && std::memcmp(twin->data(), bytes.data(), bytes.size()) == 0 ? twin
                                                                                      : panels;
}

template <class Make>
Packed::Shared find_or_make(const SharedConstant& source, const Packing& packing,
                            const Integers& recipe, const Make& make) {
  auto& registry = Registry<Packed>::instance();
  const MatrixView& view = packing.view();
  Key key{source->digest(),
          {static_cast<std::int64_t>(packing.format()), static_cast<std::int64_t>(view.type),
           view.start}};
  key.second.insert(key.second.end(), recipe.begin(), recipe.end());
  for (const auto& axis :
       {view.matrices, view.tap_rows, view.tap_columns, view.channels, view.columns})
    key.second.insert(key.second.end(), {axis.size, axis.stride});
  if (Packed::Shared found = registry.find(key)) return found;
  return registry.add(key, make(*source->bytes()));
}

Packed::Shared packed_as(const Packing& packing, const Buffer& source) {
  return std::make_shared<Packed>(
      packing, source.data(),
      [&](const std::byte* bytes, std::byte* panels) { packing.pack(bytes, panels); });
}

Packed::Shared in_place_of(const ConstantData& source, const MatrixView& view,
                           Packed::Shared packed) {
  // Passes read small constants again and again.
  constexpr std::size_t kWorthLettingGo = std::size_t{4} << 10;
  const std::size_t bits =
      view.matrices.size * view.depth() * view.columns.size * webnn::bits_of(view.type);
  if (source.size() >= kWorthLettingGo && bits == 8 * source.size()) source.keep_as(packed);
  return packed;
}

}  // namespace

Packed::Packed(const Packing& packing, const std::byte* source, const Fill& fill)
    : packing_(packing) {
  Buffer panels = Buffer::lasting(packing.bytes());
  std::ranges::fill(panels.as<std::byte>().last(padded_size(1)), std::byte{});
  fill(source, panels.data());
  panels_ = held_once(std::make_shared<Buffer>(std::move(panels)));
}

Weights Packed::rounded_matrix(std::int64_t index) const {
  Weights weights = matrix(index);
  const std::size_t bytes = rounded_bytes(weights.depth, weights.columns);
  std::call_once(rounding_, [&] {
    const std::int64_t matrices = packing_.view().matrices.size;
    const std::int64_t panels = packing_.panels();
    rounded_ = Buffer::lasting(matrices * bytes);
    in_parallel(matrices * panels, weights.depth * tiles().panel_width, [&](auto begin, auto end) {
      for (std::int64_t i = begin; i < end; ++i)
        round_panel(matrix(i / panels), i % panels * tiles().panel_width,
                    rounded_.data() + i / panels * bytes);
    });
  });
  weights.rounded = rounded_.data() + index * bytes;
  return weights;
}

Packed::Shared Packed::derived(const SharedConstant& source, const Packing& packing,
                               const Integers& recipe, const Fill& fill) {
  return find_or_make(source, packing, recipe, [&](const Buffer& bytes) {
    return std::make_shared<Packed>(packing, bytes.data(), fill);
  });
}

Packed::Shared Packed::of(const SharedConstant& source, const Packing& packing) {
  const auto make = [&](const Buffer& bytes) { return packed_as(packing, bytes); };
  return in_place_of(*source, packing.view(), find_or_make(source, packing, {}, make));
}

Packed::Shared Packed::narrowed(const SharedConstant& source, const MatrixView& view) {
  const auto make = [&](const Buffer& bytes) {
    return packed_as({view, narrowest_format(bytes.as<const float>())}, bytes);
  };
  // The key need only tell this from float32 that is kept as it is.
  return in_place_of(*source, view, find_or_make(source, {view, Format::Bfloats}, {}, make));
}

}  // namespace webnn::kernels::product
