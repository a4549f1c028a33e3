#pragma once

#include <openvino/core/node.hpp>

namespace webnn {

// For each of the node's outputs, kernels of ours that compute it from the node's inputs. Empty if
// we have none.
ov::OutputVector kernels_for(ov::Node& node);

}  // namespace webnn
