#include "runtime/state_contents.h"

#include "runtime/context.h"

namespace webnn {

StateContents::StateContents(std::shared_ptr<const Pairing> pairing, const Executable& executable)
    : pairing_(std::move(pairing)) {
  const auto variant = executable.for_state(pairing_->positions());
  for (const Pairing::Pair& pair : pairing_->pairs()) {
    const auto in_place = variant ? variant->in_place_axes()[tensors_.size()] : std::nullopt;
    tensors_.emplace_back(pair.input->descriptor.type, in_place ? in_place : pair.growing_axis,
                          in_place.has_value());
  }
}

StateContents::StateContents(const StateContents& other, std::vector<KeptTensor> tensors)
    : pairing_(other.pairing_), tensors_(std::move(tensors)), is_fresh_(other.is_fresh_) {
  count_bytes();
}

bool StateContents::cancel(Attempt& attempt) {
  const std::scoped_lock lock(mutex_);
  return attempt.is_cancelled = !attempt.is_final;
}

bool StateContents::begin(const std::shared_ptr<Attempt>& attempt) {
  pairing_->graph().context()->require_alive();
  const std::scoped_lock lock(mutex_);
  if (attempt && attempt->is_cancelled) return false;
  if (const auto latest = std::exchange(latest_, nullptr)) {
    latest->is_final = !latest->is_cancelled;
    if (latest->is_cancelled) undo();
  }
  return true;
}

void StateContents::undo() {
  for (KeptTensor& tensor : tensors_) tensor.undo();
  is_fresh_ = was_fresh_;
}

void StateContents::count_bytes() {
  std::size_t total = 0;
  for (const KeptTensor& tensor : tensors_) total += tensor.held_bytes();
  bytes_ = total;
}

void StateContents::run(StateCall& call, const std::shared_ptr<Attempt>& attempt) {
  if (!begin(attempt)) return;
  const std::vector<Pairing::Pair>& pairs = pairing_->pairs();
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Port& input = *pairs[i].input;
    is_fresh_ ? call.sizes.give_shape(input, call.sizes.first_shape(input))
              : call.sizes.give_shape(input, tensors_[i].shape());
  }
  call.settle();
  const auto output_of = [&](std::size_t i) -> const Descriptor& {
    return call.sized_->outputs()[pairs[i].output->position];
  };
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::size_t input = pairs[i].input->position;
    if (is_fresh_) tensors_[i].fill_with_zeros(call.sized_->inputs()[input].shape);
    std::tie(call.inputs_[input], call.outputs_[pairs[i].output->position]) =
        tensors_[i].prepare(output_of(i));
    if (const auto* notes = tensors_[i].notes()) call.inputs_.push_back(notes);
  }
  count_bytes();
  const std::optional<Error> error = webnn::attempt([&] { call.run(); });
  for (std::size_t i = 0; i < pairs.size(); ++i) tensors_[i].advance(output_of(i).shape);
  was_fresh_ = std::exchange(is_fresh_, false);
  if (error) {
    undo();
    throw Error(*error);
  }
  latest_ = attempt;
}

std::shared_ptr<StateContents> StateContents::copy() {
  begin();
  std::vector<KeptTensor> copies;
  copies.reserve(tensors_.size());
  for (const KeptTensor& tensor : tensors_) copies.push_back(tensor.copy());
  return std::make_shared<StateContents>(*this, std::move(copies));
}

void StateContents::truncate(std::int64_t length) {
  begin();
  for (std::size_t i = 0; i < tensors_.size(); ++i) {
    const std::string& name = pairing_->pairs()[i].input->name;
    const auto axis = tensors_[i].axis();
    if (!axis) {
      fail(ErrorKind::Type, "input ", quote(name),
           " does not grow along one axis, so what it held earlier is lost; use copy() for that");
    }
    const std::int64_t held = is_fresh_ ? 0 : tensors_[i].shape()[*axis];
    if (length > held) {
      fail(ErrorKind::Type, "length must be at most ", held, ", which the state holds for input ",
           quote(name), "; found ", length);
    }
  }
  if (is_fresh_) return;
  for (KeptTensor& tensor : tensors_) tensor.truncate(length);
}

void StateContents::reset() {
  begin();
  for (KeptTensor& tensor : tensors_) tensor.clear();
  is_fresh_ = true;
  count_bytes();
}

}  // namespace webnn
