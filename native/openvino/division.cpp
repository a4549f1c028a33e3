#include "openvino/translation.h"
#include "openvino/workarounds.h"

namespace webnn::openvino {
namespace {

std::vector<std::size_t> watched_among(const std::vector<Value>& ports,
                                       const std::vector<bool>& watched) {
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (watched[ports[i].slot]) positions.push_back(i);
  }
  return positions;
}

}  // namespace

Division::Division(Program whole, int threads, bool single_steps) : program(std::move(whole)) {
  take_strides_from_pointwise_convolutions(program);
  std::vector<bool> is_translated;
  for (std::size_t i = 0; i < program.steps.size(); ++i) {
    is_translated.push_back(is_safe(program, program.steps[i]));
    if (is_translated[i] || single_steps || parts.empty() || !parts.back().is_segment)
      parts.push_back({i, i, !is_translated[i]});
    ++parts.back().end;
  }
  const std::vector<bool> watched = slots_to_watch(program, is_translated);
  const std::vector<std::uint32_t> use_counts = program.use_counts();
  watched_inputs = watched_among(program.inputs, watched);
  for (Part& part : parts) {
    if (!part.is_segment) continue;
    Excerpt excerpt = excerpt_of(
        program, std::span(program.steps).subspan(part.first, part.end - part.first), use_counts);
    excerpt.program.pack_weights();
    segments.push_back({{excerpt.program, threads}, watched_among(excerpt.outputs, watched)});
    part.inputs = std::move(excerpt.inputs);
    part.outputs = std::move(excerpt.outputs);
  }
}

}  // namespace webnn::openvino
