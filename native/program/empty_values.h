#pragma once

#include "program/program.h"

// No kernel or engine sees a value without elements. These take a program of fixed sizes.
namespace webnn {

bool has_empty_values(const Program& program);
// Its empty inputs and outputs are left out, and the others keep their order.
Program without_empty_values(Program program);

}  // namespace webnn
