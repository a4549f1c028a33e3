#pragma once

#include "runtime/state_contents.h"

namespace webnn {

// Outputs of a graph that are kept, to be inputs of its next call. Whatever is done to one state
// takes effect in the order of the calls, so all but compute() and destroy() wait for earlier ones.
class State : public Resource {
 public:
  // Stands for a call that was queued.
  struct Pending {
    Ticket ticket;
    std::weak_ptr<StateContents> contents;
    std::shared_ptr<StateContents::Attempt> attempt;

    // Whether the state is as if the call had not been made: not once a later one has begun.
    bool cancel() const;
  };

  State(std::shared_ptr<Context> context, std::shared_ptr<const Pairing> pairing,
        std::shared_ptr<StateContents> contents);

  const std::shared_ptr<const Pairing>& pairing() const { return pairing_; }
  // What it holds just now.
  std::size_t bytes() const;

  // These throw an InvalidStateError once the state is destroyed.
  void compute_sync(StateCall& call);
  Pending compute(const std::shared_ptr<StateCall>& call, Done done);
  std::shared_ptr<State> copy() const;
  void truncate(const Given& length);
  void reset();

 private:
  std::shared_ptr<StateContents> contents() const;

  std::shared_ptr<const Pairing> pairing_;
};

}  // namespace webnn
