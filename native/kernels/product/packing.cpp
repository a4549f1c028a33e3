#include "kernels/product/packing.h"

#include <algorithm>
#include <cstring>

#include "kernels/loops.h"
#include "kernels/product/narrow.h"
#include "kernels/transpose.h"

namespace webnn::kernels::product {

struct Packing::Panel {
  // In the source, in elements; and among the packed bytes.
  std::int64_t start;
  std::size_t offset;
  std::int64_t first_column;
  std::int64_t columns;
  std::int64_t width;
};

namespace {

// Calls visit(the element in the source, its depth) for the first channel of each tap.
template <class Visit>
void for_each_tap(const MatrixView& view, std::int64_t start, const Visit& visit) {
  std::int64_t depth = 0;
  for (std::int64_t row = 0; row < view.tap_rows.size; ++row) {
    for (std::int64_t column = 0; column < view.tap_columns.size; ++column) {
      visit(start + row * view.tap_rows.stride + column * view.tap_columns.stride, depth);
      depth += view.channels.size;
    }
  }
}

// Calls visit(place in the source, place in the panel, column).
template <class Visit>
void for_each_weight(const MatrixView& view, std::int64_t start, std::int64_t columns,
                     std::int64_t width, std::int64_t group, const Visit& visit) {
  for_each_tap(view, start, [&, across = view.columns.stride](auto tap, std::int64_t depth) {
    for (std::int64_t channel = 0; channel < view.channels.size; ++channel, ++depth) {
      const std::int64_t from = tap + channel * view.channels.stride;
      const std::int64_t within = depth & (group - 1);
      const std::int64_t to = (depth - within) * width + within;
      for (std::int64_t i = 0; i < columns; ++i) visit(from + i * across, to + i * group, i);
    }
  });
}

template <class Bits>
void copy_panel(const MatrixView& view, const Bits* source, std::int64_t columns, Bits* panel,
                std::int64_t width) {
  for_each_tap(view, 0, [=](std::int64_t tap, std::int64_t depth) {
    const auto [channels, down] = view.channels;
    const std::int64_t across = view.columns.stride;
    Bits* y = panel + depth * width;
    if (down == 1 && across != 1)
      return transpose_tile(source + tap, across, y, width, channels, columns);
    for (std::int64_t k = 0; k < channels; ++k, y += width) {
      const Bits* x = source + tap + k * down;
      std::int64_t i = 0;
      for (; across == 1 && i + 8 <= columns; i += 8) std::memcpy(y + i, x + i, 8 * sizeof(Bits));
      for (; i < columns; ++i) y[i] = x[i * across];
    }
  });
}

// Elements of four or eight bits.
struct SmallIntegers {
  bool are_nibbles;
  int flip;

  explicit SmallIntegers(DataType type)
      : are_nibbles(is_packed(type)),
        flip(type == DataType::Uint4   ? 0x08
             : type == DataType::Uint8 ? 0x80
                                       : 0) {}

  int read(const std::uint8_t* data, std::int64_t i) const {
    if (!are_nibbles) return static_cast<std::int8_t>(data[i] ^ flip);
    return ((data[i >> 1] >> (i & 1) * 4 & 15) ^ flip ^ 8) - 8;
  }
  // Onto zeros.
  void write(std::uint8_t* data, std::int64_t i, int value) const {
    if (are_nibbles) {
      data[i >> 1] |= ((value ^ flip) & 15) << (i & 1) * 4;
    } else {
      data[i] = value ^ flip;
    }
  }
};

SmallIntegers in_panels(Format format) {
  return SmallIntegers(format == Format::Nibbles ? DataType::Int4 : DataType::Int8);
}

}  // namespace

std::int64_t group_of(Format format) {
  return format == Format::Nibbles ? 8 : format == Format::Integers ? tiles().integer_group : 1;
}

Packing::Packing(const MatrixView& view, Format format)
    : view_(view),
      format_(format),
      panels_((view.columns.size + tiles().panel_width - 1) / tiles().panel_width) {
  const std::int64_t width = round_up(view.columns.size, tiles().lanes);
  sums_offset_ =
      padded_size(round_up(view.depth(), group_of(format)) * width * bits_of(format) / 8);
  matrix_bytes_ = sums_offset_ + (format == Format::Integers ? padded_size(4 * width) : 0);
}

Packing::Panel Packing::panel_at(std::int64_t matrix, std::int64_t panel) const {
  const std::int64_t first = panel * tiles().panel_width;
  const std::int64_t columns = std::min(tiles().panel_width, view_.columns.size - first);
  return {view_.start + matrix * view_.matrices.stride + first * view_.columns.stride,
          matrix * matrix_bytes_ +
              first * round_up(view_.depth(), group_of(format_)) * bits_of(format_) / 8,
          first, columns, round_up(columns, tiles().lanes)};
}

void Packing::pack(const void* source, std::byte* packed) const {
  in_parallel(view_.matrices.size * panels_, view_.depth() * tiles().panel_width,
              [&](std::int64_t begin, std::int64_t end) {
                for (std::int64_t i = begin; i < end; ++i)
                  pack_panel(source, i / panels_, i % panels_, packed);
              });
}

void Packing::pack_panel(const void* source, std::int64_t matrix, std::int64_t panel,
                         std::byte* packed) const {
  const Panel at = panel_at(matrix, panel);
  const std::int64_t group = group_of(format_);
  const std::int64_t size = round_up(view_.depth(), group) * at.width * bits_of(format_) / 8;
  auto* target = reinterpret_cast<std::uint8_t*>(packed + at.offset);
  if (at.columns < at.width || !is_float(view_.type)) std::memset(target, 0, size);
  const auto copy = [&]<class Bits>(Bits* into, const MatrixView& view, std::int64_t start) {
    vectorised([=] {
      copy_panel(view, static_cast<const Bits*>(source) + start, at.columns, into, at.width);
    });
  };
  auto* words = reinterpret_cast<std::uint32_t*>(target);
  auto* halves = reinterpret_cast<std::uint16_t*>(target);
  if (format_ == Format::Floats) return copy(words, view_, at.start);
  if (view_.type == DataType::Float16) return copy(halves, view_, at.start);
  if (view_.type == DataType::Float32) {
    std::vector<float> wide(view_.depth() * at.width);
    copy(reinterpret_cast<std::uint32_t*>(wide.data()), view_, at.start);
    return narrow(wide, format_, halves);
  }

  const SmallIntegers from(view_.type);
  if (format_ == Format::Nibbles && view_.channels.stride == 1) {
    // Each column's groups are whole words already.
    copy(words,
         {.channels = {view_.depth() / 8, 1}, .columns = {at.columns, view_.columns.stride / 8}},
         at.start / 8);
    for (std::int64_t i = 0; i < size; ++i) target[i] ^= from.flip * 0x11;
    return;
  }
  std::array<std::int32_t, kWidestPanel> sums{};
  for_each_weight(view_, at.start, at.columns, at.width, group,
                  [&, to = in_panels(format_)](auto place, auto packed_place, auto column) {
                    const int value = from.read(static_cast<const std::uint8_t*>(source), place);
                    to.write(target, packed_place, value);
                    sums[column] += format_ == Format::Integers ? value : 0;
                  });
  if (format_ == Format::Integers) {
    std::memcpy(packed + matrix * matrix_bytes_ + sums_offset_ + 4 * at.first_column, sums.data(),
                4 * at.width);
  }
}

void Packing::unpack(const std::byte* packed, std::span<std::byte> source) const {
  if (!is_float(view_.type)) std::ranges::fill(source, std::byte{});
  auto* target = reinterpret_cast<std::uint8_t*>(source.data());
  for (std::int64_t i = 0; i < view_.matrices.size * panels_; ++i) {
    const Panel at = panel_at(i / panels_, i % panels_);
    const auto* panel = reinterpret_cast<const std::uint8_t*>(packed + at.offset);
    const auto each = [&](const auto& move) {
      for_each_weight(view_, at.start, at.columns, at.width, group_of(format_), move);
    };
    const auto copy = [&]<class Bits>(Bits) {
      each([=](auto to, auto from, auto) {
        std::memcpy(target + to * sizeof(Bits), panel + from * sizeof(Bits), sizeof(Bits));
      });
    };
    if (format_ == Format::Floats) {
      copy(float{});
    } else if (view_.type == DataType::Float16) {
      copy(std::uint16_t{});
    } else if (view_.type == DataType::Float32) {
      each([=, format = format_](auto to, auto from, auto) {
        reinterpret_cast<float*>(target)[to] = weight_at(packed + at.offset, from, format);
      });
    } else {
      each([=, original = SmallIntegers(view_.type), signs = in_panels(format_)](
               auto to, auto from, auto) { original.write(target, to, signs.read(panel, from)); });
    }
  }
}

void read_column(const Weights& weights, std::int64_t column, float* into) {
  const Format format = weights.format;
  const std::int64_t depth = weights.depth;
  const Blocks& blocks = weights.blocks;
  const std::int64_t lane = column % tiles().panel_width;
  const std::int64_t first = column - lane;
  const std::int64_t width =
      round_up(std::min(tiles().panel_width, weights.columns - first), tiles().lanes);
  const std::byte* panel = weights.data + first * depth * bits_of(format) / 8;
  if (blocks.size == 0) {
    for (std::int64_t k = 0; k < depth; ++k) into[k] = weight_at(panel, k * width + lane, format);
    return;
  }
  const std::int64_t group = group_of(format);
  const SmallIntegers levels = in_panels(format);
  for (std::int64_t k = 0, block = first * (depth / blocks.size) + lane; k < depth;
       block += width) {
    const int zero_point = blocks.zero_points != nullptr ? blocks.zero_points[block] : 0;
    const float scale = weight_at(blocks.scales, block, blocks.scale_format);
    for (const std::int64_t end = k + blocks.size; k < end; ++k) {
      const std::int64_t within = k & (group - 1);
      const int level = levels.read(reinterpret_cast<const std::uint8_t*>(panel),
                                    (k - within) * width + lane * group + within);
      into[k] = static_cast<float>(level - zero_point) * scale;
    }
  }
}

Weights Packing::matrix(const std::byte* packed, std::int64_t index) const {
  const std::byte* data = packed + index * matrix_bytes_;
  return {.format = format_,
          .data = data,
          .depth = view_.depth(),
          .columns = view_.columns.size,
          .column_sums = reinterpret_cast<const std::int32_t*>(data + sums_offset_)};
}

}  // namespace webnn::kernels::product
