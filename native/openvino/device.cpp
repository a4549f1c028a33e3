#include "openvino/device.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <openvino/core/op_extension.hpp>
#include <openvino/core/version.hpp>

#include "base/error.h"
#include "base/process.h"
#include "openvino/segment_op.h"

namespace webnn::openvino {
namespace {

constexpr std::array<std::string_view, 3> kDeviceNames{"CPU", "GPU", "NPU"};

Device describe(const std::string& name) {
  return {name, core().get_property(name, ov::device::full_name),
          core().get_property(name, ov::device::capabilities)};
}

// The instructions that oneDNN is told to stop at, in capitals; empty if it is not.
std::string instruction_cap() {
  const char* setting = std::getenv("ONEDNN_MAX_CPU_ISA");
  if (setting == nullptr || *setting == '\0') setting = std::getenv("DNNL_MAX_CPU_ISA");
  std::string cap = setting != nullptr ? setting : "";
  for (char& letter : cap) letter = static_cast<char>(std::toupper(letter));
  return cap;
}

// OpenVINO's capabilities are the CPU's, whatever oneDNN may use.
bool cap_allows(std::initializer_list<std::string_view> any_of) {
  const std::string cap = instruction_cap();
  return cap.empty() || cap == "ALL" || cap == "DEFAULT" ||
         std::ranges::any_of(any_of,
                             [&](auto part) { return cap.find(part) != std::string::npos; });
}

}  // namespace

ov::Core& core() {
  // Never destroyed: at exit its plugins may be gone first.
  static ov::Core& instance = *[] {
    auto* made = new ov::Core;
    made->add_extension<SegmentOp>();
    return made;
  }();
  return instance;
}

std::string device_name(DeviceType type) {
  // Our own kernels run on the CPU, whatever runs the rest.
  if (type == DeviceType::Cpu) return "CPU";
  return text("HETERO:", kDeviceNames.at(static_cast<std::size_t>(type)), ",CPU");
}

bool uses_bfloat16(const CompileOptions& options) {
  if (options.precision != Precision::Medium || options.device != DeviceType::Cpu) return false;
  static const bool kHasBfloat16 =
      std::ranges::count(describe("CPU").capabilities, ov::device::capability::BF16) > 0 &&
      cap_allows({"AVX10", "_BF16", "_FP16", "_AMX"});
  return kHasBfloat16;
}

bool uses_matrix_units([[maybe_unused]] const CompileOptions& options) {
#ifdef __x86_64__
  return __builtin_cpu_supports("amx-bf16") && cap_allows({"_AMX"}) && uses_bfloat16(options);
#else
  return false;
#endif
}

ov::AnyMap properties(const CompileOptions& options) {
  const bool throughput = options.performance == Performance::Throughput;
  ov::AnyMap common{
      // Anything else lets OpenVINO lower the precision, or quantize activations, unasked.
      ov::hint::execution_mode(ov::hint::ExecutionMode::ACCURACY),
      ov::hint::performance_mode(throughput ? ov::hint::PerformanceMode::THROUGHPUT
                                            : ov::hint::PerformanceMode::LATENCY),
      ov::enable_profiling(options.profiling)};
  if (options.device != DeviceType::Cpu) return common;
  common.insert(
      {ov::hint::inference_precision(uses_bfloat16(options) ? ov::element::bf16 : ov::element::f32),
       ov::hint::dynamic_quantization_group_size(0),
       // Pinning would put the threads of several processes on the same cores.
       ov::hint::enable_cpu_pinning(false), ov::inference_num_threads(options.threads)});
  return common;
}

std::string version() { return ov::get_openvino_version().buildNumber; }

std::vector<Device> devices() {
  const process::Busy busy;
  std::vector<Device> found;
  for (const std::string& name : core().get_available_devices()) found.push_back(describe(name));
  return found;
}

bool has_device(DeviceType type) {
  return type == DeviceType::Cpu || std::ranges::any_of(devices(), [&](const Device& device) {
           return device.name.starts_with(kDeviceNames.at(static_cast<std::size_t>(type)));
         });
}

std::string fingerprint(const CompileOptions& options) {
  const Device device =
      describe(std::string(kDeviceNames.at(static_cast<std::size_t>(options.device))));
  std::string result =
      text(version(), ' ', device.description, ' ', instruction_cap(), ' ', uses_bfloat16(options));
  for (const std::string& capability : device.capabilities) result += ' ' + capability;
  return result;
}

}  // namespace webnn::openvino
