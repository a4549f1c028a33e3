#include <cstring>

#include "kernels/attention/visibility.h"
#include "kernels/catalog.h"
#include "kernels/indices.h"
#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

// A lane is all that has one index before the axis. A row is its bytes at one place on the axis.
class Appending {
 public:
  Appending(const Append& append, const Operands& operands)
      : is_in_place_(append.is_in_place),
        has_floats_(operands.output.type == DataType::Float32),
        past_(operands.has(0) ? operands.inputs[0].shape[append.axis] : 0),
        added_(operands.has(1) ? operands.inputs[1].shape[append.axis] : 0) {
    const Shape& shape = operands.output.shape;
    length_ = shape[is_in_place_ ? 0 : append.axis];
    lanes_ = webnn::product(std::span(shape).first(append.axis + 1)) / length_;
    row_bytes_ = static_cast<std::int64_t>(operands.output.bytes()) / length_ / lanes_;
    lanes_per_start_ = operands.has(2) ? lanes_ / operands.inputs[2].elements() : lanes_;
  }

  void operator()(Buffers buffers) const {
    if (is_in_place_) take_notes(buffers);
    const std::int64_t written = is_in_place_ ? length_ - past_ + 1 : length_;
    in_parallel(lanes_, std::max(written, added_) * row_bytes_ / 4, [&](auto begin, auto end) {
      for (std::int64_t lane = begin; lane < end; ++lane) fill(buffers, lane);
    });
  }

 private:
  std::int64_t start_of(Buffers buffers, std::int64_t lane) const {
    const auto* starts = buffers.in<std::int64_t>(2);
    return starts != nullptr
               ? std::clamp(starts[lane / lanes_per_start_], -length_ - added_, length_)
               : past_;
  }
  // How much of the past stays as it is.
  std::int64_t kept_before(std::int64_t start) const {
    return std::clamp<std::int64_t>(start, 0, std::min(past_, added_ > 0 ? length_ - 1 : length_));
  }

  void take_notes(Buffers buffers) const {
    auto& notes = *const_cast<CacheNotes*>(buffers.in<CacheNotes>(3));
    const std::size_t pitch = lanes_ * row_bytes_;
    notes.is_moderate =
        notes.is_moderate && has_floats_ &&
        attention::are_moderate({buffers.in<float>(1), 0}, 1, added_ * lanes_ * row_bytes_ / 4);
    std::int64_t kept = past_;
    for (std::int64_t lane = 0; lane < lanes_; lane += lanes_per_start_)
      kept = std::min(kept, kept_before(start_of(buffers, lane)));
    if (kept == past_) return;
    notes.overwritten_offset = kept * pitch;
    notes.overwritten =
        Buffer::copy_of({buffers.out<std::byte>() + kept * pitch, (past_ - kept) * pitch});
  }

  void fill(Buffers buffers, std::int64_t lane) const {
    const auto row = [&](std::int64_t place) {
      return buffers.out<std::byte>() +
             (is_in_place_ ? place * lanes_ + lane : lane * length_ + place) * row_bytes_;
    };
    const std::int64_t start = start_of(buffers, lane);
    const std::int64_t kept = kept_before(start);
    if (!is_in_place_ && kept > 0)
      std::memcpy(row(0), buffers.in<std::byte>(0) + lane * past_ * row_bytes_, kept * row_bytes_);
    for (std::int64_t place = kept; place < length_; ++place) {
      if (place < start || place >= start + added_) std::memset(row(place), 0, row_bytes_);
    }
    for (std::int64_t i = 0; i < added_; ++i) {
      std::memcpy(row(place_of(start + i, length_)),
                  buffers.in<std::byte>(1) + (lane * added_ + i) * row_bytes_, row_bytes_);
    }
  }

  bool is_in_place_;
  bool has_floats_;
  std::int64_t past_, added_, length_, lanes_, row_bytes_, lanes_per_start_;
};

}  // namespace

Kernel prepare(const Append& append, const Operands& operands) {
  return {.run = Appending(append, operands), .resumes_output = append.is_in_place};
}

}  // namespace webnn::kernels
