#pragma once

#include "graph/constant.h"

namespace webnn {

// An equal constant that the process holds already, or else this one. Two graphs that were read
// from one model then hold its weights once.
SharedConstant pooled(const SharedConstant& constant);

}  // namespace webnn
