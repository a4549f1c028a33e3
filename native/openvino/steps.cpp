#include <boost/container/small_vector.hpp>
#include <chrono>
#include <cstring>
#include <map>
#include <openvino/op/constant.hpp>
#include <openvino/op/reshape.hpp>
#include <utility>

#include "openvino/backend.h"
#include "openvino/kernel_op.h"
#include "openvino/lowering.h"
#include "openvino/stand_ins.h"

namespace webnn {
namespace {

constexpr std::int64_t kMagic = 0x7370'6574'732D'6E6E;

// Where a tensor is: at an offset among the constants or in a run's scratch memory, or in an input.
struct Place {
  enum Area : std::uint8_t { Constants, Scratch, FirstInput };
  std::int64_t area = Scratch;
  std::int64_t offset = 0;
};

struct Step {
  kernels::Spec spec;
  std::vector<Place> sources{};
  std::int64_t target = 0;
  std::int64_t origin = -1;
  kernels::Kernel kernel{};
};

struct Port {
  Place place;
  std::int64_t bytes = 0;
};

struct Program {
  std::vector<Step> steps;
  // An input's place is where it is copied to if it is not aligned.
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::int64_t scratch_bytes = 0;
  std::vector<std::int64_t> constants;
};

// Calls number() with each number of a program, and list() with each list before its items, to
// write or to read them.
template <class Number, class List>
void each_field(Program& program, const Number& number, const List& list) {
  const auto each = [&](auto& items, const auto& visit) {
    list(items);
    for (auto& item : items) visit(item);
  };
  const auto place = [&](Place& at) {
    number(at.area);
    number(at.offset);
  };
  each(program.steps, [&](Step& step) {
    Integers spec = kernels::encode(step.spec);
    each(spec, number);
    step.spec = kernels::decode(spec);
    each(step.sources, place);
    number(step.target);
  });
  for (auto* ports : {&program.inputs, &program.outputs}) {
    each(*ports, [&](Port& port) {
      place(port.place);
      number(port.bytes);
    });
  }
  number(program.scratch_bytes);
  each(program.constants, number);
}

class Steps : public Backend {
 public:
  explicit Steps(Program program) : program_(std::move(program)) {
    for (Step& step : program_.steps) step.kernel = kernels::make(step.spec);
  }

  void run(std::span<const void* const> inputs, std::span<void* const> outputs) override {
    run_with(inputs, outputs,
             [](const Step& step, kernels::Buffers buffers) { step.kernel(buffers); });
  }

  std::vector<Timing> profile(std::span<const void* const> inputs, std::span<void* const> outputs,
                              int runs) override {
    std::vector<Timing> timings;
    run_with(inputs, outputs, [&](const Step& step, kernels::Buffers buffers) {
      step.kernel(buffers);
      const auto start = std::chrono::steady_clock::now();
      for (int run = 0; run < runs; ++run) step.kernel(buffers);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      timings.push_back({step.origin, "webnn kernel", time.count() / runs});
    });
    return timings;
  }

  void export_to(std::ostream& stream) override {
    const auto write = [&](std::int64_t number) {
      stream.write(reinterpret_cast<const char*>(&number), sizeof number);
    };
    write(kMagic);
    Program copy = program_;
    each_field(copy, write, [&](const auto& list) { write(std::ssize(list)); });
  }

 private:
  template <class Call>
  void run_with(std::span<const void* const> inputs, std::span<void* const> outputs,
                const Call& call) const {
    // A thread keeps its scratch memory, unless that is much.
    thread_local Buffer kept;
    Buffer passing;
    Buffer& scratch = program_.scratch_bytes <= 1 << 21 ? kept : passing;
    if (std::cmp_less(scratch.size(), program_.scratch_bytes))
      scratch = Buffer(program_.scratch_bytes);
    std::byte* const room = scratch.data();
    boost::container::small_vector<const void*, 8> areas{program_.constants.data(), room};
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const auto& [place, bytes] = program_.inputs[i];
      areas.push_back(is_aligned(inputs[i], bytes)
                          ? inputs[i]
                          : std::memcpy(room + place.offset, inputs[i], bytes));
    }
    const auto at = [&](Place place) {
      return static_cast<const std::byte*>(areas[place.area]) + place.offset;
    };
    boost::container::small_vector<const void*, 8> sources;
    const kernels::OneThread alone;
    for (const Step& step : program_.steps) {
      sources.clear();
      for (const Place source : step.sources) sources.push_back(at(source));
      call(step, {sources.data(), room + step.target});
    }
    for (std::size_t i = 0; i < outputs.size(); ++i)
      std::memcpy(outputs[i], at(program_.outputs[i].place), program_.outputs[i].bytes);
  }

  Program program_;
};

class Compiler {
 public:
  std::optional<Program> compile(const ov::Model& model) && {
    for (const auto& parameter : model.get_parameters()) {
      const std::int64_t bytes = bytes_of(parameter->output(0));
      places_[parameter->output(0)] = {Place::FirstInput + std::ssize(program_.inputs), 0};
      program_.inputs.push_back({{Place::Scratch, reserve(bytes)}, bytes});
    }
    for (const auto& node : model.get_ordered_ops()) {
      const bool is_port = ov::is_type_any_of<ov::op::v0::Parameter, ov::op::v0::Result>(node);
      if (!is_port && !add(*node)) return std::nullopt;
    }
    for (const auto& result : model.get_results()) {
      const Output value = result->input_value(0);
      // An input may be overwritten by an earlier output before it is read.
      if (places_.at(value).area >= Place::FirstInput) return std::nullopt;
      program_.outputs.push_back({places_.at(value), bytes_of(value)});
    }
    // Unlike OpenVINO, steps never reuse memory.
    constexpr std::int64_t kMostScratchBytes = 1 << 27;
    if (program_.scratch_bytes > kMostScratchBytes) return std::nullopt;
    return std::move(program_);
  }

 private:
  static std::int64_t bytes_of(const Output& output) {
    return static_cast<std::int64_t>(
        (ov::shape_size(output.get_shape()) * output.get_element_type().bitwidth() + 7) / 8);
  }
  static std::int64_t padded(std::int64_t bytes) {
    return static_cast<std::int64_t>(padded_size(bytes));
  }

  std::int64_t reserve(std::int64_t bytes) {
    return std::exchange(program_.scratch_bytes, program_.scratch_bytes + padded(bytes));
  }
  std::byte* constant_at(Place place) {
    return reinterpret_cast<std::byte*>(program_.constants.data()) + place.offset;
  }
  Place new_constant(std::int64_t bytes) {
    const Place place{Place::Constants, 8 * std::ssize(program_.constants)};
    program_.constants.resize((place.offset + padded(bytes)) / 8);
    return place;
  }

  bool add(ov::Node& node) {
    if (const auto* constant = ov::as_type<ov::op::v0::Constant>(&node)) {
      constexpr std::size_t kLargest = 1 << 20;
      if (constant->get_byte_size() > kLargest) return false;
      const Place place = places_[node.output(0)] = new_constant(bytes_of(node.output(0)));
      std::copy_n(static_cast<const std::byte*>(constant->get_data_ptr()),
                  constant->get_byte_size(), constant_at(place));
      return true;
    }
    if (ov::is_type<ov::op::v1::Reshape>(&node)) {
      places_[node.output(0)] = places_.at(node.input_value(0));
      return true;
    }
    const ov::OutputVector stand_ins = kernels_for(node);
    const std::int64_t origin = origin_in(node.get_friendly_name()).value_or(-1);
    for (std::size_t i = 0; i < stand_ins.size(); ++i)
      places_[node.output(i)] = place_of(stand_ins[i], origin);
    return !stand_ins.empty();
  }

  // Adds the steps for a stand-in, which is at most two kernels deep.
  Place place_of(const Output& output, std::int64_t origin) {  // NOLINT(misc-no-recursion)
    if (const auto found = places_.find(output); found != places_.end()) return found->second;
    Step step{.spec = dynamic_cast<const KernelOp&>(*output.get_node()).spec(), .origin = origin};
    for (const Output& source : output.get_node()->input_values())
      step.sources.push_back(place_of(source, origin));
    if (std::ranges::any_of(step.sources,
                            [](Place source) { return source.area != Place::Constants; })) {
      step.target = reserve(bytes_of(output));
      return {Place::Scratch, program_.steps.emplace_back(std::move(step)).target};
    }
    const Place result = new_constant(bytes_of(output));
    std::vector<const void*> sources;
    sources.reserve(step.sources.size());
    for (const Place source : step.sources) sources.push_back(constant_at(source));
    const kernels::OneThread alone;
    kernels::make(step.spec)({sources.data(), constant_at(result)});
    return result;
  }

  Program program_;
  std::map<Output, Place> places_;
};

}  // namespace

std::unique_ptr<Backend> compile_to_steps(const ov::Model& model) {
  auto program = Compiler().compile(model);
  return program ? std::make_unique<Steps>(std::move(*program)) : nullptr;
}

std::unique_ptr<Backend> import_steps(Bytes exported) {
  const auto read = [&](std::int64_t& number) {
    if (exported.size() < sizeof number) throw std::runtime_error("the cache entry ends early");
    std::memcpy(&number, exported.data(), sizeof number);
    exported = exported.subspan(sizeof number);
  };
  std::int64_t word = 0;
  read(word);
  if (word != kMagic) return nullptr;
  Program program;
  each_field(program, read, [&](auto& list) {
    read(word);
    list.resize(std::min<std::size_t>(word, exported.size() / sizeof word));
  });
  return std::make_unique<Steps>(std::move(program));
}

}  // namespace webnn
