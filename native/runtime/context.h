#pragma once

#include <atomic>
#include <mutex>

#include "runtime/computation.h"
#include "runtime/state.h"
#include "runtime/task_queue.h"
#include "runtime/tensor.h"

namespace webnn {

// As the caller gave them. Any may be absent.
struct ContextOptions {
  Given power_preference;
  Given accelerated;
  Given device_type;
  Given precision;
  Given performance;
  Given threads;
  Given cache_dir;
  Given engine;

  // From values in the order above.
  static ContextOptions from(const std::vector<Given>& values) {
    return {values.at(0), values.at(1), values.at(2), values.at(3),
            values.at(4), values.at(5), values.at(6), values.at(7)};
  }
};

// Methods that take a Done either throw, or queue work that calls it once. Those that return no
// ticket found the work trivial: it is over, and the Done is dropped.
class Context : public std::enable_shared_from_this<Context> {
 public:
  using NamedTensors = std::vector<std::pair<std::string, std::shared_ptr<Tensor>>>;
  using Built = std::function<void(std::optional<Error>, std::shared_ptr<CompiledGraph>)>;

  explicit Context(const ContextOptions& options);

  bool accelerated() const { return accelerated_; }
  const CompileOptions& compile_options() const { return build_options_.compile; }
  const std::shared_ptr<Team>& team() const { return build_options_.team; }
  // Throws an InvalidStateError once the context is destroyed.
  void require_alive() const;
  void destroy();

  std::shared_ptr<CompiledGraph> build_sync(NamedGraph named);
  Ticket build(NamedGraph named, Built done);
  // The outputs must stay valid until it is done.
  std::optional<Ticket> compute(Computation computation, Done done);
  // Compiles the graph again with timers, and runs that `runs` times.
  std::vector<Timing> profile(const Computation& computation, int runs) const;

  std::shared_ptr<State> create_state(const std::shared_ptr<const CompiledGraph>& graph,
                                      const Pairing::Names& names);
  std::shared_ptr<State> adopt_state(std::shared_ptr<const Pairing> pairing,
                                     std::shared_ptr<StateContents> contents);

  std::shared_ptr<Tensor> create_tensor(const Descriptor& descriptor, TensorUsage usage);
  std::shared_ptr<Tensor> create_constant_tensor(const Descriptor& descriptor,
                                                 const std::function<SharedConstant()>& copy_data);
  // These take effect in the order of their calls. Data has the tensor's size.
  void write_tensor(const Tensor& tensor, const void* data);
  void dispatch(const CompiledGraph& graph, const NamedTensors& inputs,
                const NamedTensors& outputs);
  std::optional<Ticket> read_tensor(const Tensor& tensor, void* into, Done done);
  void read_tensor_sync(const Tensor& tensor, void* into);

  // Each throws a TypeError unless the tensor is this context's, alive, and made for that use.
  std::shared_ptr<Tensor::Storage> readable(const Tensor& tensor) const;
  std::shared_ptr<Tensor::Storage> writable(const Tensor& tensor) const;
  SharedConstant constant(const Tensor& tensor) const;

 private:
  template <class Made>
  std::shared_ptr<Made> adopt(std::shared_ptr<Made> resource);
  bool may_finish_here();
  Buffer exchange_spare(Buffer buffer);

  BuildOptions build_options_;
  bool accelerated_;
  std::atomic<bool> lost_{false};
  std::atomic<unsigned> finished_here_{0};
  std::shared_ptr<TaskQueue> builds_;
  std::shared_ptr<TaskQueue> computes_;
  std::shared_ptr<TaskQueue> timeline_;
  std::mutex spare_mutex_;
  // The last compute's room for inputs. New pages would take longer to get than to fill.
  Buffer spare_;
  std::mutex resources_mutex_;
  std::vector<std::weak_ptr<Resource>> resources_;
};

inline constexpr std::string_view kLostMessage = "the context is lost: destroy() was called";

}  // namespace webnn
