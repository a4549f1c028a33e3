#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/options.h"
#include "program/runner.h"

// OpenVINO, as the rest of the core sees it: without its headers. What takes options may be called
// only while a process::Busy lives.
namespace webnn::openvino {

struct Device {
  std::string name;
  std::string description;
  std::vector<std::string> capabilities;
};

std::string version();
std::vector<Device> devices();
bool has_device(DeviceType type);
// Whether it would compute these options' products in bfloat16.
bool uses_bfloat16(const CompileOptions& options);
// Whether AMX computes those.
bool uses_matrix_units(const CompileOptions& options);
// All about OpenVINO and the device that decides what compiling yields.
std::string fingerprint(const CompileOptions& options);

// Whether OpenVINO's own operators would run any product of the program.
bool takes_a_product(const Program& program);

// `exported` is what an earlier runner of this program and these options wrote.
std::unique_ptr<Runner> compile(Program program, const CompileOptions& options,
                                std::optional<Buffer> exported);

}  // namespace webnn::openvino
