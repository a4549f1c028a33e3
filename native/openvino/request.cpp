#include "openvino/request.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "openvino/workarounds.h"

namespace webnn::openvino {
namespace {

// Copying this much takes about as long as binding it.
constexpr std::size_t kLeastBoundBytes = std::size_t{32} << 10;

std::uintptr_t address(const void* data) { return reinterpret_cast<std::uintptr_t>(data); }

bool is_bindable(const void* data, std::size_t bytes) {
  return bytes >= kLeastBoundBytes && is_aligned(data, bytes);
}

}  // namespace

Request::Request(ov::CompiledModel& model, const std::vector<Segment>& segments, int threads)
    : state_{&segments, &executor_, threads}, request_(model.create_infer_request()) {
  const auto slot_for = [](const ov::Output<const ov::Node>& port) {
    return Slot{port, ov::shape_size(port.get_shape()) * port.get_element_type().size()};
  };
  for (const auto& port : model.inputs()) inputs_.push_back(slot_for(port));
  for (const auto& port : model.outputs()) outputs_.push_back(slot_for(port));
  bind(inputs_.back(), static_cast<void*>(&address_));
  inputs_.pop_back();
}

void Request::bind(Slot& slot, void* data) {
  if (slot.bound == data) return;
  request_.set_tensor(slot.port,
                      ov::Tensor(slot.port.get_element_type(), slot.port.get_shape(), data));
  slot.bound = data;
}

void Request::stage(Slot& slot) {
  if (slot.staging.size() == 0) slot.staging = Buffer(slot.bytes);
  bind(slot, slot.staging.data());
}

bool Request::run(Inputs inputs, Outputs outputs, std::span<const std::size_t> watched) {
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    Slot& slot = inputs_[i];
    if (is_bindable(inputs[i], slot.bytes)) {
      bind(slot, const_cast<void*>(inputs[i]));  // OpenVINO only reads it.
    } else {
      stage(slot);
      std::memcpy(slot.bound, inputs[i], slot.bytes);
    }
  }
  for (const std::size_t i : watched) {
    if (!are_ordinary(
            {static_cast<const float*>(inputs_[i].bound), inputs_[i].bytes / sizeof(float)}))
      return false;
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    Slot& slot = outputs_[i];
    const auto overlaps = [&](std::size_t input) {
      const std::uintptr_t start = address(inputs[input]);
      return start < address(outputs[i]) + slot.bytes &&
             address(outputs[i]) < start + inputs_[input].bytes;
    };
    if (is_bindable(outputs[i], slot.bytes) &&
        std::ranges::none_of(std::views::iota(std::size_t{0}, inputs.size()), overlaps)) {
      bind(slot, outputs[i]);
    } else {
      stage(slot);
    }
  }
  request_.infer();
  if (state_.failure) std::rethrow_exception(std::exchange(state_.failure, nullptr));
  if (state_.saw_extreme_value.exchange(false)) return false;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (outputs_[i].is_copied()) std::memcpy(outputs[i], outputs_[i].bound, outputs_[i].bytes);
  }
  return true;
}

}  // namespace webnn::openvino
