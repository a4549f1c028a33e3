#pragma once

#include <cstddef>
#include <cstdint>

// The inner loops of every product. tiles.cpp is compiled once for each set of instructions, and
// fills in one Tiles each time. Nothing here has code, so none of that leaks into other files.
namespace webnn::kernels::product {

// A panel is some columns of the right-hand matrix, whose sums a tile keeps in registers.
inline constexpr std::int64_t kWidestPanel = 64;
inline constexpr std::int64_t kTileRows = 6;
// For no more rows than this, weights are widened in registers, as they come from memory.
inline constexpr std::int64_t kFewRows = 4;
// Floats are added in runs of this many, which bounds the error and keeps a panel in the cache.
inline constexpr std::int64_t kDepthAtOnce = 512;

// How a panel's weights are stored. It holds a group of depths for its first column, then for its
// second, and so on; then the next group. Integers are signed.
enum class Format : std::uint8_t {
  Floats,
  Halves,
  Bfloats,
  Bytes,
  Nibbles,   // in groups of 8
  Integers,  // bytes in groups of Tiles::integer_group, to be multiplied as integers
};

// The bits that a panel gives each weight, in that order.
inline constexpr std::int64_t kWeightBits[]{32, 16, 16, 8, 4, 8};  // NOLINT(*-avoid-c-arrays)

// What becomes of a sum: clamp(sum * scale + shift + residual), perhaps quantized.
struct Finish {
  // A step of 0 gives all columns the first value.
  const float* scales;
  std::int64_t scale_step;
  const float* shifts;
  std::int64_t shift_step;
  const float* residual;
  std::byte* output;
  // Elements from row to row, in the output and the residual.
  std::int64_t pitch;
  // Whether the residual is a factor, and not a term.
  bool is_gated;
  bool clamps;
  bool quantizes;
  float least;
  float greatest;
  float level_size;
  // Levels are counted from the zero point.
  float least_level;
  float greatest_level;
  std::int32_t zero_point;
};

// Some rows times one panel. Pitches are in bytes.
struct Strip {
  const std::byte* a;
  std::int64_t a_pitch;
  std::int64_t rows;
  const std::byte* b;
  std::int64_t b_pitch;
  // In groups.
  std::int64_t depth;
  std::int64_t vectors;
  // Sums to go on from, if any.
  const float* earlier = nullptr;
  std::int64_t earlier_pitch = 0;
  // What to fetch meanwhile.
  const std::byte* ahead = nullptr;
  std::int64_t ahead_bytes = 0;
};

// A panel's scales and zero points, of which each column has one for every `size` depths.
struct Blocks {
  // Floats, Halves or Bfloats.
  Format scale_format;
  const std::byte* scales;
  // Null if all are 0.
  const std::int8_t* zero_points;
  std::int64_t size;
};

// What turns sums of raw products into sums of (a - zero_point) * (b - zero_points).
struct Offsets {
  std::int32_t zero_point;
  const std::int32_t* column_sums;
  // Both null if the weights have no zero points.
  const std::int8_t* zero_points;
  const std::int32_t* row_sums;
  std::int32_t depth;
};

// Floats may be rounded to int16, in blocks of this depth that each have a scale. A block's norm
// is kept so small that no sum of products passes 32 bits.
inline constexpr std::int64_t kRoundedBlock = 128;
inline constexpr float kGreatestLevel = 32767;
inline constexpr float kGreatestNorm = 46000;
// A block is too uneven to round if a few outliers leave most of the rest below this level.
inline constexpr float kLeastClearLevel = 64;
inline constexpr int kMostOutliers = 16;
// A whole row or column is too sparse unless its sizes add up to so many times the greatest. Its
// few terms might meet the other side's small elements, which keep the fewest digits.
inline constexpr float kFewestTerms = 4;

// The scales of a strip's blocks.
struct RoundedScales {
  // As far apart as the rows.
  const std::byte* of_rows;
  // [blocks][the strip's columns]
  const float* of_columns;
};

// Pixels of one row, whose channels are each multiplied by a filter of their own.
struct Pixels {
  // Pixel i's tap (down, across) is at places[down * line + across * tap_step + i * pixel_step].
  const float* const* places;
  std::int64_t line;
  std::int64_t tap_step;
  std::int64_t pixel_step;
  std::int64_t filter_height;
  std::int64_t filter_width;
  std::int64_t first_channel = 0;
  // Of some whole panels, or of one that is narrower.
  std::int64_t channels = 0;
};

struct Tiles {
  std::int64_t lanes;
  std::int64_t panel_width;
  // 4 where the CPU multiplies bytes; otherwise 2, and the left operand has 16 bits.
  std::int64_t integer_group;

  void (*floats)(const Strip&, const Finish&);
  void (*integers)(const Strip&, const Offsets&, const Finish&);
  // The strip has no `a`, and a depth of one for each tap.
  void (*depthwise)(const Strip&, const Pixels&, const Finish&);
  // For a panel of full width. The sums are [rows][panel_width].
  void (*few_rows)(Format, const Strip&, const Blocks&, float* sums);
  // Likewise for so many columns of floats that each lie in one piece, `b_pitch` apart.
  void (*dots)(const Strip&, std::int64_t columns, float* sums);
  // Both are null where they would gain nothing. The strip's depth is in pairs.
  void (*shorts)(const Strip&, const RoundedScales&, const Finish&);
  // Returns false for a row that must not be rounded. It writes whole vectors.
  bool (*round_row)(const float* row, std::int64_t depth, std::int16_t* levels, float* scales);
  // Writes the strip's depths from `first` on as a panel of floats.
  void (*widen)(Format, const Strip&, const Blocks&, std::int64_t first, float* panel);
};

// The best for this CPU.
const Tiles& choose_tiles();

}  // namespace webnn::kernels::product
