#include "environment.h"

#include <boost/scope/scope_exit.hpp>

#include "convert.h"

namespace webnn::node {

Environment::Environment(Napi::Env env) : env_(env) {
  const auto ring = Napi::Function::New(env, [this](const Napi::CallbackInfo&) { deliver(); });
  mailbox_->bell = Napi::ThreadSafeFunction::New(env, ring, "webnn", 0, 1);
  mailbox_->bell.Unref(env);
  // Hooks run latest first, so this one runs before the bell is taken down.
  env.AddCleanupHook([this] { close(); });
}

bool Environment::start(const Napi::Function& callback,
                        const std::function<bool(const Report&)>& begin) {
  const std::uint64_t ticket = next_ticket_++;
  const auto count = [&](int change) {
    const std::scoped_lock lock(mailbox_->mutex);
    mailbox_->unreported += change;
  };
  const Report report = [mailbox = mailbox_, ticket](const std::optional<Error>& error,
                                                     MakeResult make_result) {
    const std::scoped_lock lock(mailbox->mutex);
    mailbox->outcomes.push_back({ticket, error, std::move(make_result)});
    if (mailbox->outcomes.size() == 1) mailbox->bell.NonBlockingCall();
    --mailbox->unreported;
    mailbox->quiet.notify_all();
  };
  count(1);
  bool is_over = true;
  const boost::scope::scope_exit uncount([&] {
    if (is_over) count(-1);
  });
  is_over = begin(report);
  if (is_over) return true;
  if (callbacks_.empty()) mailbox_->bell.Ref(env_);
  callbacks_.emplace(ticket, Napi::Persistent(callback));
  return false;
}

void Environment::await_reports() {
  std::unique_lock lock(mailbox_->mutex);
  mailbox_->quiet.wait(lock, [&] { return !mailbox_->outcomes.empty(); });
  lock.unlock();
  deliver();
}

void Environment::deliver() {
  std::unique_lock lock(mailbox_->mutex);
  const std::vector<Outcome> outcomes = std::exchange(mailbox_->outcomes, {});
  lock.unlock();
  for (const Outcome& outcome : outcomes) {
    const auto entry = callbacks_.extract(outcome.ticket);
    if (callbacks_.empty()) mailbox_->bell.Unref(env_);
    if (outcome.error) {
      entry.mapped().Call({to_js(env_, *outcome.error)});
    } else {
      entry.mapped().Call(
          {env_.Undefined(), outcome.make_result ? outcome.make_result(env_) : env_.Undefined()});
    }
  }
}

void Environment::watch(const std::shared_ptr<Context>& context) {
  if (contexts_.size() == contexts_.capacity()) {
    std::erase_if(contexts_, [](const auto& weak) { return weak.expired(); });
  }
  contexts_.push_back(context);
}

// Running work writes to this thread's buffers, so it must end before V8 frees them.
void Environment::close() {
  for (const auto& weak : contexts_) {
    if (const auto context = weak.lock()) context->destroy();
  }
  std::unique_lock lock(mailbox_->mutex);
  mailbox_->quiet.wait(lock, [&] { return mailbox_->unreported == 0; });
  mailbox_->outcomes.clear();
  callbacks_.clear();
}

}  // namespace webnn::node
