// One direction of a GRU or LSTM.
#include <algorithm>

#include "kernels/loops.h"
#include "kernels/math.h"
#include "kernels/product/right_side.h"

namespace webnn::kernels {
namespace {

// A GRU that resets first needs two gates before it can multiply by the third.
bool multiplies_once(const Recurrence& recurrence) {
  return recurrence.is_lstm || recurrence.resets_after;
}

// One matrix for all gates, or else one for each.
product::MatrixView gates_view(const Recurrence& recurrence, const Operands& operands) {
  const Descriptor& weights = operands.inputs[1];
  const std::int64_t size = weights.shape[1];
  const std::int64_t columns = multiplies_once(recurrence) ? weights.shape[0] : size;
  return {.type = weights.type,
          .matrices = {weights.shape[0] / columns, columns * size},
          .channels = {size, 1},
          .columns = {columns, size}};
}

struct Layer {
  Recurrence recurrence;
  product::RightSide weights;
  std::int64_t steps, batch, size, width;
};

// Some rows of the batch, through all steps. Rows do not depend on each other.
class Rows {
 public:
  static std::size_t room_bytes(const Layer& layer, std::int64_t count) {
    return product::scratch_bytes(count, layer.size) +
           padded_size(sizeof(float) * count * (layer.width + layer.size));
  }

  Rows(const Layer& layer, Buffers buffers, std::int64_t first, std::int64_t count, std::byte* room)
      : layer_(&layer),
        buffers_(buffers),
        first_(first),
        count_(count),
        size_(layer.size),
        width_(layer.width),
        scratch_(room),
        gates_(reinterpret_cast<float*>(room + product::scratch_bytes(count, size_))),
        damped_(gates_ + count * width_) {}

  void run() {
    const std::int64_t steps = layer_->steps;
    const std::int64_t batch = layer_->batch;
    const auto output = [&](std::int64_t step) {
      return buffers_.out<float>() + (step * batch + first_) * size_;
    };
    const bool is_lstm = layer_->recurrence.is_lstm;
    // The output's last row serves a GRU for nothing else.
    const float* hidden = initial(3, is_lstm ? damped_ : output(steps));
    if (const float* cells = initial(4, output(steps)); cells != output(steps))
      std::copy_n(cells, count_ * size_, output(steps));
    for (std::int64_t i = 0; i < steps; ++i) {
      const std::int64_t step = layer_->recurrence.is_backward ? steps - 1 - i : i;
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
  bool second_layout() const { return layer_->recurrence.has_second_layout; }

  // A state that is not given is zeros, for which `room` is used.
  const float* initial(std::size_t input, float* room) const {
    if (buffers_.inputs[input] != nullptr) return buffers_.in<float>(input) + first_ * size_;
    std::fill_n(room, count_ * size_, 0);
    return room;
  }

  template <class Visit>
  static void each(std::int64_t count, Visit visit) {
    vectorised([=] {
#pragma omp simd
      for (std::int64_t i = 0; i < count; ++i) visit(i);
    });
  }

  void activate(std::size_t which, float* x, std::int64_t count) const {
    switch (layer_->recurrence.activations[which]) {
      case RecurrentNetworkActivation::Relu:
        return each(count, [x](auto i) { x[i] = math::at_least(x[i], 0.0F); });
      case RecurrentNetworkActivation::Sigmoid:
        return each(count, [x](auto i) { x[i] = math::sigmoid(x[i]); });
      case RecurrentNetworkActivation::Tanh:
        return each(count, [x](auto i) { x[i] = math::tanh(x[i]); });
    }
  }

  // Sets the gates of one matrix to state @ weights + the recurrent bias.
  void recur(const float* state, std::int64_t matrix) {
    product::Destination gates = product::Destination::plain({gates_, width_});
    if (const auto* biases = buffers_.in<float>(2)) {
      gates.finish.shifts = biases;
      gates.finish.shift_step = 1;
    }
    const product::Weights weights = layer_->weights.matrix(buffers_, matrix);
    product::multiply(product::Rows::of({state, size_}, count_), weights, 0, weights.columns,
                      gates.from(0, matrix * size_), scratch_);
  }

  static void add(float* sum, const float* term, std::int64_t count) {
    each(count, [=](auto i) { sum[i] += term[i]; });
  }

  void lstm_step(const float* projected, const float* hidden, float* cells, float* next) {
    recur(hidden, 0);
    add(gates_, projected, count_ * width_);
    const auto* peepholes = buffers_.in<float>(5);
    for (std::int64_t row = 0; row < count_; ++row) {
      float* in = gates_ + row * width_;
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
    const bool reset_after = layer_->recurrence.resets_after;
    recur(hidden, 0);
    if (!reset_after) recur(hidden, 1);
    for (std::int64_t row = 0; row < count_; ++row) {
      float* gates = gates_ + row * width_;
      add(gates, projected + row * width_, 2 * size_);
      activate(0, gates, 2 * size_);
      const float* reset = gates + (second_layout() ? 0 : size_);
      const float* whole = reset_after ? gates + 2 * size_ : hidden + row * size_;
      float* damped = reset_after ? gates + 2 * size_ : damped_ + row * size_;
      each(size_, [=](auto i) { damped[i] = reset[i] * whole[i]; });
    }
    if (!reset_after) recur(damped_, 2);
    for (std::int64_t row = 0; row < count_; ++row) {
      float* candidate = gates_ + row * width_ + 2 * size_;
      const float* update = candidate - (second_layout() ? 1 : 2) * size_;
      add(candidate, projected + row * width_ + 2 * size_, size_);
      activate(1, candidate, size_);
      each(size_, [=, previous = hidden + row * size_, result = next + row * size_](auto i) {
        result[i] = update[i] * previous[i] + (1 - update[i]) * candidate[i];
      });
    }
  }

  const Layer* layer_;
  Buffers buffers_;
  std::int64_t first_;
  std::int64_t count_;
  std::int64_t size_;
  std::int64_t width_;
  std::byte* scratch_;
  float* gates_;
  // A GRU's hidden state times its reset gate.
  float* damped_;
};

}  // namespace

Packs pack_weights(const Recurrence& recurrence, const Operands& operands, Constants constants) {
  return product::RightSide::pack(operands, constants, {gates_view(recurrence, operands)});
}

Kernel prepare(const Recurrence& recurrence, const Operands& operands) {
  const Shape& y = operands.output.shape;
  const Layer layer{
      recurrence, {operands, {gates_view(recurrence, operands)}, operands.packs, (y[0] - 1) * y[1]},
      y[0] - 1,   y[1],
      y[2],       operands.inputs[0].shape[2]};
  // The blocks decide how sums are made, so they depend on the sizes alone.
  const bool is_long = layer.steps * layer.size >= 4 * kWorkForThreads / layer.width;
  const std::int64_t rows =
      std::clamp<std::int64_t>(is_long ? (layer.batch + 1) / 2 : layer.batch, 1, 24);
  const std::int64_t blocks = (layer.batch + rows - 1) / rows;
  const auto threads = static_cast<int>(std::min<std::int64_t>(operands.threads, blocks));
  const std::size_t thread_bytes = Rows::room_bytes(layer, rows);
  const auto run = [=](Buffers buffers) {
    layer.weights.arrange(buffers);
    const auto worker = [&](Tasks& tasks) {
      std::byte* room =
          buffers.workspace + layer.weights.room_bytes() + tasks.thread() * thread_bytes;
      for (std::int64_t block = 0; tasks.take(block);)
        Rows(layer, buffers, block * rows, std::min(rows, layer.batch - block * rows), room).run();
    };
    share_tasks(blocks, threads, worker);
  };
  return {run, layer.weights.room_bytes() + threads * thread_bytes, 0,
          operands.packs.empty() ? 0 : input_set(1)};
}

}  // namespace webnn::kernels
