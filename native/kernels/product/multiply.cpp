#include "kernels/product/multiply.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/simd.h"
#include "kernels/fold.h"

namespace webnn::kernels::product {
namespace {

constexpr float kOne = 1;
// Adding it changes nothing, not even a zero's sign.
constexpr float kMinusZero = -0.0F;

// Beyond this depth, the sums of the runs are added as doubles.
constexpr std::int64_t kDepthInFloats = 128 * kDepthAtOnce;

struct Scratch {
  // Each of these is [rows][panel_width].
  float* sums;
  float* ragged_residual;
  std::byte* ragged_output;
  // [kDepthAtOnce][panel_width].
  float* panel;
  // [rows][panel_width], for more than kDepthInFloats.
  double* totals() const {
    return reinterpret_cast<double*>(panel + kDepthAtOnce * tiles().panel_width);
  }

  Scratch(std::byte* room, std::int64_t rows) {
    const std::int64_t size = round_up(rows * tiles().panel_width, 16);
    sums = reinterpret_cast<float*>(room);
    ragged_residual = sums + size;
    ragged_output = reinterpret_cast<std::byte*>(sums + 2 * size);
    panel = sums + 3 * size;
  }
};

Finish shifted(Finish finish, std::int64_t row, std::int64_t column) {
  const std::int64_t place = row * finish.pitch + column;
  finish.scales += column * finish.scale_step;
  finish.shifts += column * finish.shift_step;
  if (finish.residual != nullptr) finish.residual += place;
  finish.output += place * (finish.quantizes ? 1 : 4);
  return finish;
}

// Tiles read and write whole vectors, so a panel that ends within one works on copies.
template <class Compute>
void compute_ragged(const Finish& real, std::int64_t rows, std::int64_t columns,
                    const Scratch& scratch, const Compute& compute) {
  const std::int64_t width = tiles().panel_width;
  const std::int64_t size = real.quantizes ? 1 : 4;
  const auto padded = [&](const float* values, std::int64_t step, float* room) -> const float* {
    if (step == 0) return values;
    std::fill(std::copy_n(values, columns, room), room + width, 0);
    return room;
  };
  std::array<float, kWidestPanel> scales;
  std::array<float, kWidestPanel> shifts;
  Finish copy = real;
  copy.scales = padded(real.scales, real.scale_step, scales.data());
  copy.shifts = padded(real.shifts, real.shift_step, shifts.data());
  copy.output = scratch.ragged_output;
  copy.pitch = width;
  if (real.residual != nullptr) copy.residual = scratch.ragged_residual;
  for (std::int64_t i = 0; i < rows && real.residual != nullptr; ++i)
    std::copy_n(real.residual + i * real.pitch, columns, scratch.ragged_residual + i * width);
  compute(copy);
  for (std::int64_t i = 0; i < rows; ++i)
    std::memcpy(real.output + i * real.pitch * size, copy.output + i * width * size,
                columns * size);
}

// Calls compute(first column, columns, finish) for `count` columns of whole vectors, or else for
// one panel.
template <class Compute>
void compute_columns(std::int64_t rows, std::int64_t first, std::int64_t count,
                     const Destination& to, const Scratch& scratch, const Compute& compute) {
  const Finish finish = shifted(to.finish, 0, first);
  const auto whole = [&](const Finish& how) { compute(first, count, how); };
  (count & (tiles().lanes - 1)) == 0 ? whole(finish)
                                     : compute_ragged(finish, rows, count, scratch, whole);
}

void activate(std::int64_t rows, std::int64_t first, std::int64_t count, const Destination& to) {
  if (to.activation == nullptr) return;
  const bool is_dense = count == to.finish.pitch;
  for (std::int64_t i = 0; i < (is_dense ? 1 : rows); ++i) {
    auto* y = reinterpret_cast<float*>(shifted(to.finish, i, first).output);
    to.activation(y, y, count * (is_dense ? rows : 1), to.alpha, to.beta);
  }
}

// Of a panel that has, or that starts, so many columns.
std::int64_t vectors_of(std::int64_t columns) {
  const auto lanes = static_cast<std::uint64_t>(tiles().lanes);
  return (std::min(columns, tiles().panel_width) + tiles().lanes - 1) >> std::countr_zero(lanes);
}

// Calls compute(first column, vectors, finish) for each panel, and activates the results.
template <class Compute>
void by_panels(std::int64_t rows, std::int64_t columns, const Destination& to,
               const Scratch& scratch, const Compute& compute) {
  // So many columns are activated at once, while they are in the cache.
  constexpr std::int64_t kBand = 256;
  const std::int64_t width = tiles().panel_width;
  for (std::int64_t band = 0; band < columns; band += kBand) {
    const std::int64_t end = std::min(band + kBand, columns);
    for (std::int64_t column = band; column < end; column += width) {
      compute_columns(rows, column, std::min(width, end - column), to, scratch,
                      [&](auto first, auto count, const Finish& finish) {
                        compute(first, vectors_of(count), finish);
                      });
    }
    activate(rows, band, end - band, to);
  }
}

void finish_sums(Matrix<const float> sums, std::int64_t rows, std::int64_t vectors,
                 const Finish& finish) {
  tiles().floats({nullptr, 0, rows, nullptr, 0, 0, vectors, sums.data, sums.pitch}, finish);
}

// The whole depth of the packed panel that starts at `column`.
Strip strip_of(const Rows& a, const Weights& b, std::int64_t column, std::int64_t vectors) {
  const std::int64_t width = vectors_of(b.columns - column) * tiles().lanes;
  const std::int64_t bits = bits_of(b.format);
  const std::int64_t group = b.format == Format::Integers ? tiles().integer_group : 1;
  const std::int64_t depth = (b.depth + group - 1) & -group;
  return {a.data,
          a.pitch,
          a.count,
          b.data + column * depth * bits / 8,
          width * group * bits / 8,
          group == 1 ? depth : depth / group,
          vectors};
}

Blocks blocks_of(const Weights& b, std::int64_t column) {
  if (b.blocks.size == 0) return {};
  const std::int64_t start = column * (b.depth / b.blocks.size);
  Blocks blocks = b.blocks;
  if (blocks.scales != nullptr) blocks.scales += start * bits_of(blocks.scale_format) / 8;
  if (blocks.zero_points != nullptr) blocks.zero_points += start;
  return blocks;
}

// Weights from memory come as fast as the cores can use them only if they are asked for early.
void fetch_what_follows(Strip& strip, const Weights& b) {
  const std::int64_t bytes = strip.depth * strip.b_pitch;
  strip.ahead = strip.b + bytes;
  strip.ahead_bytes = b.depth * b.columns * bits_of(b.format) > 1 << 19 ? bytes : 0;
}

// fetch(part, first depth) points the part at floats for its depths.
template <class Fetch>
void multiply_in_runs(const Strip& whole, const Finish& finish, const Scratch& scratch,
                      const Fetch& fetch) {
  const Matrix<float> sums{scratch.sums, tiles().panel_width};
  const auto run_until = [&](std::int64_t start, std::int64_t end, const Finish& at_end) {
    for (std::int64_t first = start; first < end; first += kDepthAtOnce) {
      Strip part = whole;
      part.a += 4 * first;
      part.depth = std::min(kDepthAtOnce, end - first);
      part.earlier = first > start ? sums.data : nullptr;
      part.earlier_pitch = sums.pitch;
      fetch(part, first);
      if (first + part.depth == end) return tiles().floats(part, at_end);
      tiles().floats(part, Destination::plain(sums).finish);
    }
  };
  if (whole.depth <= kDepthInFloats) return run_until(0, whole.depth, finish);
  const std::span totals(scratch.totals(), whole.rows * sums.pitch);
  std::ranges::fill(totals, 0);
  for (std::int64_t start = 0; start < whole.depth; start += kDepthInFloats) {
    run_until(start, std::min(start + kDepthInFloats, whole.depth),
              Destination::plain(sums).finish);
    std::transform(totals.begin(), totals.end(), sums.data, totals.begin(), std::plus{});
  }
  std::ranges::transform(totals, sums.data, [](double total) { return static_cast<float>(total); });
  finish_sums({sums.data, sums.pitch}, whole.rows, whole.vectors, finish);
}

bool has_few_rows(const Strip& strip) {
  return strip.rows <= kFewRows && strip.vectors * tiles().lanes == tiles().panel_width &&
         strip.depth <= kDepthInFloats;
}

void multiply_few_rows(Format format, const Strip& strip, const Blocks& blocks,
                       const Finish& finish, const Scratch& scratch) {
  tiles().few_rows(format, strip, blocks, scratch.sums);
  finish_sums({scratch.sums, tiles().panel_width}, strip.rows, strip.vectors, finish);
}

void multiply_as_floats(const Strip& whole, const Weights& b, const Blocks& blocks,
                        const Finish& finish, const Scratch& scratch) {
  multiply_in_runs(whole, finish, scratch, [&](Strip& part, std::int64_t first) {
    if (b.format != Format::Floats) tiles().widen(b.format, part, blocks, first, scratch.panel);
    part.b += first * part.b_pitch;
    fetch_what_follows(part, b);
    if (b.format == Format::Floats) return;
    part.b = reinterpret_cast<const std::byte*>(scratch.panel);
    part.b_pitch = 4 * whole.vectors * tiles().lanes;
  });
}

// In runs of rows that all are rounded, or none. Returns false if the panel is not.
bool multiply_rounded(const Rows& a, const Weights& b, std::int64_t column, const Strip& whole,
                      const Finish& finish, const Scratch& scratch) {
  const RoundedLayout of_panel(b.depth, tiles().panel_width);
  const std::byte* panel = b.rounded + column / tiles().panel_width * of_panel.bytes;
  if (!of_panel.is_rounded(panel)) return false;
  const RoundedLayout of_row(b.depth, 1);
  const auto row = [&](std::int64_t i) { return a.rounded + i * of_row.bytes; };
  for (std::int64_t first = 0, end = 0; first < a.count; first = end) {
    const bool is_rounded = of_row.is_rounded(row(first));
    while (end < a.count && of_row.is_rounded(row(end)) == is_rounded) ++end;
    Strip part = whole;
    part.rows = end - first;
    if (!is_rounded) {
      part.a += first * a.pitch;
      multiply_as_floats(part, b, {}, shifted(finish, first, 0), scratch);
      continue;
    }
    part = {row(first),        of_row.bytes, part.rows, panel, 4 * whole.vectors * tiles().lanes,
            (b.depth + 1) / 2, whole.vectors};
    fetch_what_follows(part, b);
    part.ahead = panel + of_panel.bytes;
    tiles().shorts(part, {row(first) + of_row.scales_offset, of_panel.scales_in(panel)},
                   shifted(finish, first, 0));
  }
  return true;
}

void multiply_panel(const Rows& a, const Weights& b, std::int64_t column, std::int64_t vectors,
                    const Finish& finish, const Scratch& scratch) {
  Strip whole = strip_of(a, b, column, vectors);
  const Blocks blocks = blocks_of(b, column);
  if (b.format == Format::Integers) {
    fetch_what_follows(whole, b);
    const Offsets offsets{a.zero_point, b.column_sums + column, blocks.zero_points, a.sums,
                          static_cast<std::int32_t>(b.depth)};
    return tiles().integers(whole, offsets, finish);
  }
  // A panel that is narrower than it was packed has its scales elsewhere.
  if (a.rounded != nullptr && b.rounded != nullptr && vectors == vectors_of(b.columns - column) &&
      multiply_rounded(a, b, column, whole, finish, scratch))
    return;
  if (has_few_rows(whole)) return multiply_few_rows(b.format, whole, blocks, finish, scratch);
  multiply_as_floats(whole, b, blocks, finish, scratch);
}

void multiply_in_place(const Rows& a, const Weights& b, std::int64_t column, std::int64_t columns,
                       std::int64_t vectors, const Finish& finish, const Scratch& scratch) {
  const std::int64_t width = tiles().panel_width;
  const float* weights = reinterpret_cast<const float*>(b.data) + column * b.column_stride;
  if (b.depth_stride == 1 && b.depth <= 2 * kDepthAtOnce) {
    for (std::int64_t i = 0; i < a.count; i += kFewRows) {
      tiles().dots({a.data + i * a.pitch, a.pitch, std::min(kFewRows, a.count - i),
                    reinterpret_cast<const std::byte*>(weights), 4 * b.column_stride, b.depth, 0},
                   columns, scratch.sums + i * width);
    }
    return finish_sums({scratch.sums, width}, a.count, vectors, finish);
  }
  if (b.depth_stride == 1) {
    vectorised([=, depth = b.depth, across = b.column_stride, sums = scratch.sums] {
      for (std::int64_t j = 0; j < columns; ++j) {
        for (std::int64_t i = 0; i < a.count; ++i) {
          const auto* x = reinterpret_cast<const float*>(a.data + i * a.pitch);
          sums[i * width + j] = Sum<float>::over(
              depth, [=](std::int64_t k) { return x[k] * weights[j * across + k]; });
        }
      }
    });
    return finish_sums({scratch.sums, width}, a.count, vectors, finish);
  }
  const Strip whole{
      a.data,  a.pitch, a.count, reinterpret_cast<const std::byte*>(weights), 4 * b.depth_stride,
      b.depth, vectors};
  if (columns == width && has_few_rows(whole))
    return multiply_few_rows(Format::Floats, whole, {}, finish, scratch);
  multiply_in_runs(whole, finish, scratch, [&](Strip& part, std::int64_t first) {
    part.b += first * part.b_pitch;
    if (columns == vectors * tiles().lanes) return;
    std::fill_n(scratch.panel, part.depth * width, 0);
    for (std::int64_t k = 0; k < part.depth; ++k)
      std::memcpy(scratch.panel + k * width, part.b + k * part.b_pitch, 4 * columns);
    part.b = reinterpret_cast<const std::byte*>(scratch.panel);
    part.b_pitch = 4 * width;
  });
}

}  // namespace

Destination Destination::plain(Matrix<float> sums) {
  Finish finish{};
  finish.scales = &kOne;
  finish.shifts = &kMinusZero;
  finish.output = reinterpret_cast<std::byte*>(sums.data);
  finish.pitch = sums.pitch;
  return {finish};
}

Destination Destination::from(std::int64_t row, std::int64_t column) const {
  return {shifted(finish, row, column), activation, alpha, beta};
}

std::size_t scratch_bytes(std::int64_t rows, std::int64_t depth) {
  const std::int64_t width = tiles().panel_width;
  const std::int64_t tiles_of_rows = depth > kDepthInFloats ? 5 : 3;
  return padded_size(
      4 * (tiles_of_rows * round_up(rows * width, 16) + std::min(depth, kDepthAtOnce) * width));
}

void multiply(const Rows& a, const Weights& b, std::int64_t first, std::int64_t end,
              const Destination& to, std::byte* scratch) {
  const Scratch room(scratch, a.count);
  by_panels(a.count, end - first, to, room, [&](auto offset, auto vectors, const Finish& finish) {
    const std::int64_t column = first + offset;
    if (b.depth_stride == 0) return multiply_panel(a, b, column, vectors, finish, room);
    multiply_in_place(a, b, column, std::min(tiles().panel_width, end - column), vectors, finish,
                      room);
  });
}

void multiply_depthwise(Pixels pixels, std::int64_t rows, const Weights& filter,
                        const Destination& to, std::byte* scratch) {
  const auto compute = [&](std::int64_t first, std::int64_t count, const Finish& finish) {
    pixels.first_channel = first;
    pixels.channels = count;
    tiles().depthwise(strip_of({nullptr, 0, rows}, filter, first, vectors_of(count)), pixels,
                      finish);
  };
  const Scratch room(scratch, rows);
  const std::int64_t whole = filter.columns & -tiles().panel_width;
  if (whole > 0) compute_columns(rows, 0, whole, to, room, compute);
  if (whole < filter.columns)
    compute_columns(rows, whole, filter.columns - whole, to, room, compute);
  activate(rows, 0, filter.columns, to);
}

void deliver(Matrix<const float> sums, std::int64_t rows, std::int64_t columns,
             const Destination& to, std::byte* scratch) {
  by_panels(rows, columns, to, Scratch(scratch, rows),
            [&](std::int64_t column, std::int64_t vectors, const Finish& finish) {
              finish_sums(sums.from(0, column), rows, vectors, finish);
            });
}

}  // namespace webnn::kernels::product
