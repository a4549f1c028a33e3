#include "openvino/core.h"

#include <algorithm>
#include <openvino/core/op_extension.hpp>
#include <openvino/core/version.hpp>

#include "base/error.h"
#include "base/process.h"
#include "base/simd.h"
#include "openvino/kernel_op.h"
#include "version.h"

namespace webnn {
namespace {

constexpr std::array<std::string_view, 3> kDeviceNames{"CPU", "GPU", "NPU"};

Device describe(const std::string& name) {
  return {name, core().get_property(name, ov::device::full_name),
          core().get_property(name, ov::device::capabilities)};
}

bool uses_bfloat16(const CompileOptions& options) {
  static const bool kHasBfloat16 =
      std::ranges::count(describe("CPU").capabilities, ov::device::capability::BF16) > 0;
  return options.precision == Precision::Medium && options.device == DeviceType::Cpu &&
         kHasBfloat16;
}

}  // namespace

ov::Core& core() {
  // Never destroyed: at exit its plugins may be gone first.
  static ov::Core& instance = *[] {
    auto* made = new ov::Core;
    made->add_extension<KernelOp>();
    return made;
  }();
  return instance;
}

std::string device_name(DeviceType type) {
  // Our own kernels run on the CPU, whatever runs the rest.
  if (type == DeviceType::Cpu) return "CPU";
  return text("HETERO:", kDeviceNames.at(static_cast<std::size_t>(type)), ",CPU");
}

bool has_exact_int8([[maybe_unused]] const CompileOptions& options) {
#ifdef __x86_64__
  return options.device == DeviceType::Cpu &&
         (__builtin_cpu_supports("avx512vnni") || __builtin_cpu_supports("avxvnni"));
#else
  return false;
#endif
}

bool has_fast_floats([[maybe_unused]] const CompileOptions& options) {
#ifdef __x86_64__
  return options.device == DeviceType::Cpu && !uses_bfloat16(options) &&
         kVectorLevel != VectorLevel::Baseline;
#else
  return false;
#endif
}

ov::AnyMap properties(const CompileOptions& options, bool trivial) {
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
       ov::hint::enable_cpu_pinning(false),
       ov::inference_num_threads(trivial && !throughput ? 1 : static_cast<int>(options.threads))});
  return common;
}

std::string openvino_version() { return ov::get_openvino_version().buildNumber; }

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
  const process::Busy busy;
  const Device device =
      describe(std::string(kDeviceNames.at(static_cast<std::size_t>(options.device))));
  std::string result = text(
      kVersion, ' ', kSourceHash, ' ', openvino_version(), ' ', device.description, ' ',
      uses_bfloat16(options), ' ', has_exact_int8(options), ' ', has_fast_floats(options), ' ',
      static_cast<int>(options.performance), ' ', options.threads, ' ', options.disabled_passes);
  for (const std::string& capability : device.capabilities) result += ' ' + capability;
  return result;
}

}  // namespace webnn
