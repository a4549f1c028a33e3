#include "program/separable.h"

namespace webnn {
namespace {

using namespace kernels;

// Smaller images stay in the cache from step to step, and larger weights would leave it.
constexpr std::size_t kLeastImageBytes = 512 << 10;
constexpr std::size_t kMostWeightBytes = 128 << 10;
// A row's buffers must fit the cache, and it must fill a tile.
constexpr std::size_t kMostRowBytes = 256 << 10;
constexpr std::int64_t kLeastWidth = 6;

const Convolution* stage_of(const Step& step, Convolution::Method method) {
  const auto* convolution = std::get_if<Convolution>(&step.kernel);
  const bool fits = convolution != nullptr && convolution->method == method &&
                    step.packs.size() == 1 && step.inputs[kWeights].bytes() <= kMostWeightBytes;
  return fits ? convolution : nullptr;
}

bool is_pointwise(const Step& step) {
  const Convolution* stage = stage_of(step, Convolution::Method::Product);
  return stage != nullptr && stage->groups == 1 && stage->window.size == Pair{1, 1} &&
         stage->window.strides == Pair{1, 1} &&
         std::equal(step.output.shape.begin(), step.output.shape.end() - 1,
                    step.inputs[kData].shape.begin());
}

bool is_depthwise(const Step& step) {
  const Convolution* stage = stage_of(step, Convolution::Method::Depthwise);
  return stage != nullptr && stage->window.dilations[0] == 1 && stage->window.size[0] <= 7 &&
         stage->window.strides[0] <= 2;
}

// Whether `next` alone reads the image that `step` yields, and gains from finding it in the cache.
bool feeds(const Step& step, const Step& next, const std::vector<std::uint32_t>& use_counts) {
  const Value& image = step.output;
  return next.inputs[kData].slot == image.slot && next.inputs[kData].shape == image.shape &&
         use_counts[image.slot] == 1 && !step.inputs[kResidual].exists() &&
         image.shape[2] >= kLeastWidth &&
         image.bytes() / image.shape[0] / image.shape[1] <= kMostRowBytes;
}

}  // namespace

std::size_t separable_length(std::span<const Step> steps,
                             const std::vector<std::uint32_t>& use_counts) {
  const std::size_t middle = is_pointwise(steps[0]) ? 1 : 0;
  if (middle >= steps.size() || !is_depthwise(steps[middle]) ||
      steps[middle].inputs[kData].bytes() < kLeastImageBytes ||
      (middle == 1 && !feeds(steps[0], steps[1], use_counts)))
    return 1;
  const bool projects = middle + 1 < steps.size() && is_pointwise(steps[middle + 1]) &&
                        feeds(steps[middle], steps[middle + 1], use_counts);
  return middle + (projects ? 2 : 1);
}

Step joined(std::span<const Step> steps) {
  Separable separable;
  Step whole{{}, {}, steps.back().output, steps.front().origin};
  for (const Step& step : steps) {
    separable.stages.push_back(std::get<Convolution>(step.kernel));
    whole.inputs.insert(whole.inputs.end(), step.inputs.begin(), step.inputs.end());
    if (!whole.packs.empty()) whole.inputs.end()[kData - kProductInputs].slot = Value::kNoSlot;
    whole.packs.push_back(step.packs.front());
  }
  whole.kernel = std::move(separable);
  return whole;
}

}  // namespace webnn
