#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "graph/descriptor.h"

namespace webnn {

class Symbols;

struct Port {
  std::string name;
  Descriptor descriptor;
  // Where the port stands in Graph::inputs or Graph::outputs.
  std::size_t position = 0;
};

// A graph's named inputs or outputs, in the order in which the user declared them.
class Ports {
 public:
  // `role` is "input" or "output".
  explicit Ports(std::string_view role, std::shared_ptr<const Symbols> symbols = nullptr)
      : role_(role), symbols_(std::move(symbols)) {}

  // For the names in the ports' shapes. Null if the graph has no named dimension.
  const Symbols* symbols() const { return symbols_.get(); }

  void add(Port port);
  const std::vector<Port>& list() const { return ports_; }
  std::size_t size() const { return ports_.size(); }

  // The names of inputs that were declared but that no output needs. They are not in list().
  using Names = std::set<std::string, std::less<>>;
  const Names& unneeded() const { return unneeded_; }
  // Call after add(): a name that is in list() is left as it is.
  void add_unneeded(const std::string& name);

  // Throws a TypeError for a name that is not in list(). `guess` is its likely index in list().
  const Port& find(std::string_view name, std::size_t guess) const;
  // `input "x"`, for messages.
  std::string subject(const Port& port) const;
  [[noreturn]] void reject_missing(const Port& port) const;
  [[noreturn]] void reject(const Port& port, std::string_view found) const;

 private:
  std::string_view role_;
  std::shared_ptr<const Symbols> symbols_;
  std::vector<Port> ports_;
  std::unordered_map<std::string, std::size_t> index_by_name_;
  Names unneeded_;
};

// Each throws the TypeError for data that does not fit `expected`.
[[noreturn]] void reject_type(std::string_view subject, const Descriptor& expected,
                              std::string_view found_type);
[[noreturn]] void reject_shape(std::string_view subject, const Descriptor& expected,
                               const Shape& found);
[[noreturn]] void reject_count(std::string_view subject, const Descriptor& expected,
                               std::size_t elements);
[[noreturn]] void reject_bytes(std::string_view subject, const Descriptor& expected,
                               std::size_t bytes);

}  // namespace webnn
