#include "runtime/support_limits.h"

#include <boost/json.hpp>

#include "graph/schema.h"

namespace webnn {
namespace {

namespace json = boost::json;

json::object to_json(const TensorLimits& limits) {
  json::array types;
  for (const DataType type : limits.types) types.emplace_back(name_of(type));
  return {{"dataTypes", types},
          {"rankRange", {{"min", limits.min_rank}, {"max", limits.max_rank}}}};
}

}  // namespace

std::string support_limits_json() {
  const json::object any = to_json(operator_of(Op::Identity).signature.parameters.front().limits);
  json::object all{{"preferredInputLayout", "nchw"},
                   {"maxTensorByteLength", kMaxTensorBytes},
                   {"input", any},
                   {"constant", any},
                   {"output", any}};
  for (const Operator& entry : operators()) {
    if (entry.signature.internal) continue;
    json::object& limits = all[entry.name].emplace_object();
    for (const auto* list : {&entry.signature.parameters, &entry.signature.outputs}) {
      for (const Parameter& parameter : *list) {
        if (!parameter.limits.types.empty()) limits[parameter.name] = to_json(parameter.limits);
      }
    }
  }
  return json::serialize(all);
}

}  // namespace webnn
