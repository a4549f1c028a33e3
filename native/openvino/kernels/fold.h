#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

// Ways to combine many values. `over` combines item(0) to item(count - 1) in vector order.
namespace webnn::kernels {

template <class Value>
struct Sum {
  static constexpr Value kStart = 0;
  static Value of(Value a, Value b) { return a + b; }
  template <class Item>
  static Value over(std::int64_t count, const Item& item) {
    Value total = kStart;
#pragma omp simd reduction(+ : total)
    for (std::int64_t i = 0; i < count; ++i) total += item(i);
    return total;
  }
};

template <class Value>
struct Product {
  static constexpr Value kStart = 1;
  static Value of(Value a, Value b) { return a * b; }
  template <class Item>
  static Value over(std::int64_t count, const Item& item) {
    Value total = kStart;
#pragma omp simd reduction(* : total)
    for (std::int64_t i = 0; i < count; ++i) total *= item(i);
    return total;
  }
};

// For integers, and so for the order keys of floats.
template <class Value, bool kGreatest>
struct Extreme {
  using Limits = std::numeric_limits<Value>;
  static constexpr Value kStart = kGreatest ? Limits::min() : Limits::max();
  static Value of(Value a, Value b) { return kGreatest ? std::max(a, b) : std::min(a, b); }
  template <class Item>
  static Value over(std::int64_t count, const Item& item) {
    Value best = kStart;
    for (std::int64_t i = 0; i < count; ++i) best = of(best, item(i));
    return best;
  }
};

}  // namespace webnn::kernels
