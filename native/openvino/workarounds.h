#pragma once

#include <openvino/core/model.hpp>

#include "program/program.h"

// Every way in which OpenVINO is kept from what it gets wrong. tests/conformance/test_traps.py
// shows the need for each.
//
// The first is that it sees nothing but products, pools and their epilogues. Its rewrites of
// concats, splits, elementwise operators and constant subgraphs give wrong results; it narrows
// 64-bit integers, sends others through floats, and saturates or rounds the sums of bytes.
namespace webnn::openvino {

// Whether OpenVINO's operators run the step rightly. Our kernels run the others.
bool is_safe(const Program& program, const Step& step);

// OpenVINO moves the stride of a 1 x 1 convolution back through whatever stands before it, with a
// MaxPool that loses NaN, or fails to compile. So a step of ours takes the pixels first.
void take_strides_from_pointwise_convolutions(Program& program);

// Its activations and its MaxPool drop NaN, which infinities make too; and in its matmul by blocks
// an infinity times a weight of 0 is not NaN. So these slots, which reach one of those, are
// watched, and a run in which one is not ordinary is done again by our kernels.
std::vector<bool> slots_to_watch(const Program& program, const std::vector<bool>& is_translated);
// Whether all are finite, and far from making a product overflow.
bool are_ordinary(std::span<const float> values);

// Masks and positions do not survive bfloat16: the lowest float becomes infinite, and 257 becomes
// 256. So what no matmul or convolution has yet touched stays in float32.
void keep_preparation_exact(const ov::Model& model);

}  // namespace webnn::openvino
