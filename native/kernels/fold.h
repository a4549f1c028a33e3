#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

// Ways to combine many values. `over` combines item(0) to item(count - 1) in vector order.
namespace webnn::kernels {

template <class Value>
struct Sum {
  static constexpr Value kStart = 0;
  static Value of(Value a, Value b) { return a + b; }
  template <class Item>
  static Value over(std::int64_t count, const Item& item) {
    // Floats are added in short runs, and those as doubles, so that no length loses digits.
    constexpr bool kIsFloat = std::is_same_v<Value, float>;
    constexpr std::int64_t kRun = kIsFloat ? 1024 : std::numeric_limits<std::int32_t>::max();
    std::conditional_t<kIsFloat, double, Value> total = kStart;
    for (std::int64_t first = 0; first < count; first += kRun) {
      const std::int64_t end = std::min(first + kRun, count);
      Value run = kStart;
#pragma omp simd reduction(+ : run)
      for (std::int64_t i = first; i < end; ++i) run += item(i);
      total += run;
    }
    return static_cast<Value>(total);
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
