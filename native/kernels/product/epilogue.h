#pragma once

#include "kernels/product/multiply.h"

namespace webnn::kernels::product {

// What a step does with its sums, by the inputs that ProductInput names.
class Epilogue {
 public:
  Epilogue(const std::optional<Unary>& activation, const Operands& operands);

  // For the output's first element.
  Destination destination(Buffers buffers) const;

 private:
  Destination unbound_;
  DataType level_type_;
};

}  // namespace webnn::kernels::product
