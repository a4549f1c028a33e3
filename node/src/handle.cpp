#include "handle.h"

#include <unordered_set>
#include <utility>
#include <vector>

namespace webnn::node {
namespace {

// Node runs finalizers only between turns of the event loop, which a loop that builds graphs or
// makes tensors may never reach. So each thread looks for its collected handles as it allocates.
struct Weighed {
  std::unordered_set<Handle*> handles;
  std::size_t bytes_since_sweep = 0;
};
thread_local Weighed weighed;

constexpr std::size_t kSweepEvery = std::size_t{16} << 20;

}  // namespace

Napi::Value Handle::wrap(Napi::Env env, std::shared_ptr<void> object, std::size_t bytes) {
  auto* handle = new Handle;
  handle->object_ = std::move(object);
  const auto self = Napi::External<Handle>::New(env, handle, [](Napi::Env env, Handle* dead) {
    dead->set_bytes(env, 0);
    delete dead;
  });
  handle->weigh(self, bytes);
  return self;
}

void Handle::set_bytes(Napi::Env env, std::size_t bytes) {
  if (bytes == bytes_) return;
  const auto change = static_cast<std::int64_t>(bytes - std::exchange(bytes_, bytes));
  if (bytes == 0) weighed.handles.erase(this);
  Napi::MemoryManagement::AdjustExternalMemory(env, change);
}

void Handle::weigh(const Napi::Value& self, std::size_t bytes) {
  if (bytes > bytes_) {
    weighed.bytes_since_sweep += bytes - bytes_;
    weighed.handles.insert(this);
    if (weak_self_.IsEmpty()) weak_self_ = Napi::Weak(self);
  }
  set_bytes(self.Env(), bytes);
  if (weighed.bytes_since_sweep >= kSweepEvery) release_collected(self.Env());
}

void Handle::release_collected(Napi::Env env) {
  const Napi::HandleScope scope(env);
  weighed.bytes_since_sweep = 0;
  std::vector<Handle*> collected;
  for (Handle* handle : weighed.handles) {
    if (handle->weak_self_.Value().IsEmpty()) collected.push_back(handle);
  }
  for (Handle* handle : collected) {
    handle->object_.reset();
    handle->set_bytes(env, 0);
  }
}

}  // namespace webnn::node
