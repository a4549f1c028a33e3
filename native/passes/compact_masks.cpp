// A causal or sliding mask differs from query to query only in where a few comparisons with the
// keys' positions turn over. So attention gets those edges, and a row for each way in which the
// comparisons can come out. That is linear in the length, where the mask was quadratic.
#include <algorithm>

#include "passes/counting.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

constexpr std::size_t kMostEdges = 4;
constexpr int kMostNodes = 64;
// Sums of so many such numbers cannot wrap, and no key's position is beyond them.
constexpr std::int64_t kFar = std::int64_t{1} << 56;

bool is_one_of(Op op, std::initializer_list<Op> ops) { return std::ranges::count(ops, op) > 0; }

// Its size along an axis that is counted from the end, as broadcasting does.
std::int64_t size_from_end(const Descriptor& x, std::int64_t count) {
  return x.rank() < count ? 1 : x.shape.end()[-count];
}

// Integers that are first + slope * j at key j.
struct Line {
  Operand first;
  int slope;
};

class Compactor {
 public:
  // Brings an operand from the shape in which it was found to the mask's.
  using Lift = std::function<Operand(Operand)>;

  // The table has so many `rows`.
  Compactor(Rewriter& graph, std::int64_t keys, std::int64_t rows)
      : graph_(&graph), keys_(keys), rows_(rows) {}

  // `value` with the table's rows in place of the queries', or with one row for all.
  Operand table_of(Operand value, const Lift& lift) {
    Rewriter& graph = *graph_;
    const Op op = graph.op(value);
    if (size_from_end(graph[value], 2) == 1) return lift(value);
    if (++nodes_ > kMostNodes || has_failed_) return fail(value);
    if (is_one_of(op, {Op::Lesser, Op::LesserOrEqual, Op::Greater, Op::GreaterOrEqual})) {
      if (const auto flags = by_position(value, lift)) return *flags;
    }
    if (op == Op::Triangular) return of_triangle(value, lift);
    if (op == Op::Reshape) return of_reshape(value, lift);
    if (op == Op::Expand) return table_of(source_of(value), lift);
    if (!is_one_of(op, {Op::Add,           Op::Sub,        Op::Mul,           Op::Div,
                        Op::Max,           Op::Min,        Op::Neg,           Op::Cast,
                        Op::Clamp,         Op::Linear,     Op::Where,         Op::LogicalAnd,
                        Op::LogicalOr,     Op::LogicalXor, Op::LogicalNot,    Op::Equal,
                        Op::NotEqual,      Op::Lesser,     Op::LesserOrEqual, Op::Greater,
                        Op::GreaterOrEqual}))
      return fail(value);
    const Node node = graph.graph().producer(value);
    std::vector<Operand> sources;
    for_each_source(node, [&](Operand source) { sources.push_back(table_of(source, lift)); });
    if (has_failed_) return value;
    return graph.repeat(value, [next = sources.begin()](Operand) mutable { return *next++; });
  }

  bool has_failed() const { return has_failed_ || edges_.size() > kMostEdges; }
  // Each has one column, and a row for each query or for all.
  const std::vector<Operand>& edges() const { return edges_; }

 private:
  Operand fail(Operand value) { return (has_failed_ = true, value); }
  Operand source_of(Operand value) const { return first_source(graph_->graph().producer(value)); }
  Operand integer(std::int64_t number) { return graph_->scalar(number, DataType::Int64); }

  // For the keys before `edge`, or for the others.
  Operand flags_by_row(Operand edge, bool holds_before, const Lift& lift) {
    const std::size_t bit = std::min(edges_.size(), kMostEdges);
    edges_.push_back(lift(edge));
    std::vector<std::uint8_t> flags(rows_);
    for (std::size_t row = 0; row < flags.size(); ++row)
      flags[row] = ((row >> bit & 1) != 0) == holds_before ? 1 : 0;
    return graph_->constant({DataType::Uint8, {rows_, 1}},
                            copy_constant(std::as_bytes(std::span(flags))));
  }

  // `first` is int64.
  std::optional<Line> line_of(Operand value) {
    Rewriter& graph = *graph_;
    const Descriptor own = graph[value];
    const bool is_signed = own.type == DataType::Int32 || own.type == DataType::Int64;
    if ((!is_signed && own.type != DataType::Uint32) || ++nodes_ > kMostNodes) return std::nullopt;
    if (size_from_end(own, 1) == 1) {
      return Line{
          graph.add(Op::Clamp, {graph.cast(value, DataType::Int64), Number{-kFar}, Number{kFar}}),
          0};
    }
    if (graph.op(value) == Op::Expand) return line_of(source_of(value));
    if (own.shape.back() != keys_) return std::nullopt;
    if (counts_along(graph, value, own.rank() - 1, own.shape)) return Line{integer(0), 1};
    if (lies_along(graph, value, own.rank() - 1, own.shape) && same_integers(graph, value) != value)
      return line_of(same_integers(graph, value));
    // In fewer bits, sums might wrap where the edges do not.
    return own.type == DataType::Int64 ? of_arithmetic(value) : std::nullopt;
  }

  std::optional<Line> of_arithmetic(Operand value) {
    Rewriter& graph = *graph_;
    const Op op = graph.op(value);
    if (const auto counted = graph.match<ops::Progression>(value, Op::Progression)) {
      const auto start = line_of(counted->start.operand);
      if (!start || !is_integer(graph, counted->delta.operand, 1)) return std::nullopt;
      return Line{start->first, 1};
    }
    if (op != Op::Add && op != Op::Sub) return std::nullopt;
    const auto [left, right] = graph.either_way(value, op).front();
    const auto a = line_of(left);
    const auto b = line_of(right);
    if (!a || !b) return std::nullopt;
    return Line{graph.add(op, {a->first, b->first}),
                a->slope + (op == Op::Add ? 1 : -1) * b->slope};
  }

  std::optional<Operand> by_position(Operand comparison, const Lift& lift) {
    Rewriter& graph = *graph_;
    const Op op = graph.op(comparison);
    const auto [left, right] = graph.either_way(comparison, op).front();
    auto a = line_of(left);
    auto b = line_of(right);
    if (!a || !b || std::abs(a->slope - b->slope) != 1) return std::nullopt;
    bool is_lesser = op == Op::Lesser || op == Op::LesserOrEqual;
    if (a->slope < b->slope) {
      std::swap(a, b);
      is_lesser = !is_lesser;
    }
    // Now it compares j with b - a.
    const bool is_strict = op == Op::Lesser || op == Op::Greater;
    const Operand edge = graph.add(Op::Add, {graph.add(Op::Sub, {b->first, a->first}),
                                             integer(is_strict == is_lesser ? 0 : 1)});
    return flags_by_row(edge, is_lesser, lift);
  }

  Operand of_triangle(Operand value, const Lift& lift) {
    Rewriter& graph = *graph_;
    const auto triangle = ops::Triangular::read({graph.graph(), graph.graph().producer(value)});
    const Operand kept = table_of(triangle.input.operand, lift);
    if (has_failed_ || triangle.input.shape.back() != keys_) return fail(value);
    const std::int64_t queries = triangle.input.shape.end()[-2];
    const Operand edge =
        graph.add(Op::Progression,
                  {integer(triangle.diagonal + (triangle.upper ? 0 : 1)), integer(1), queries});
    return graph.add(Op::Where,
                     {flags_by_row(graph.reshape(edge, {queries, 1}), !triangle.upper, lift), kept,
                      graph.scalar(0.0, triangle.input.type)});
  }

  // One that changes only the batch is done to all that lies behind it.
  Operand of_reshape(Operand value, const Lift& lift) {
    Rewriter& graph = *graph_;
    const Shape before = graph[source_of(value)].shape;
    const Shape after = graph[value].shape;
    if (before.size() < 2 || !std::equal(before.end() - 2, before.end(), after.end() - 2))
      return fail(value);
    return table_of(source_of(value), [&](Operand x) {
      const auto with_own_matrix = [own = graph[x]](Shape shape) {
        shape.end()[-2] = size_from_end(own, 2);
        shape.back() = size_from_end(own, 1);
        return shape;
      };
      if (graph[x].rank() <= 2) return x;
      return lift(graph.reshape(graph.expand(x, with_own_matrix(before)), with_own_matrix(after)));
    });
  }

  Rewriter* graph_;
  std::int64_t keys_;
  std::int64_t rows_;
  std::vector<Operand> edges_;
  int nodes_ = 0;
  bool has_failed_ = false;
};

}  // namespace

std::optional<Operand> compact_masks(Rewriter& graph, Operand value) {
  constexpr std::int64_t kLeastQueries = 32;
  const auto attention = graph.match<ops::Attention>(value, Op::Attention);
  if (!attention || !attention->mask) return std::nullopt;
  const Argument& mask = *attention->mask;
  const std::int64_t queries = size_from_end(mask, 2);
  const std::int64_t keys = size_from_end(mask, 1);
  if (keys == 1 || (!is_symbol(queries) && queries < kLeastQueries)) return std::nullopt;
  // The first walk counts the edges. What it adds is pruned.
  Compactor trial(graph, keys, 1);
  trial.table_of(mask.operand, std::identity{});
  if (trial.has_failed()) return std::nullopt;
  const std::int64_t rows = std::int64_t{1} << trial.edges().size();
  Compactor compactor(graph, keys, rows);
  const Operand table = compactor.table_of(mask.operand, std::identity{});
  if (rows == 1) return graph.repeat(value, {{"mask", table}});

  Shape shape = mask.shape;
  shape.back() = 1;
  std::vector<Operand> columns;
  for (const Operand edge : compactor.edges()) columns.push_back(graph.expand(edge, shape));
  const Operand edges =
      columns.size() > 1 ? graph.add(Op::Concat, {columns, mask.rank() - 1}) : columns.front();
  shape = graph[table].shape;
  shape.back() = keys;
  return graph.repeat(value, {{"mask", graph.expand(table, shape)}, {"edges", edges}});
}

}  // namespace webnn::rules
