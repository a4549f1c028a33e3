#include "openvino/kernel_op.h"

#include <boost/container/small_vector.hpp>

namespace webnn {

struct KernelOp::Prepared {
  Descriptor output;
  kernels::Kernel kernel;
  // The inputs that hold the address of their data.
  std::vector<std::size_t> indirect;
};

ov::element::Type carrier_type(const Descriptor& descriptor) {
  return descriptor.type == DataType::Float32 ? ov::element::f32 : ov::element::u8;
}

ov::Shape carrier_shape(const Descriptor& descriptor) {
  if (descriptor.type != DataType::Float32) return {descriptor.bytes()};
  // A kernel may work in more dimensions than OpenVINO can copy.
  if (std::cmp_greater(descriptor.rank(), kMaxRank))
    return {static_cast<std::size_t>(descriptor.elements())};
  return {descriptor.shape.begin(), descriptor.shape.end()};
}

KernelOp::KernelOp(const ov::OutputVector& inputs, const kernels::Spec& spec)
    : Op(inputs), encoded_spec_(kernels::encode(spec)) {
  constructor_validate_and_infer_types();
}

void KernelOp::validate_and_infer_types() {
  if (!prepared_) {
    const kernels::Spec spec = kernels::decode(encoded_spec_);
    std::vector<std::size_t> indirect;
    for (std::size_t i = 0; i < spec.inputs.size(); ++i) {
      if (ov::shape_size(get_input_shape(i)) * get_input_element_type(i).size() <
          spec.inputs[i].bytes())
        indirect.push_back(i);
    }
    prepared_ = std::make_shared<Prepared>(Prepared{spec.output, kernels::make(spec), indirect});
  }
  set_output_type(0, carrier_type(prepared_->output), carrier_shape(prepared_->output));
}

std::shared_ptr<ov::Node> KernelOp::clone_with_new_inputs(const ov::OutputVector& inputs) const {
  auto clone = std::make_shared<KernelOp>();
  clone->encoded_spec_ = encoded_spec_;
  clone->prepared_ = prepared_;
  clone->set_arguments(inputs);
  clone->validate_and_infer_types();
  return clone;
}

bool KernelOp::visit_attributes(ov::AttributeVisitor& visitor) {
  visitor.on_attribute("spec", encoded_spec_);
  return true;
}

bool KernelOp::evaluate(ov::TensorVector& outputs, const ov::TensorVector& inputs) const {
  boost::container::small_vector<const void*, 8> data;
  for (const ov::Tensor& input : inputs) data.push_back(input.data());
  for (const std::size_t i : prepared_->indirect)
    data[i] = *static_cast<const void* const*>(data[i]);
  prepared_->kernel({data.data(), outputs[0].data()});
  return true;
}

}  // namespace webnn
