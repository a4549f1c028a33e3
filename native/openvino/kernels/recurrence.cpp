// One direction of a GRU or LSTM. OpenVINO's own lack peepholes, and their activations' tails.
//
// Inputs: the projected and biased inputs [steps, batch, gates * size]; the transposed recurrent
// weights [size, gates * size]; the recurrent bias; the hidden state; and for an LSTM the cell
// state and, if it has them, the peepholes.
// Parameters: backward; the second layout of its enum; resetAfter; then the activations.
// Output: [steps + 1, batch, size]: each step's hidden state, and last an LSTM's cell state.
#include <algorithm>

#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"
#include "openvino/kernels/math.h"
#include "openvino/kernels/small_matmul.h"

namespace webnn::kernels {
namespace {

// Some rows of the batch, through all steps. Rows do not depend on each other.
class Rows {
 public:
  Rows(const Spec& spec, Buffers buffers, std::int64_t first, std::int64_t count)
      : spec_(&spec),
        buffers_(buffers),
        first_(first),
        count_(count),
        size_(spec.output.shape[2]),
        width_(spec.inputs[0].shape[2]),
        gates_(count * width_),
        scratch_(count * size_) {}

  void run() {
    const std::int64_t steps = spec_->output.shape[0] - 1;
    const std::int64_t batch = spec_->output.shape[1];
    const auto output = [&](std::int64_t step) {
      return buffers_.out<float>() + (step * batch + first_) * size_;
    };
    const bool is_lstm = spec_->op == Op::Lstm;
    if (is_lstm) std::copy_n(buffers_.in<float>(4) + first_ * size_, count_ * size_, output(steps));
    const float* hidden = buffers_.in<float>(3) + first_ * size_;
    for (std::int64_t i = 0; i < steps; ++i) {
      const std::int64_t step = spec_->parameters[0] != 0 ? steps - 1 - i : i;
      const float* projected = buffers_.in<float>(0) + (step * batch + first_) * width_;
      if (is_lstm) {
        lstm_step(projected, hidden, output(steps), output(step));
      } else {
        gru_step(projected, hidden, output(step));
      }
      hidden = output(step);
    }
  }

 private:
  bool second_layout() const { return spec_->parameters[1] != 0; }

  template <class Visit>
  static void each(std::int64_t count, Visit visit) {
    vectorised([=] {
#pragma omp simd
      for (std::int64_t i = 0; i < count; ++i) visit(i);
    });
  }

  void activate(std::size_t which, float* x, std::int64_t count) const {
    switch (static_cast<RecurrentNetworkActivation>(spec_->parameters[3 + which])) {
      case RecurrentNetworkActivation::Relu:
        return each(count, [x](auto i) { x[i] = math::at_least(x[i], 0.0F); });
      case RecurrentNetworkActivation::Sigmoid:
        return each(count, [x](auto i) { x[i] = math::sigmoid(x[i]); });
      case RecurrentNetworkActivation::Tanh:
        return each(count, [x](auto i) { x[i] = math::tanh(x[i]); });
    }
  }

  // Sets some gates to state @ weights + the recurrent bias.
  void recur(const float* state, std::int64_t first_gate, std::int64_t gate_count) {
    const std::int64_t column = first_gate * size_;
    const Matrix<float> gates{gates_.data() + column, width_};
    small_matmul({state, size_}, {buffers_.in<float>(1) + column, width_}, gates, count_, size_,
                 gate_count * size_);
    for (std::int64_t row = 0; row < count_; ++row) {
      add(gates.row(row), buffers_.in<float>(2) + column, gate_count * size_);
    }
  }

  static void add(float* sum, const float* term, std::int64_t count) {
    each(count, [=](auto i) { sum[i] += term[i]; });
  }

  void lstm_step(const float* projected, const float* hidden, float* cells, float* next) {
    recur(hidden, 0, 4);
    add(gates_.data(), projected, count_ * width_);
    const float* peepholes = spec_->inputs.size() > 5 ? buffers_.in<float>(5) : nullptr;
    for (std::int64_t row = 0; row < count_; ++row) {
      float* in = gates_.data() + row * width_;
      float* out = in + (second_layout() ? 3 : 1) * size_;
      float* forget = in + (second_layout() ? 1 : 2) * size_;
      float* candidate = forget + size_;
      float* cell = cells + row * size_;
      float* result = next + row * size_;
      // In the order of the peepholes, all of which see the cell state before this step.
      for (const float* peephole = peepholes; float* gate : {in, out, forget}) {
        if (peephole != nullptr) {
          each(size_, [=](auto i) { gate[i] += peephole[i] * cell[i]; });
          peephole += size_;
        }
        activate(0, gate, size_);
      }
      activate(1, candidate, size_);
      each(size_,
           [=](auto i) { result[i] = cell[i] = forget[i] * cell[i] + in[i] * candidate[i]; });
      activate(2, result, size_);
      each(size_, [=](auto i) { result[i] *= out[i]; });
    }
  }

  void gru_step(const float* projected, const float* hidden, float* next) {
    const bool reset_after = spec_->parameters[2] != 0;
    recur(hidden, 0, reset_after ? 3 : 2);
    for (std::int64_t row = 0; row < count_; ++row) {
      float* gates = gates_.data() + row * width_;
      add(gates, projected + row * width_, 2 * size_);
      activate(0, gates, 2 * size_);
      const float* reset = gates + (second_layout() ? 0 : size_);
      const float* whole = reset_after ? gates + 2 * size_ : hidden + row * size_;
      float* damped = reset_after ? gates + 2 * size_ : scratch_.data() + row * size_;
      each(size_, [=](auto i) { damped[i] = reset[i] * whole[i]; });
    }
    if (!reset_after) recur(scratch_.data(), 2, 1);
    for (std::int64_t row = 0; row < count_; ++row) {
      float* candidate = gates_.data() + row * width_ + 2 * size_;
      const float* update = candidate - (second_layout() ? 1 : 2) * size_;
      add(candidate, projected + row * width_ + 2 * size_, size_);
      activate(1, candidate, size_);
      each(size_, [=, previous = hidden + row * size_, result = next + row * size_](auto i) {
        result[i] = update[i] * previous[i] + (1 - update[i]) * candidate[i];
      });
    }
  }

  const Spec* spec_;
  Buffers buffers_;
  std::int64_t first_;
  std::int64_t count_;
  std::int64_t size_;
  std::int64_t width_;
  std::vector<float> gates_;
  std::vector<float> scratch_;
};

}  // namespace

Kernel recurrence(const Spec& spec) {
  return [spec](Buffers buffers) {
    const std::int64_t work_each = spec.output.shape[0] * spec.inputs[1].elements() / 4;
    in_parallel(spec.output.shape[1], std::min(work_each, kWorkForThreads),
                [&](std::int64_t begin, std::int64_t end) {
                  Rows(spec, buffers, begin, end - begin).run();
                });
  };
}

}  // namespace webnn::kernels
