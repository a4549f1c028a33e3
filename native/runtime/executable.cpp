#include "runtime/executable.h"

#include <ostream>

#include "base/error.h"
#include "base/process.h"
#include "kernels/product/tiles.h"
#include "openvino/engine.h"
#include "passes/pipeline.h"
#include "program/compile.h"
#include "version.h"

namespace webnn {
namespace {

// The rule of "auto" is this and choose_engine(). In float32 and on integers the native engine is
// the faster and the more exact, so OpenVINO has other devices, and products in bfloat16.
bool may_use_openvino(const CompileOptions& options) {
  if (options.engine != Engine::Auto) return options.engine == Engine::OpenVino;
  return options.device != DeviceType::Cpu || openvino::uses_bfloat16(options);
}

Engine choose_engine(const Program& program, const CompileOptions& options, bool is_trivial) {
  if (!may_use_openvino(options)) return Engine::Native;
  if (options.engine == Engine::OpenVino || options.device != DeviceType::Cpu)
    return Engine::OpenVino;
  return !is_trivial && openvino::takes_a_product(program) ? Engine::OpenVino : Engine::Native;
}

// An export is the number of folded constants and the size of each, then those constants, then
// what the engine wrote. Each part starts on a cache line. Packed weights are not among them, since
// reading those would take as long as packing.
void write_padded(std::ostream& stream, Bytes bytes) {
  constexpr std::array<char, 64> kPadding{};
  stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  stream.write(kPadding.data(),
               static_cast<std::streamsize>(padded_size(bytes.size()) - bytes.size()));
}

// Takes the constants off the front of `exported`.
std::vector<SharedConstant> read_folded(Buffer& exported) {
  const auto whole = std::make_shared<Buffer>(std::move(exported));
  const std::span numbers = whole->as<const std::uint64_t>();
  require(!numbers.empty() && numbers[0] < numbers.size(), "the cache entry ends early");
  std::size_t offset = padded_size(sizeof numbers[0] * (1 + numbers[0]));
  std::vector<SharedConstant> folded;
  for (const std::uint64_t size : numbers.subspan(1, numbers[0])) {
    require(size <= whole->size() && offset + size <= whole->size(), "the cache entry ends early");
    folded.push_back(std::make_shared<ConstantData>(Buffer::part_of(whole, offset, size)));
    offset += padded_size(size);
  }
  require(offset <= whole->size(), "the cache entry ends early");
  exported = Buffer::part_of(whole, offset, whole->size() - offset);
  return folded;
}

}  // namespace

std::string fingerprint(const CompileOptions& options) {
  const process::Busy busy;
  const auto number = [](auto choice) { return static_cast<int>(choice); };
  const auto& tiles = kernels::product::choose_tiles();
  return text(kVersion, ' ', kSourceHash, ' ', tiles.lanes, ' ', tiles.integer_group, ' ',
              number(options.performance), ' ', options.threads, ' ', options.disabled_passes, ' ',
              may_use_openvino(options)
                  ? text(number(options.engine), ' ', openvino::fingerprint(options))
                  : "");
}

Executable::Executable(const Graph& graph, const CompileOptions& options, Team& team,
                       std::optional<Buffer> exported)
    : trivial_(webnn::is_trivial(graph)) {
  const process::Busy busy;
  const Team::Run packing(team);
  if (exported) folded_ = read_folded(*exported);
  Program program = compile(graph, options, folded_);
  engine_ = choose_engine(program, options, trivial_);
  CompileOptions chosen = options;
  if (trivial_ && options.performance == Performance::Latency) chosen.threads = 1;
  runner_ = engine_ == Engine::Native
                ? std::make_unique<NativeRunner>(std::move(program), chosen.threads)
                : openvino::compile(std::move(program), chosen, std::move(exported));
}

Executable::~Executable() {
  try {
    const process::Busy busy;
    runner_.reset();
  } catch (const Error&) {
    // In a forked child or an exiting process, OpenVINO's destructors would hang or crash.
    [[maybe_unused]] const Runner* abandoned = runner_.release();
  }
}

void Executable::run(Inputs inputs, Outputs outputs, Team& team) const {
  const process::Busy busy;
  // OpenVINO has threads of its own.
  if (trivial_ || engine_ == Engine::OpenVino) return runner_->run(inputs, outputs);
  const Team::Run running(team);
  runner_->run(inputs, outputs);
}

std::vector<Timing> Executable::profile(Inputs inputs, Outputs outputs, Team& team,
                                        int runs) const {
  const process::Busy busy;
  const Team::Run running(team);
  return runner_->profile(inputs, outputs, runs);
}

void Executable::export_to(std::ostream& stream) const {
  const process::Busy busy;
  std::vector<std::uint64_t> numbers{folded_.size()};
  for (const SharedConstant& constant : folded_) numbers.push_back(constant->size());
  write_padded(stream, std::as_bytes(std::span(numbers)));
  for (const SharedConstant& constant : folded_) write_padded(stream, constant->bytes()->bytes());
  runner_->export_to(stream);
}

}  // namespace webnn
