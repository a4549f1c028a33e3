#pragma once

#include <deque>
#include <openvino/runtime/compiled_model.hpp>
#include <span>

#include "graph/graph.h"

namespace webnn {

// One run at a time of a compiled model, with its tensors kept from run to run.
class Request {
 public:
  // `constants` are the model's inputs that follow the graph's.
  Request(ov::CompiledModel& model, const std::vector<SharedConstant>& constants);

  void run(std::span<const void* const> inputs, std::span<void* const> outputs);
  std::vector<ov::ProfilingInfo> profile() const { return request_.get_profiling_info(); }

 private:
  struct Slot {
    ov::Output<const ov::Node> port;
    std::size_t bytes;
    // Where OpenVINO now reads or writes.
    void* bound = nullptr;
    // For data that cannot be bound where it is.
    Buffer staging{};

    bool is_copied() const { return bound == staging.data(); }
  };

  void bind(Slot& slot, void* data);
  void stage(Slot& slot);

  std::deque<std::byte*> addresses_;
  ov::InferRequest request_;
  std::vector<Slot> inputs_;
  std::vector<Slot> outputs_;
  std::vector<std::size_t> large_inputs_;
};

}  // namespace webnn
