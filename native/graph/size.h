#pragma once

#include <iosfwd>

#include "base/error.h"
#include "graph/descriptor.h"
#include "graph/polynomial.h"

namespace webnn {

class Symbols;

// An integer that may depend on named dimensions. Shape inference is written in these, and so
// serves numbers and names alike. Nothing wraps: what overflows is a TypeError, now or in a call.
class Size {
 public:
  Size(std::int64_t number = 0) : polynomial_{{}, number} {}
  Size(Polynomial polynomial, Symbols* symbols)
      : polynomial_(std::move(polynomial)), symbols_(symbols) {}

  // From and to an element of a Shape, which cannot be a negative number.
  static Size of(std::int64_t dimension, Symbols* symbols) {
    return is_symbol(dimension) ? of_symbol(dimension, symbols) : Size(dimension);
  }
  std::int64_t dimension() const { return is_number() && number() >= 0 ? number() : to_symbol(); }

  bool is_number() const { return polynomial_.is_number(); }
  std::int64_t number() const { return polynomial_.constant; }
  // Whether the two are equal whatever the sizes.
  bool is(const Size& other) const {
    return number() == other.number() && polynomial_.terms == other.polynomial_.terms;
  }

  const Polynomial& polynomial() const { return polynomial_; }
  // May be null for a number.
  Symbols* symbols() const { return symbols_; }

 private:
  static Size of_symbol(std::int64_t dimension, Symbols* symbols);
  std::int64_t to_symbol() const;

  Polynomial polynomial_;
  Symbols* symbols_ = nullptr;
};

// Something about sizes that is true, false, or left for each call to show.
class Claim {
 public:
  explicit Claim(bool holds) : flag_(holds ? 1 : 0) {}
  // `flag` is 0 or 1.
  explicit Claim(const Size& flag);

  bool is_certain() const { return flag_.is_number() && flag_.number() == 1; }
  bool is_possible() const { return !flag_.is_number() || flag_.number() == 1; }
  const Size& flag() const { return flag_; }

 private:
  Size flag_;
};

Size operator+(const Size& a, const Size& b);
Size operator-(const Size& a, const Size& b);
Size operator*(const Size& a, const Size& b);
// A divisor of 0 gives 0, unless it cancels: batch * seq / batch is seq for any batch.
Size floor_quotient(const Size& a, const Size& b);
Size truncated_quotient(const Size& a, const Size& b);
Size least(const Size& a, const Size& b);
Size greatest(const Size& a, const Size& b);
Size choice(const Claim& claim, const Size& if_true, const Size& if_false);
// Whichever is not 1, of two dimensions that broadcast together.
Size broadcast_size(const Size& a, const Size& b);

Claim operator==(const Size& a, const Size& b);
Claim operator<=(const Size& a, const Size& b);
Claim operator!(const Claim& claim);
Claim operator&&(const Claim& a, const Claim& b);
Claim operator||(const Claim& a, const Claim& b);
inline Claim operator>=(const Size& a, const Size& b) { return b <= a; }
Claim operator<(const Size& a, const Size& b);
Claim divides(const Size& divisor, const Size& whole);
Claim broadcast_together(const Size& a, const Size& b);

// Whether the claim can hold. If only a call can tell, it is noted in its symbols' table.
bool demand(const Claim& claim);

// Throws a TypeError made of `parts` if the claim holds for no sizes.
template <class... Parts>
void require(const Claim& claim, const Parts&... parts) {
  if (!claim.is_certain() && !demand(claim)) fail(ErrorKind::Type, parts...);
}

struct Sizes : std::vector<Size> {
  using vector::vector;

  static Sizes of(const Shape& shape, Symbols* symbols);
  Shape shape() const;
};

Size product(const Sizes& sizes);
Sizes permuted(const Sizes& sizes, const Integers& permutation);
Claim operator==(const Sizes& a, const Sizes& b);
Claim has_no_elements(const Sizes& sizes);
// Nothing if no sizes let them broadcast together. Otherwise it is demanded that they do.
std::optional<Sizes> broadcast(const Sizes& a, const Sizes& b);
Claim broadcasts_to(const Sizes& from, const Sizes& to);

std::ostream& operator<<(std::ostream& stream, const Size& size);
std::ostream& operator<<(std::ostream& stream, const Sizes& sizes);

// Whether they have as many elements whatever the sizes.
bool have_equal_elements(const Descriptor& a, const Descriptor& b, Symbols* symbols);
// As messages show it, with the dimensions' names.
std::string text_of(const Descriptor& descriptor, const Symbols* symbols);

}  // namespace webnn
