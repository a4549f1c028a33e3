#pragma once

#include <napi.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "runtime/context.h"

namespace webnn::node {

// What the addon keeps for one JavaScript thread.
class Environment {
 public:
  explicit Environment(Napi::Env env);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment() = default;

  static Environment& of(Napi::Env env) { return *env.GetInstanceData<Environment>(); }

  using MakeResult = std::function<Napi::Value(Napi::Env)>;
  // Reports the end of some work, from any thread. May be dropped uncalled, on the thread that made
  // it.
  using Report = std::function<void(const std::optional<Error>&, MakeResult)>;
  // Calls `begin(report)`. Unless that throws or returns true, the event loop stays alive until
  // `callback(failure, result)` has been called. A failure is what to_js() makes of an Error.
  bool start(const Napi::Function& callback, const std::function<bool(const Report&)>& begin);
  // Blocks until some work has reported, and calls the callbacks without waiting for the event
  // loop.
  void await_reports();

  // Work of these contexts is cancelled when the thread ends.
  void watch(const std::shared_ptr<Context>& context);

 private:
  struct Outcome {
    std::uint64_t ticket;
    std::optional<Error> error;
    MakeResult make_result;
  };
  // Shared with worker threads, which may be the last to let go of it.
  struct Mailbox {
    std::mutex mutex;
    std::condition_variable quiet;
    std::size_t unreported = 0;
    std::vector<Outcome> outcomes;
    Napi::ThreadSafeFunction bell;
  };

  void deliver();
  void close();

  Napi::Env env_;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::unordered_map<std::uint64_t, Napi::FunctionReference> callbacks_;
  std::uint64_t next_ticket_ = 0;
  std::vector<std::weak_ptr<Context>> contexts_;
};

}  // namespace webnn::node
