#pragma once

#include <string>

namespace webnn {

// MLOpSupportLimits as JSON, from the table that validation reads.
std::string support_limits_json();

}  // namespace webnn
