#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/graph.h"

// OpenVINO, as the rest of the core sees it: without its headers.
namespace webnn {

enum class DeviceType : std::uint8_t { Cpu, Gpu, Npu };
enum class Precision : std::uint8_t { Highest, High, Medium };
enum class Performance : std::uint8_t { Latency, Throughput };
enum class Engine : std::uint8_t { Auto, Native, OpenVino };

struct CompileOptions {
  DeviceType device = DeviceType::Cpu;
  Precision precision = Precision::Highest;
  Performance performance = Performance::Latency;
  // 0 leaves it to OpenVINO.
  std::int64_t threads = 0;
  std::string disabled_passes{};
  bool profiling = false;
  Engine engine = Engine::Auto;
};

struct Device {
  std::string name;
  std::string description;
  std::vector<std::string> capabilities;
};

std::string openvino_version();
std::vector<Device> devices();
bool has_device(DeviceType type);
// All besides the graph that decides what compiling it yields.
std::string fingerprint(const CompileOptions& options);

// How long one kernel took.
struct Timing {
  // The node of the user's graph that it runs, or the first of several; -1 if OpenVINO added it.
  std::int64_t origin;
  std::string kernel;
  double seconds;
};

// The graph as it is lowered, after the passes.
Graph optimised(const Graph& graph, const CompileOptions& options);

class Backend;

// A compiled graph. Any number of threads may run it at once.
class Executable {
 public:
  Executable(const Graph& graph, const CompileOptions& options);
  // From what export_to() wrote for this graph and these options.
  Executable(const Graph& graph, const CompileOptions& options, Buffer exported);
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  ~Executable();

  // Ports are in the graph's order. Memory may be unaligned, and an output may overlap an input.
  void run(std::span<const void* const> inputs, std::span<void* const> outputs) const;
  // Only if compiled for profiling.
  std::vector<Timing> profile(std::span<const void* const> inputs, std::span<void* const> outputs,
                              int runs) const;
  void export_to(std::ostream& stream) const;
  bool is_trivial() const { return trivial_; }

 private:
  bool trivial_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace webnn
