#pragma once

#include <cstdint>
#include <string>

namespace webnn {

enum class DeviceType : std::uint8_t { Cpu, Gpu, Npu };
enum class Precision : std::uint8_t { Highest, High, Medium };
enum class Performance : std::uint8_t { Latency, Throughput };
enum class Engine : std::uint8_t { Auto, Native, OpenVino };

struct CompileOptions {
  DeviceType device = DeviceType::Cpu;
  Precision precision = Precision::Highest;
  Performance performance = Performance::Latency;
  // The most that one compute uses.
  int threads = 1;
  // Names, with commas between them.
  std::string disabled_passes{};
  bool profiling = false;
  Engine engine = Engine::Auto;
};

}  // namespace webnn
