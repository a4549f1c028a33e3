#pragma once

#include "openvino/lowering.h"

namespace webnn {

// A constant, or quantized weights, as float32 in the form that OpenVINO packs. No output for any
// other operand.
Output plain_weights(const Graph& graph, Operand operand);

}  // namespace webnn
