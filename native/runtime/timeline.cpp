// The context's work on tensors, which takes effect in the order of the calls.
#include <algorithm>
#include <cstring>

#include "runtime/context.h"

namespace webnn {
namespace {

using Storage = std::shared_ptr<Tensor::Storage>;

// A producer that is this far ahead of the timeline waits for it.
constexpr std::size_t kMostQueuedBytes = std::size_t{256} << 20;
// What a task counts for at least, which bounds their number.
constexpr std::size_t kTaskBytes = std::size_t{4} << 10;
constexpr std::size_t kTrivialReadBytes = std::size_t{256} << 10;

Storage storage_made(const Tensor& tensor, const Context& context, bool is_so,
                     std::string_view usage) {
  Storage storage = tensor.storage_for(context, [] { return "the tensor"; });
  require(is_so, "the tensor must have been created as ", usage);
  return storage;
}

std::shared_ptr<const SizedGraph> sized_for(const CompiledGraph& graph,
                                            const Executable& executable,
                                            const Context::NamedTensors& inputs) {
  if (!graph.is_open()) return executable.fixed();
  CallSizes sizes(graph);
  for (std::size_t i = 0; const auto& [name, tensor] : inputs)
    sizes.give_shape(graph.inputs().find(name, i++), tensor->descriptor().shape);
  return sizes.settle(executable, true);
}

ByPosition<Storage> match(const Context& context, const Ports& ports,
                          const std::vector<Descriptor>& expected,
                          const Context::NamedTensors& tensors) {
  ByPosition<Storage> storages(ports);
  for (const auto& [name, tensor] : tensors) {
    const Port& port = storages.find(name);
    const auto subject = [&] { return ports.subject(port); };
    storages[port] = tensor->storage_for(context, subject);
    if (tensor->usage().constant)
      fail(ErrorKind::Type, subject(), " must not be a constant tensor");
    if (tensor->descriptor() != expected[port.position])
      reject_type(subject(), expected[port.position], text(tensor->descriptor()));
  }
  storages.require_all();
  return storages;
}

void require_distinct(const Context::NamedTensors& inputs, const Context::NamedTensors& outputs) {
  boost::container::small_vector<std::pair<const Tensor*, const std::string*>, 8> uses;
  for (const auto* tensors : {&inputs, &outputs}) {
    for (const auto& [name, tensor] : *tensors) uses.emplace_back(tensor.get(), &name);
  }
  std::ranges::sort(uses, {}, [](const auto& use) { return std::tie(use.first, *use.second); });
  const auto twice =
      std::ranges::adjacent_find(uses, {}, [](const auto& use) { return use.first; });
  if (twice == uses.end()) return;
  fail(ErrorKind::Type, "one tensor is given as both ", quote(*twice[0].second), " and ",
       quote(*twice[1].second), "; each needs its own");
}

void run_dispatch(const Executable& executable, const SizedGraph& sized, Team& team,
                  std::span<const Storage> inputs, std::span<const Storage> outputs) {
  std::optional<Error> failure;
  boost::container::small_vector<const void*, 4> sources;
  boost::container::small_vector<void*, 4> targets;
  for (const Storage& input : inputs) {
    if (input->failure) failure = input->failure;
    sources.push_back(input->buffer.data());
  }
  for (const Storage& output : outputs) targets.push_back(output->buffer.data());
  if (!failure)
    failure = attempt([&] {
      executable.run(sized, {sources.data(), sources.size()}, {targets.data(), targets.size()},
                     team);
    });
  for (const Storage& output : outputs) output->failure = failure;
}

std::function<void()> reading(Storage storage, void* into) {
  return [storage = std::move(storage), into] {
    if (const auto& failure = storage->failure) {
      fail(failure->kind(), "the dispatch that was to fill the tensor failed: ", failure->what());
    }
    std::memcpy(into, storage->buffer.data(), storage->buffer.size());
  };
}

}  // namespace

Storage Context::readable(const Tensor& tensor) const {
  return storage_made(tensor, *this, tensor.usage().readable, "readable");
}

Storage Context::writable(const Tensor& tensor) const {
  return storage_made(tensor, *this, tensor.usage().writable, "writable");
}

SharedConstant Context::constant(const Tensor& tensor) const {
  return storage_made(tensor, *this, tensor.usage().constant, "a constant tensor")->constant;
}

void Context::write_tensor(const Tensor& tensor, const void* data) {
  const Storage storage = writable(tensor);
  const Bytes bytes(static_cast<const std::byte*>(data), tensor.descriptor().bytes());
  const auto write = [&] {
    std::memcpy(storage->buffer.data(), data, bytes.size());
    storage->failure.reset();
  };
  if (timeline_->try_here(std::cref(write))) return;
  timeline_->wait_for_room(kMostQueuedBytes);
  // The copy that waits its turn becomes the tensor's memory.
  const auto copy = std::make_shared<Buffer>(Buffer::copy_of(bytes));
  timeline_->push({.work = [storage, copy] { *storage = {.buffer = std::move(*copy)}; },
                   .bytes = kTaskBytes + bytes.size()});
}

void Context::dispatch(const CompiledGraph& graph, const NamedTensors& inputs,
                       const NamedTensors& outputs) {
  auto executable = executable_for(*this, graph);
  require_distinct(inputs, outputs);
  auto sized = sized_for(graph, *executable, inputs);
  const bool trivial = sized->is_trivial();
  auto sources = match(*this, graph.inputs(), sized->inputs(), inputs);
  auto targets = match(*this, graph.outputs(), sized->outputs(), outputs);
  auto work = [executable = std::move(executable), sized = std::move(sized), team = team(),
               sources = std::move(sources), targets = std::move(targets)] {
    run_dispatch(*executable, *sized, *team, sources.all(), targets.all());
  };
  if (trivial && timeline_->try_here(std::cref(work))) return;
  // Tensors that the caller drops live on in the queue, so they count.
  std::size_t bytes = kTaskBytes;
  for (const auto* tensors : {&inputs, &outputs}) {
    for (const auto& [name, tensor] : *tensors) bytes += tensor->take_unqueued_bytes();
  }
  timeline_->wait_for_room(kMostQueuedBytes);
  timeline_->push({.work = std::move(work), .bytes = bytes});
}

std::optional<Ticket> Context::read_tensor(const Tensor& tensor, void* into, Done done) {
  auto read = reading(readable(tensor), into);
  if (tensor.descriptor().bytes() < kTrivialReadBytes && may_finish_here() &&
      timeline_->try_here(read))
    return std::nullopt;
  return timeline_->push({std::move(read), std::move(done)});
}

void Context::read_tensor_sync(const Tensor& tensor, void* into) {
  timeline_->run_here(reading(readable(tensor), into));
}

}  // namespace webnn
