#pragma once

#include <openvino/runtime/compiled_model.hpp>

#include "openvino/segment_op.h"

namespace webnn::openvino {

// One run at a time of a compiled model, with its tensors kept from run to run.
class Request {
 public:
  Request(ov::CompiledModel& model, const std::vector<Segment>& segments, int threads);
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  // Returns false, and may leave the outputs unwritten, if a watched value was not ordinary.
  // `watched` are positions among the inputs.
  bool run(Inputs inputs, Outputs outputs, std::span<const std::size_t> watched);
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

  Executor executor_;
  RunState state_;
  RunState* address_ = &state_;
  ov::InferRequest request_;
  std::vector<Slot> inputs_;
  std::vector<Slot> outputs_;
};

}  // namespace webnn::openvino
