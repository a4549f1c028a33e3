#pragma once

#include <openvino/runtime/core.hpp>

#include "openvino/engine.h"

namespace webnn::openvino {

// The process's one core.
ov::Core& core();
std::string device_name(DeviceType type);
ov::AnyMap properties(const CompileOptions& options);

}  // namespace webnn::openvino
