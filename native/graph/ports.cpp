#include "graph/ports.h"

#include "base/error.h"
#include "graph/size.h"

namespace webnn {

void Ports::add(Port port) {
  index_by_name_.emplace(port.name, ports_.size());
  ports_.push_back(std::move(port));
}

void Ports::add_unneeded(const std::string& name) {
  if (!index_by_name_.contains(name)) unneeded_.insert(name);
}

const Port& Ports::find(std::string_view name, std::size_t guess) const {
  if (guess < ports_.size() && ports_[guess].name == name) return ports_[guess];
  const auto found = index_by_name_.find(std::string(name));
  if (found != index_by_name_.end()) return ports_[found->second];
  constexpr std::size_t kMostListed = 8;
  std::string known;
  for (std::size_t i = 0; i < std::min(ports_.size(), kMostListed); ++i) {
    known += (i > 0 ? ", " : "") + quote(ports_[i].name);
  }
  fail(ErrorKind::Type, "the graph has no ", role_, " ", quote(name),
       unneeded_.contains(name) ? ", since no output needs it" : "", "; it has ",
       known.empty() ? "none" : known, ports_.size() > kMostListed ? ", ..." : "");
}

std::string Ports::subject(const Port& port) const { return text(role_, " ", quote(port.name)); }

void Ports::reject_missing(const Port& port) const {
  fail(ErrorKind::Type, subject(port), " is missing; it must be ",
       text_of(port.descriptor, symbols()));
}

void Ports::reject(const Port& port, std::string_view found) const {
  fail(ErrorKind::Type, subject(port), " must be ", text_of(port.descriptor, symbols()), "; found ",
       found);
}

void reject_type(std::string_view subject, const Descriptor& expected,
                 std::string_view found_type) {
  fail(ErrorKind::Type, subject, " must be ", expected, "; found ", found_type);
}

void reject_shape(std::string_view subject, const Descriptor& expected, const Shape& found) {
  if (product(found) != expected.elements()) reject_count(subject, expected, product(found));
  reject_type(subject, expected, text("shape ", found));
}

void reject_count(std::string_view subject, const Descriptor& expected, std::size_t elements) {
  fail(ErrorKind::Type, subject, " must be ", expected, ", ", expected.elements(),
       " elements; found ", elements);
}

void reject_bytes(std::string_view subject, const Descriptor& expected, std::size_t bytes) {
  fail(ErrorKind::Type, subject, " must be ", expected, ", ", expected.bytes(), " bytes; found ",
       bytes);
}

}  // namespace webnn
