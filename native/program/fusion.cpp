#include "program/fusion.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace webnn {
namespace {

using namespace kernels;
using Reals = std::vector<double>;

std::optional<Unary>* activation_of(Step& step) {
  if (auto* matmul = std::get_if<Matmul>(&step.kernel)) return &matmul->activation;
  if (auto* convolution = std::get_if<Convolution>(&step.kernel)) return &convolution->activation;
  return nullptr;
}

template <class Kind>
bool is(const Step* step) {
  return step != nullptr && std::holds_alternative<Kind>(step->kernel);
}

bool is_binary(const Step* step, Op op) {
  return is<Binary>(step) && std::get<Binary>(step->kernel).op == op;
}

// Of a quantizing or dequantizing step.
bool has_one_byte_scale(const Step& step) {
  return step.inputs[1].is_single() && bits_of(step.inputs[2].type) == 8;
}

// A product's epilogue, as it takes in one more step.
class Epilogue {
 public:
  Epilogue(Program& program, Step& product)
      : program_(&program),
        product_(&product),
        activation_(activation_of(product)),
        columns_(product.output.shape.back()) {}

  // Whether it only yields its sums.
  bool is_empty() const {
    return !*activation_ && !has(kScale) && !has(kShift) && !has(kResidual) && !has(kLevelSize);
  }

  void drop_scale_of_one() {
    const auto scales = has(kScale) ? by_column(input(kScale), 1) : std::nullopt;
    if (scales && std::ranges::count(*scales, 1.0) == columns_) input(kScale) = Value::none();
  }

  // `step` reads the product's result as its input at `position`.
  bool take_in(const Step& step, std::size_t position) {
    if (has(kLevelSize) || !program_->are_as_large(step.output, product_->output)) return false;
    if (is<Quantize>(&step)) return position == 0 && take_in_quantizing(step);
    if (*activation_ || step.output.type != DataType::Float32) return false;
    if (const auto* unary = std::get_if<Unary>(&step.kernel)) return (*activation_ = *unary, true);
    if (has(kResidual)) return false;
    if (const auto* norm = std::get_if<BatchNorm>(&step.kernel))
      return position == 0 && take_in_norm(*norm, step);
    const auto* binary = std::get_if<Binary>(&step.kernel);
    return binary != nullptr && take_in_arithmetic(binary->op, step, position);
  }

 private:
  Value& input(ProductInput which) { return product_->inputs[which]; }
  bool has(ProductInput which) const { return product_->inputs[which].exists(); }
  bool set(ProductInput which, const Value& value) { return (input(which) = value, true); }

  // A constant's value for each column; `otherwise` if it is not given.
  std::optional<Reals> by_column(const Value& value, double otherwise) const {
    if (columns_ < 1) return std::nullopt;
    Reals values(columns_, otherwise);
    if (!value.exists()) return values;
    const SharedConstant data = program_->constant(value);
    if (!data) return std::nullopt;
    const SharedBuffer bytes = data->bytes();
    const std::span floats = bytes->as<const float>();
    for (std::int64_t i = 0; i < columns_; ++i) values[i] = floats[floats.size() > 1 ? i : 0];
    return values;
  }

  // Follows the scale and the shift with (x - centre) * factor + term, unless they vary, or the
  // composed ones would leave the range in which that makes no difference.
  bool compose(const std::optional<Reals>& centres, const std::optional<Reals>& factors,
               const std::optional<Reals>& terms) {
    const auto scales = by_column(input(kScale), 1);
    const auto shifts = by_column(input(kShift), -0.0);
    if (!scales || !shifts || !centres || !factors || !terms) return false;
    std::array<std::vector<float>, 2> composed;
    for (std::int64_t i = 0; i < columns_; ++i) {
      const double scale = (*scales)[i] * (*factors)[i];
      const double shift = ((*shifts)[i] - (*centres)[i]) * (*factors)[i] + (*terms)[i];
      const bool is_tame = std::abs(scale) < 0x1p100 && std::abs(shift) < 0x1p100 &&
                           (scale == 0 || std::abs(scale) > 0x1p-100);
      if (!is_tame) return false;
      composed[0].push_back(static_cast<float>(scale));
      composed[1].push_back(static_cast<float>(shift));
    }
    for (const ProductInput which : {kScale, kShift}) {
      const std::span values(composed.at(which - kScale));
      set(which, program_->add_slot({DataType::Float32, {columns_}},
                                    copy_constant(std::as_bytes(values))));
    }
    drop_scale_of_one();
    return true;
  }

  bool take_in_quantizing(const Step& step) {
    return has_one_byte_scale(step) && (!*activation_ || (*activation_)->op == Op::Clamp) &&
           set(kLevelSize, step.inputs[1]) && set(kLevelZeroPoint, step.inputs[2]);
  }

  bool take_in_norm(const BatchNorm& norm, const Step& step) {
    const Shape& shape = step.output.shape;
    if (shape[norm.axis] != columns_ ||
        !Descriptor{{}, {shape.begin() + norm.axis + 1, shape.end()}}.is_single())
      return false;
    auto factors = by_column(step.inputs[1], 1);
    const auto variances = by_column(step.inputs[4], 1);
    if (!factors || !variances) return false;
    for (std::int64_t i = 0; i < columns_; ++i)
      (*factors)[i] /= std::sqrt((*variances)[i] + norm.epsilon);
    return compose(by_column(step.inputs[3], 0), factors, by_column(step.inputs[2], 0));
  }

  bool take_in_arithmetic(Op op, const Step& step, std::size_t position) {
    const Value& other = step.inputs[1 - position];
    const bool is_by_column =
        other.is_single() ||
        (other.shape.back() == columns_ && program_->are_as_large(other, {{}, {columns_}}));
    if (op == Op::Add && is_by_column && !has(kShift)) return set(kShift, other);
    if (op == Op::Add && program_->are_as_large(other, step.output)) return set(kResidual, other);
    if (!is_by_column) return false;
    if (op == Op::Mul && !has(kScale) && !has(kShift)) return set(kScale, other);
    // An open number of columns has no constants to compose.
    if (columns_ < 1) return false;
    const Reals zeros(columns_, 0);
    const Reals ones(columns_, 1);
    std::optional<Reals> values = by_column(other, 0);
    if (op == Op::Add) return compose(zeros, ones, values);
    if (op == Op::Mul) return compose(zeros, values, zeros);
    if (position != 0 || !values) return false;
    if (op == Op::Sub) return compose(values, ones, zeros);
    for (double& value : *values) value = 1 / value;
    return op == Op::Div && compose(zeros, values, zeros);
  }

  Program* program_;
  Step* product_;
  std::optional<Unary>* activation_;
  std::int64_t columns_;
};

class Fuser {
 public:
  explicit Fuser(Program& program)
      : program_(&program), use_counts_(program.use_counts()), makers_(program.slot_count()) {}

  void run() {
    for (Step& step : program_->steps) {
      if (activation_of(step) != nullptr) Epilogue(*program_, step).drop_scale_of_one();
      if (!join_product(step) && !skip_whole_numbers(step)) add_quantized(step);
      makers_[step.output.slot] = &step;
    }
    std::erase_if(program_->steps, [](const Step& step) { return step.inputs.empty(); });
  }

 private:
  Step* maker_of(const Value& value) const {
    return value.slot < makers_.size() ? makers_[value.slot] : nullptr;
  }
  // If nothing else reads the value.
  Step* sole_maker_of(const Value& value) const {
    Step* maker = maker_of(value);
    return maker != nullptr && use_counts_[value.slot] == 1 ? maker : nullptr;
  }

  // The product takes the step's place, where all that the step reads is ready.
  static void replace(Step& step, Step& product) {
    product.output.slot = step.output.slot;
    product.output.type = step.output.type;
    step = std::exchange(product, {});
  }

  bool join_product(Step& step) {
    // Of two products, the later is the one whose input is still in the cache.
    const bool second_is_later =
        step.inputs.size() > 1 && std::less{}(maker_of(step.inputs[0]), maker_of(step.inputs[1]));
    for (std::size_t i = 0; i < std::min<std::size_t>(step.inputs.size(), 2); ++i) {
      const std::size_t position = second_is_later ? 1 - i : i;
      Step* product = sole_maker_of(step.inputs[position]);
      if (product == nullptr || activation_of(*product) == nullptr ||
          !Epilogue(*program_, *product).take_in(step, position))
        continue;
      replace(step, *product);
      return true;
    }
    return false;
  }

  // ONNX's integer products pass their sums through int32, which changes no whole number.
  bool skip_whole_numbers(Step& step) {
    if (!is<Cast>(&step) || step.output.type != DataType::Float32) return false;
    Step* there = sole_maker_of(step.inputs[0]);
    if (!is<Cast>(there) || there->output.type != DataType::Int32) return false;
    Step* product = sole_maker_of(there->inputs[0]);
    if (product == nullptr || activation_of(*product) == nullptr ||
        is_float(product->inputs[kData].type) || !Epilogue(*program_, *product).is_empty())
      return false;
    there->inputs.clear();
    replace(step, *product);
    return true;
  }

  void add_quantized(Step& step) const {
    if (!is<Quantize>(&step) || !has_one_byte_scale(step)) return;
    const Step* sum = sole_maker_of(step.inputs[0]);
    if (!is_binary(sum, Op::Add)) return;
    const Step* a = maker_of(sum->inputs[0]);
    const Step* b = maker_of(sum->inputs[1]);
    for (const Step* term : {a, b}) {
      if (!is<Dequantize>(term) || !has_one_byte_scale(*term) ||
          term->inputs[0].type != step.output.type ||
          !program_->are_as_large(term->output, step.output))
        return;
    }
    step.kernel = QuantizedAdd{};
    step.inputs = {a->inputs[0], b->inputs[0], a->inputs[1],   a->inputs[2],
                   b->inputs[1], b->inputs[2], step.inputs[1], step.inputs[2]};
  }

  Program* program_;
  std::vector<std::uint32_t> use_counts_;
  std::vector<Step*> makers_;
};

}  // namespace

void fuse_steps(Program& program) { Fuser(program).run(); }

}  // namespace webnn
