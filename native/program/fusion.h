#pragma once

#include "program/program.h"

namespace webnn {

// Moves what follows each product into its epilogue, and adds quantized tensors in one step. This
// may leave steps that nothing reads.
void fuse_steps(Program& program);

}  // namespace webnn
