#pragma once

#include <openvino/core/model.hpp>

#include "openvino/segment_op.h"

namespace webnn::openvino {

// A program, divided between OpenVINO's operators and our kernels.
struct Division {
  // Steps `first` to `end`: one for OpenVINO, or a segment.
  struct Part {
    std::size_t first;
    std::size_t end;
    bool is_segment;
    // A segment's ports.
    std::vector<Value> inputs{};
    std::vector<Value> outputs{};
  };

  // With `single_steps`, each segment has one step, so that each is timed.
  Division(Program whole, int threads, bool single_steps);

  Program program;
  std::vector<Part> parts;
  std::vector<Segment> segments;
  // The inputs that must be ordinary numbers for OpenVINO's operators to be right.
  std::vector<std::size_t> watched_inputs;
};

// The model's inputs are the program's, then the address of a RunState.
std::shared_ptr<ov::Model> translate(const Division& division);

// The Step::origin that a name in a translated model stands for, if any.
std::optional<std::int64_t> origin_in(std::string_view name);

}  // namespace webnn::openvino
