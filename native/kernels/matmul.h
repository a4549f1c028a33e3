#pragma once

#include "kernels/product/right_side.h"

namespace webnn::kernels {

product::WeightsView weights_of(const Matmul& matmul, const Operands& operands);

}  // namespace webnn::kernels
