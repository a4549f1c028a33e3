#pragma once

#include <openvino/runtime/core.hpp>

#include "openvino/engine.h"

namespace webnn {

// The process's one core. Use it only while a process::Busy lives.
ov::Core& core();
std::string device_name(DeviceType type);
// Older CPUs multiply 8-bit integers with an instruction that saturates.
bool has_exact_int8(const CompileOptions& options);
// Whether convolutions run in float32, on vectors that our own matmul is written for.
bool has_fast_floats(const CompileOptions& options);
ov::AnyMap properties(const CompileOptions& options, bool trivial);

}  // namespace webnn
