#pragma once

#include "program/options.h"
#include "program/program.h"

namespace webnn {

// Makes the steps that only the native engine has: matmuls of the same rows become one, and a table
// that a matmul packs is not kept a second time to be gathered from. Below the highest precision,
// products may round their factors.
void use_native_steps(Program& program, const CompileOptions& options);

}  // namespace webnn
