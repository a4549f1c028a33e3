#include "runtime/state.h"

#include "runtime/context.h"

namespace webnn {

bool State::Pending::cancel() const {
  const auto alive = process::is_forked() ? nullptr : contents.lock();
  if (alive && !alive->cancel(*attempt)) return false;
  ticket.cancel();
  return true;
}

State::State(std::shared_ptr<Context> context, std::shared_ptr<const Pairing> pairing,
             std::shared_ptr<StateContents> contents)
    : Resource(std::move(context)), pairing_(std::move(pairing)) {
  hold(std::move(contents));
}

std::shared_ptr<StateContents> State::contents() const {
  context()->require_alive();
  auto contents = held<StateContents>();
  if (!contents) fail(ErrorKind::InvalidState, "the state is destroyed");
  return contents;
}

std::size_t State::bytes() const {
  const auto own = held<StateContents>();
  return own ? own->bytes() : 0;
}

void State::compute_sync(StateCall& call) {
  const auto own = contents();
  call.finish_inputs(false);
  own->queue->run_here([&] { own->run(call, nullptr); });
}

State::Pending State::compute(const std::shared_ptr<StateCall>& call, Done done) {
  const auto own = contents();
  call->finish_inputs(true);
  const auto attempt = std::make_shared<StateContents::Attempt>();
  return {own->queue->push({[own, call, attempt] { own->run(*call, attempt); }, std::move(done)}),
          own, attempt};
}

std::shared_ptr<State> State::copy() const {
  const auto own = contents();
  std::shared_ptr<StateContents> copy;
  own->queue->run_here([&] { copy = own->copy(); });
  return shared_context()->adopt_state(pairing_, std::move(copy));
}

void State::truncate(const Given& length) {
  const auto own = contents();
  own->queue->run_here([&, count = to_uint(length, "length")] { own->truncate(count); });
}

void State::reset() {
  const auto own = contents();
  own->queue->run_here([&] { own->reset(); });
}

}  // namespace webnn
