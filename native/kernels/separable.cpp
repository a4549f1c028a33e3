// The images on either side of a depthwise convolution are a network's largest. Here they exist
// only a band of rows at a time, in the cache of the core that made them.
#include <cstring>

#include "kernels/depthwise.h"

namespace webnn::kernels {
namespace {

constexpr std::int64_t kBandBytes = 192 << 10;
constexpr std::int64_t kPixelsAtOnce = 48;

struct Stage {
  // Of its inputs, among those of the whole.
  std::size_t first_input;
  product::Packed::Shared weights;
  product::Epilogue epilogue;

  product::Destination destination(Buffers buffers, void* output) const {
    return epilogue.destination({buffers.inputs + first_input, output, nullptr});
  }

  // As a 1 x 1 convolution.
  void multiply(const float* x, std::int64_t pixels, const product::Destination& to,
                std::byte* scratch) const {
    const product::Weights matrix = weights->matrix(0);
    const std::int64_t blocks = (pixels + kPixelsAtOnce - 1) / kPixelsAtOnce;
    for (std::int64_t block = 0; block < blocks; ++block) {
      const std::int64_t first = pixels * block / blocks;
      const std::int64_t count = pixels * (block + 1) / blocks - first;
      product::multiply(product::Rows::of({x + first * matrix.depth, matrix.depth}, count), matrix,
                        0, matrix.columns, to.from(first, 0), scratch);
    }
  }
};

class Bands {
 public:
  Bands(const Separable& separable, const Operands& operands)
      : middle_(separable.stages[0].method == Convolution::Method::Depthwise ? 0 : 1),
        filter_(separable.stages[middle_].window, image_before(operands, middle_).shape,
                image_before(operands, middle_ + 1).shape),
        threads_(operands.threads) {
    for (std::size_t i = 0; i < separable.stages.size(); ++i) {
      const auto first = operands.inputs.begin() + static_cast<std::ptrdiff_t>(i * kProductInputs);
      const Operands own{{first, first + kProductInputs}, image_before(operands, i + 1)};
      stages_.push_back(
          {i * kProductInputs, operands.packs[i], {separable.stages[i].activation, own}});
    }
    const Sweep& sweep = filter_.sweep();
    const std::int64_t stride = sweep.window.strides[0];
    input_row_ = expands() ? sweep.image[2] * sweep.image[3] : 0;
    output_row_ = projects() ? sweep.grid[1] * sweep.image[3] : 0;
    const std::int64_t shared_rows = std::max<std::int64_t>(sweep.window.size[0] - stride, 0);
    const std::int64_t rows = std::max<std::int64_t>(
        (kBandBytes / 4 - shared_rows * input_row_) / (stride * input_row_ + output_row_), 1);
    // An even number, so that two threads end together.
    bands_ = std::min(product::round_up((sweep.grid[0] + rows - 1) / rows, 2), sweep.grid[0]);
    filtered_offset_ = padded_size(4 * (rows * stride + shared_rows) * input_row_);
    scratch_offset_ = filtered_offset_ + padded_size(4 * rows * output_row_);
    thread_bytes_ =
        scratch_offset_ + std::max(filter_.room_bytes(),
                                   product::scratch_bytes(kPixelsAtOnce, product::kDepthAtOnce));
  }

  std::size_t workspace_bytes() const { return threads_ * thread_bytes_; }

  void operator()(Buffers buffers) const {
    const auto worker = [&](Tasks& tasks) {
      Span held{0, 0};
      for (std::int64_t task = 0; tasks.take(task);)
        run_band(buffers, task / bands_, task % bands_, held,
                 buffers.workspace + tasks.thread() * thread_bytes_);
    };
    share_tasks(filter_.sweep().image[0] * bands_, threads_, worker);
  }

 private:
  // Rows, counted through all images.
  struct Span {
    std::int64_t first, end;
  };

  static const Descriptor& image_before(const Operands& operands, std::size_t stage) {
    return stage < operands.packs.size() ? operands.inputs[stage * kProductInputs]
                                         : operands.output;
  }

  bool expands() const { return middle_ > 0; }
  bool projects() const { return stages_.size() > middle_ + 1; }

  // Brings `rows` into `expanded`, which now has those `held`.
  void expand(Buffers buffers, Span rows, Span held, float* expanded, std::byte* scratch) const {
    const std::int64_t kept =
        rows.first < held.first
            ? 0
            : std::max<std::int64_t>(std::min(held.end, rows.end) - rows.first, 0);
    if (kept > 0)
      std::memmove(expanded, expanded + (rows.first - held.first) * input_row_,
                   4 * kept * input_row_);
    const Stage& stage = stages_.front();
    const std::int64_t width = filter_.sweep().image[2];
    stage.multiply(
        buffers.in<float>(kData) + (rows.first + kept) * width * stage.weights->matrix(0).depth,
        (rows.end - rows.first - kept) * width,
        stage.destination(buffers, expanded + kept * input_row_), scratch);
  }

  void run_band(Buffers buffers, std::int64_t image, std::int64_t band, Span& held,
                std::byte* room) const {
    const Sweep& sweep = filter_.sweep();
    const std::int64_t top = sweep.grid[0] * band / bands_;
    const std::int64_t bottom = sweep.grid[0] * (band + 1) / bands_;
    const std::int64_t first = (image * sweep.grid[0] + top) * sweep.grid[1];
    const std::int64_t pixels = (bottom - top) * sweep.grid[1];
    auto* expanded = reinterpret_cast<float*>(room);
    auto* filtered = reinterpret_cast<float*>(room + filtered_offset_);
    std::byte* scratch = room + scratch_offset_;
    if (expands()) {
      const auto input_row = [&](std::int64_t row, std::int64_t tap) {
        const std::int64_t found = row * sweep.window.strides[0] - sweep.window.padding[0] + tap;
        return image * sweep.image[1] + std::clamp<std::int64_t>(found, 0, sweep.image[1]);
      };
      const Span rows{input_row(top, 0), input_row(bottom - 1, sweep.window.size[0])};
      expand(buffers, rows, std::exchange(held, rows), expanded, scratch);
    }
    const Stage& middle = stages_[middle_];
    const product::Destination output =
        stages_.back().destination(buffers, buffers.output).from(first, 0);
    filter_.apply(expands() ? expanded : buffers.in<float>(kData), held.first,
                  middle.weights->matrix(0), first, pixels,
                  projects() ? middle.destination(buffers, filtered) : output, scratch);
    if (projects()) stages_.back().multiply(filtered, pixels, output, scratch);
  }

  std::size_t middle_;
  DepthwiseFilter filter_;
  std::vector<Stage> stages_;
  int threads_;
  // The floats in a row of each buffer; 0 if there is none.
  std::int64_t input_row_, output_row_;
  // Of each image.
  std::int64_t bands_;
  std::size_t filtered_offset_, scratch_offset_, thread_bytes_;
};

}  // namespace

Kernel prepare(const Separable& separable, const Operands& operands) {
  const Bands bands(separable, operands);
  InputSet packed = 0;
  for (std::size_t i = 0; i < separable.stages.size(); ++i)
    packed |= input_set(i * kProductInputs + kWeights);
  return {bands, bands.workspace_bytes(), 0, packed};
}

}  // namespace webnn::kernels
