// Compiled once for each set of instructions, so it calls nothing that other files share.
// NOLINTBEGIN(modernize-avoid-c-arrays): templates drop a vector's attributes.
#include "kernels/product/tiles.h"

#include "kernels/product/vectors.h"

namespace webnn::kernels::product {
namespace {

constexpr std::int64_t kPanelWidth = kLanes * kPanelVectors;

template <int kCount>
struct Count {
  static constexpr int kValue = kCount;
};

// Calls `function` with a Count of `count`, which is from 1 to kMost.
template <int kMost, class Function>
void with_count(std::int64_t count, const Function& function) {
  if constexpr (kMost > 1) {
    if (count < kMost) return with_count<kMost - 1>(count, function);
  }
  function(Count<kMost>{});
}

template <int kCount, class Visit>
[[gnu::always_inline]] inline void unrolled(const Visit& visit) {
#pragma GCC unroll 16
  for (std::int64_t i = 0; i < kCount; ++i) visit(i);
}

// Sums that stay in registers.
template <class Vector, int kRows, int kVectors>
struct Tile {
  Vector at[kRows][kVectors];

  // Sets each to change(sum, row, first column).
  template <class Change>
  void update(const Change& change) {
    unrolled<kRows>([&](auto i) {
      unrolled<kVectors>([&](auto j) { at[i][j] = change(at[i][j], i, j * kLanes); });
    });
  }
};

template <int kRows, int kVectors>
void finish(Tile<Floats, kRows, kVectors>& sums, const Finish& how, std::int64_t row,
            std::int64_t first = 0) {
  unrolled<kVectors>([&](auto j) {
    const auto of_column = [&](const float* values, std::int64_t step) {
      return step != 0 ? load<Floats>(values + first + j * kLanes) : spread(*values);
    };
    const Floats scale = of_column(how.scales, how.scale_step);
    const Floats shift = of_column(how.shifts, how.shift_step);
    unrolled<kRows>([&](auto i) { sums.at[i][j] = sums.at[i][j] * scale + shift; });
  });
  const std::int64_t pitch = how.pitch;
  if (how.residual != nullptr) {
    const auto residual = [pitch, start = how.residual + row * pitch + first](auto i, auto column) {
      return load<Floats>(start + i * pitch + column);
    };
    if (how.is_gated) {
      sums.update([&](Floats sum, auto i, auto column) { return sum * residual(i, column); });
    } else {
      sums.update([&](Floats sum, auto i, auto column) { return sum + residual(i, column); });
    }
  }
  if (how.clamps) {
    sums.update([least = spread(how.least), greatest = spread(how.greatest)](
                    Floats sum, auto, auto) { return at_most(at_least(sum, least), greatest); });
  }
  if (!how.quantizes) {
    return sums.update(
        [pitch, output = how.output + (row * pitch + first) * 4](Floats sum, auto i, auto j) {
          store(output + (i * pitch + j) * 4, sum);
          return sum;
        });
  }
  sums.update([pitch, output = how.output + row * pitch + first, size = how.level_size,
               least = spread(how.least_level), greatest = spread(how.greatest_level),
               zero_point = how.zero_point](Floats sum, auto i, auto column) {
    const Floats level = at_most(at_least(sum / size, least), greatest);
    // NaN, which alone fails the comparison, becomes the zero point.
    store_bytes(output + i * pitch + column, rounded(level >= least ? level : 0) + zero_point);
    return sum;
  });
}

// Calls tiles(rows, vectors, first row, end) with Counts. The tiles of a strip differ by at most
// one row, since a low one would wait for its own sums.
template <class Tiles>
void in_tiles(const Strip& strip, const Tiles& tiles) {
  const auto rows = static_cast<std::uint32_t>(strip.rows);
  const std::uint32_t count = (rows + kTileRows - 1) / kTileRows;
  const std::int64_t height = rows / count;
  const std::int64_t in_taller = rows % count * (height + 1);
  with_count<kPanelVectors>(strip.vectors, [&](auto vectors) {
    const auto run = [&](std::int64_t tile_rows, std::int64_t first, std::int64_t end) {
      with_count<kTileRows>(tile_rows, [&](auto each) { tiles(each, vectors, first, end); });
    };
    if (in_taller > 0) run(height + 1, 0, in_taller);
    run(height, in_taller, rows);
  });
}

struct OnFloats {
  using Vector = Floats;
  static constexpr std::int64_t kVectorBytes = 4 * kLanes;
  static Floats left(const std::byte* a) { return spread(load<float>(a)); }
  static Floats right(const std::byte* b) { return load<Floats>(b); }
  static Floats add(Floats sum, Floats a, Floats b) { return add_product(sum, a, b); }
};

struct OnIntegers {
  using Vector = Words;
  static constexpr std::int64_t kVectorBytes = kIntegerGroup * kLanes;
  static Words left(const std::byte* a) { return Words{} + load<std::uint32_t>(a); }
  static Words right(const std::byte* b) { return load_integers(b); }
  static Words add(Words sum, Words a, Words b) { return add_products(sum, a, b); }
};

// The one inner loop. Each step of the depth takes four bytes from each row.
template <class On, int kRows, int kVectors>
Tile<typename On::Vector, kRows, kVectors> multiply_tile(const Strip& strip, std::int64_t row) {
  constexpr std::int64_t kStepsAtOnce = 4;
  Tile<typename On::Vector, kRows, kVectors> sums{};
  const std::byte* a = strip.a + row * strip.a_pitch;
  const std::byte* b = strip.b;
  const std::int64_t a_pitch = strip.a_pitch;
  const std::int64_t b_pitch = strip.b_pitch;
  const auto step = [&](std::int64_t k) {
    typename On::Vector weights[kVectors];
    unrolled<kVectors>([&](auto j) { weights[j] = On::right(b + j * On::kVectorBytes); });
    unrolled<kRows>([&](auto i) {
      const auto value = On::left(a + i * a_pitch + 4 * k);
      unrolled<kVectors>(
          [&](auto j) { sums.at[i][j] = On::add(sums.at[i][j], value, weights[j]); });
    });
    b += b_pitch;
  };
  // The tiles take turns to fetch the next panel, each a line or two for every four steps.
  constexpr int kLines = (On::kVectorBytes * kVectors + 127) / 128;
  const std::int64_t start = row / kRows * strip.depth * (std::int64_t{64} * kLines / kStepsAtOnce);
  const std::int64_t ahead_step = start < strip.ahead_bytes ? 64 * kLines : 0;
  auto ahead = ahead_step != 0 ? reinterpret_cast<std::uintptr_t>(strip.ahead) + start
                               : reinterpret_cast<std::uintptr_t>(b);
  std::int64_t left = strip.depth;
  for (; left >= kStepsAtOnce; left -= kStepsAtOnce, a += 4 * kStepsAtOnce, ahead += ahead_step) {
    unrolled<kLines>([&](auto line) { prefetch(ahead + 64 * line); });
    unrolled<kStepsAtOnce>(step);
  }
  for (; left > 0; --left, a += 4) step(0);
  return sums;
}

template <int kRows, int kVectors>
[[gnu::noinline, gnu::flatten]] void float_tiles(const Strip& strip, const Finish& how,
                                                 std::int64_t row, std::int64_t end) {
  for (; row < end; row += kRows) {
    auto sums = multiply_tile<OnFloats, kRows, kVectors>(strip, row);
    if (strip.earlier != nullptr) {
      sums.update([&](Floats sum, auto i, auto column) {
        return sum + load<Floats>(strip.earlier + (row + i) * strip.earlier_pitch + column);
      });
    }
    finish(sums, how, row);
  }
}

template <int kRows, int kVectors>
[[gnu::noinline, gnu::flatten]] void integer_tiles(const Strip& strip, const Offsets& offsets,
                                                   const Finish& how, std::int64_t row,
                                                   std::int64_t end) {
  Words zero_points[kVectors] = {};
  Words of_column[kVectors];
  unrolled<kVectors>([&](auto j) {
    if (offsets.zero_points != nullptr)
      zero_points[j] = Words(load_bytes(offsets.zero_points + j * kLanes));
    of_column[j] = (load<Words>(offsets.column_sums + j * kLanes) -
                    zero_points[j] * static_cast<std::uint32_t>(offsets.depth)) *
                   static_cast<std::uint32_t>(offsets.zero_point);
  });
  for (; row < end; row += kRows) {
    auto sums = multiply_tile<OnIntegers, kRows, kVectors>(strip, row);
    if (offsets.row_sums != nullptr) {
      sums.update([&](Words sum, auto i, auto column) {
        return sum -
               zero_points[column / kLanes] * static_cast<std::uint32_t>(offsets.row_sums[row + i]);
      });
    }
    Tile<Floats, kRows, kVectors> exact{};
    exact.update([&](Floats, auto i, auto column) {
      return to_floats(Ints(sums.at[i][column / kLanes] - of_column[column / kLanes]));
    });
    finish(exact, how, row);
  }
}

// add_line(sums, places, weights, channel) adds one line of the filter's taps.
template <int kRows, int kVectors, class AddLine>
void depthwise_tiles(const Strip& strip, const Pixels& pixels, const Finish& how, std::int64_t row,
                     std::int64_t end, const AddLine& add_line) {
  const std::int64_t line_bytes = pixels.filter_width * strip.b_pitch;
  for (; row < end; row += kRows) {
    const std::byte* weights = strip.b;
    // A pixel's channels lie side by side, and are fetched fastest in that order.
    for (std::int64_t first = 0; first < pixels.channels; first += kVectors * kLanes) {
      Tile<Floats, kRows, kVectors> sums{};
      for (std::int64_t down = 0; down < pixels.filter_height; ++down, weights += line_bytes) {
        add_line(sums, pixels.places + down * pixels.line + row * pixels.pixel_step, weights,
                 pixels.first_channel + first);
      }
      finish(sums, how, row, first);
    }
  }
}

template <int kRows, int kVectors, bool kIsRagged>
[[gnu::noinline, gnu::flatten]] void any_depthwise_tiles(const Strip& strip, const Pixels& pixels,
                                                         const Finish& how, std::int64_t row,
                                                         std::int64_t end) {
  constexpr std::int64_t kLast = (kVectors - 1) * kLanes;
  const auto add_line = [&](auto& sums, const float* const* places, const std::byte* weights,
                            std::int64_t channel) {
    for (std::int64_t tap = 0; tap < pixels.filter_width; ++tap) {
      sums.update([&](Floats sum, auto i, auto column) {
        const float* x = places[tap * pixels.tap_step + i * pixels.pixel_step] + channel + column;
        return sum + (kIsRagged && column == kLast ? load_first(x, pixels.channels - kLast)
                                                   : load<Floats>(x)) *
                         load<Floats>(weights + tap * strip.b_pitch + 4 * column);
      });
    }
  };
  depthwise_tiles<kRows, kVectors>(strip, pixels, how, row, end, add_line);
}

// For lines of three taps, where neighbours share their pixels and load each only once.
template <int kRows, int kStride>
[[gnu::noinline, gnu::flatten]] void sliding_depthwise_tiles(const Strip& strip,
                                                             const Pixels& pixels,
                                                             const Finish& how, std::int64_t row,
                                                             std::int64_t end) {
  const auto add_line = [](auto& sums, const float* const* places, const std::byte* weights,
                           std::int64_t channel) {
    unrolled<kPanelVectors>([&](auto j) {
      Floats taps[3];
      unrolled<3>([&](auto tap) {
        taps[tap] = load<Floats>(weights + 4 * (tap * kPanelWidth + j * kLanes));
      });
      unrolled<(kRows - 1) * kStride + 3>([&](auto pixel) {
        const auto x = load<Floats>(places[pixel] + channel + j * kLanes);
        unrolled<kRows>([&](auto i) {
          const std::int64_t tap = pixel - i * kStride;
          if (tap >= 0 && tap < 3) sums.at[i][j] = add_product(sums.at[i][j], x, taps[tap]);
        });
      });
    });
  };
  depthwise_tiles<kRows, kPanelVectors>(strip, pixels, how, row, end, add_line);
}

// Depth `k` of the eight at `eight`, for the vector that starts at `column`.
template <Format kFormat>
Floats stored(const std::byte* eight, std::int64_t pitch, std::int64_t k, std::int64_t column) {
  if constexpr (kFormat == Format::Floats) return load<Floats>(eight + k * pitch + 4 * column);
  if constexpr (kFormat == Format::Halves) return load_halves(eight + k * pitch + 2 * column);
  if constexpr (kFormat == Format::Bfloats) return load_bfloats(eight + k * pitch + 2 * column);
  if constexpr (kFormat == Format::Bytes) return to_floats(load_bytes(eight + k * pitch + column));
  return nibble(load<Words>(eight + 4 * column), static_cast<int>(k));
}

Floats scales_at(const Blocks& blocks, std::int64_t place) {
  if (blocks.scale_format == Format::Floats) return load<Floats>(blocks.scales + 4 * place);
  const std::byte* narrow = blocks.scales + 2 * place;
  return blocks.scale_format == Format::Bfloats ? load_bfloats(narrow) : load_halves(narrow);
}

constexpr bool has_blocks(Format format) {
  return format == Format::Bytes || format == Format::Nibbles;
}

// Calls visit(first depth, end, the place of its scales) for runs that lie within one block each.
template <Format kFormat, class Visit>
void in_runs(const Strip& strip, const Blocks& blocks, std::int64_t first, const Visit& visit) {
  const std::int64_t end = first + strip.depth;
  const std::int64_t size = has_blocks(kFormat) ? blocks.size : end;
  for (std::int64_t block = first / size; first < end; ++block) {
    const std::int64_t block_end = (block + 1) * size < end ? (block + 1) * size : end;
    while (first < block_end) {
      const std::int64_t last = first + kDepthAtOnce < block_end ? first + kDepthAtOnce : block_end;
      visit(first, last, block * strip.vectors * kLanes);
      first = last;
    }
  }
}

template <Format kFormat, bool kHasZeroPoints, int kRows>
[[gnu::noinline, gnu::flatten]] void few_rows_of(const Strip& strip, const Blocks& blocks,
                                                 float* result) {
  // Sums that take turns, so that none waits for the one before.
  constexpr int kWays = kRows * kPanelVectors > 4 ? 1 : has_blocks(kFormat) ? 2 : 4 / kRows;
  constexpr std::int64_t kRowBytes = kPanelWidth * kWeightBits[static_cast<int>(kFormat)] / 8;
  constexpr std::int64_t kRowsAhead = 4096 / kRowBytes;
  // Only floats may be read where they lie in a wider matrix.
  const std::int64_t pitch = kFormat == Format::Floats ? strip.b_pitch : kRowBytes;
  Tile<Floats, kRows, kPanelVectors> totals{};
  in_runs<kFormat>(strip, blocks, 0, [&](std::int64_t k, std::int64_t end, std::int64_t place) {
    Tile<Floats, kRows, kPanelVectors> sums[kWays] = {};
    Floats zero_points[kPanelVectors] = {};
    if constexpr (kHasZeroPoints) {
      unrolled<kPanelVectors>([&](auto j) {
        zero_points[j] = to_floats(load_bytes(blocks.zero_points + place + j * kLanes));
      });
    }
    if constexpr (has_blocks(kFormat)) {
      const std::int64_t scale_bytes = blocks.scale_format == Format::Floats ? 4 : 2;
      const auto ahead =
          reinterpret_cast<std::uintptr_t>(blocks.scales) + (place + 4 * kPanelWidth) * scale_bytes;
      for (std::int64_t byte = 0; byte < kPanelWidth * scale_bytes; byte += 64)
        prefetch(ahead + byte);
    }
    const auto step = [&](std::int64_t within) {
      sums[within % kWays].update([&](Floats sum, auto i, auto column) {
        Floats weights = stored<kFormat>(strip.b + k * pitch, pitch, within, column);
        if constexpr (kHasZeroPoints) weights -= zero_points[column / kLanes];
        return sum + load<float>(strip.a + i * strip.a_pitch + 4 * (k + within)) * weights;
      });
    };
    for (; k + 8 <= end; k += 8) {
      const auto ahead = reinterpret_cast<std::uintptr_t>(strip.b) + (k + kRowsAhead) * pitch;
      for (std::int64_t byte = 0; byte < 8 * kRowBytes; byte += 64)
        prefetch(ahead + byte / kRowBytes * pitch + byte % kRowBytes);
      unrolled<8>(step);
    }
    for (; !has_blocks(kFormat) && k < end; ++k) step(0);
    totals.update([&](Floats total, auto i, auto column) {
      Floats sum = sums[0].at[i][column / kLanes];
      unrolled<kWays - 1>([&](auto way) { sum += sums[way + 1].at[i][column / kLanes]; });
      if constexpr (has_blocks(kFormat)) return total + sum * scales_at(blocks, place + column);
      return total + sum;
    });
  });
  totals.update([&](Floats total, auto i, auto column) {
    store(result + i * kPanelWidth + column, total);
    return total;
  });
}

template <int kRows>
[[gnu::noinline, gnu::flatten]] void dots_of(const Strip& strip, std::int64_t columns,
                                             float* result) {
  constexpr std::int64_t kColumnsAhead = 16;
  const std::int64_t depth = strip.depth;
  const std::int64_t a_pitch = strip.a_pitch;
  const std::int64_t ahead = kColumnsAhead * strip.b_pitch;
  for (std::int64_t j = 0; j < columns; ++j) {
    const std::byte* b = strip.b + j * strip.b_pitch;
    Floats sums[kRows] = {};
    const auto step = [&](std::int64_t k, const auto& read) {
      prefetch(reinterpret_cast<std::uintptr_t>(b) + ahead + 4 * k);
      const Floats weights = read(b + 4 * k);
      unrolled<kRows>([&](auto i) { sums[i] += read(strip.a + i * a_pitch + 4 * k) * weights; });
    };
    std::int64_t k = 0;
    for (; k + kLanes <= depth; k += kLanes) step(k, load<Floats>);
    if (k < depth) {
      step(k, [&](const std::byte* x) {
        return load_first(reinterpret_cast<const float*>(x), depth - k);
      });
    }
    unrolled<kRows>([&](auto i) { result[i * kPanelWidth + j] = sum_of_lanes(sums[i]); });
  }
}

template <Format kFormat>
[[gnu::flatten]] void widen_from(const Strip& strip, const Blocks& blocks, std::int64_t first,
                                 float* panel) {
  const std::int64_t width = strip.vectors * kLanes;
  const std::int64_t pitch = strip.b_pitch;
  in_runs<kFormat>(strip, blocks, first, [&](auto k, auto end, [[maybe_unused]] auto place) {
    const auto widen_depths = [&, b = strip.b](auto count) {
      for (std::int64_t column = 0; column < width; column += kLanes) {
        Floats scale = spread(1);
        Floats zero_point{};
        if constexpr (has_blocks(kFormat)) {
          scale = scales_at(blocks, place + column);
          if (blocks.zero_points != nullptr)
            zero_point = to_floats(load_bytes(blocks.zero_points + place + column));
        }
        unrolled<count.kValue>([&](std::int64_t within) {
          Floats weights = stored<kFormat>(b + k * pitch, pitch, within, column);
          if constexpr (has_blocks(kFormat)) weights = (weights - zero_point) * scale;
          store(panel + (k + within - first) * width + column, weights);
        });
      }
    };
    for (; k + 8 <= end; k += 8) widen_depths(Count<8>{});
    for (; !has_blocks(kFormat) && k < end; ++k) widen_depths(Count<1>{});
  });
}

#if WEBNN_VECTOR_BITS > 128

struct OnShorts : OnIntegers {
  static constexpr std::int64_t kVectorBytes = 4 * kLanes;
  static Words right(const std::byte* b) { return load<Words>(b); }
  static Words add(Words sum, Words a, Words b) { return add_pairs(sum, a, b); }
};

template <int kRows, int kVectors>
[[gnu::noinline, gnu::flatten]] void short_tiles(const Strip& strip, const RoundedScales& scales,
                                                 const Finish& how, std::int64_t row,
                                                 std::int64_t end) {
  constexpr std::int64_t kPairs = kRoundedBlock / 2;
  for (; row < end; row += kRows) {
    Tile<Floats, kRows, kVectors> totals;
    totals.update([](const Floats&, auto, auto) { return Floats{}; });
    for (std::int64_t block = 0, first = 0; first < strip.depth; ++block, first += kPairs) {
      Strip part = strip;
      part.a += 4 * first;
      part.b += first * strip.b_pitch;
      part.ahead += first * strip.b_pitch;
      part.depth = strip.depth - first < kPairs ? strip.depth - first : kPairs;
      part.ahead_bytes = strip.ahead_bytes > 0 ? part.depth * strip.b_pitch : 0;
      auto sums = multiply_tile<OnShorts, kRows, kVectors>(part, row);
      sums.update([&](Words sum, auto i, auto column) {
        const Floats scaled = to_floats(Ints(sum)) *
                              load<Floats>(scales.of_columns + block * kVectors * kLanes + column);
        Floats& total = totals.at[i][column / kLanes];
        total += scaled * load<float>(scales.of_rows + (row + i) * strip.a_pitch + 4 * block);
        return sum;
      });
      // The sums need all the registers.
      asm("" : "+m"(totals));
    }
    finish(totals, how, row);
  }
}

void shorts(const Strip& strip, const RoundedScales& scales, const Finish& how) {
  in_tiles(strip, [&](auto rows, auto vectors, std::int64_t first, std::int64_t end) {
    short_tiles<rows.kValue, vectors.kValue>(strip, scales, how, first, end);
  });
}

struct RowSizes {
  Floats sums{};
  float greatest = 0;
};

// `count` is at most kMost, and the lanes after it are 0.
template <int kMost>
[[gnu::always_inline]] inline bool round_block(const float* row, std::int64_t count,
                                               std::int16_t* levels, float& scale,
                                               RowSizes& whole) {
  constexpr int kVectors = kMost / kLanes;
  Floats x[kVectors];
  unrolled<kVectors>([&](auto j) {
    const std::int64_t left = count - j * kLanes;
    x[j] = left >= kLanes ? load<Floats>(row + j * kLanes)
           : left > 0     ? load_first(row + j * kLanes, left)
                          : Floats{};
  });
  const auto size_of = [&](auto j) { return Ints(x[j]) & 0x7FFF'FFFF; };
  Floats squares[2] = {};
  Ints sizes{};
  unrolled<kVectors>([&](auto j) {
    squares[j % 2] += x[j] * x[j];
    sizes = sizes > size_of(j) ? sizes : size_of(j);
    whole.sums += Floats(size_of(j));
  });
  const float greatest = greatest_of_lanes(sizes);
  whole.greatest = whole.greatest > greatest ? whole.greatest : greatest;
  const float by_norm =
      __builtin_sqrtf(sum_of_lanes(squares[0] + squares[1])) * (1 / kGreatestNorm);
  const float by_size = greatest * (1 / kGreatestLevel);
  scale = by_norm > by_size ? by_norm : by_size;
  const float factor = greatest > 0 ? 1 / scale : 0;
  unrolled<kVectors>([&](auto j) {
    if (j * kLanes < count) store_shorts(levels + j * kLanes, rounded(x[j] * factor));
  });
  const auto count_over = [&](float edge) {
    int found = 0;
    unrolled<kVectors>([&](auto j) { found += count_above(Floats(size_of(j)), spread(edge)); });
    return found;
  };
  // Beyond these sizes, the squares or the scales might leave float32's range.
  if (!(greatest > 0x1p-40F && greatest < 0x1p40F)) return greatest == 0;
  const int clear = count_over(kLeastClearLevel * scale);
  return clear > kMostOutliers || count_over(0) <= 2 * clear;
}

[[gnu::flatten]] bool round_row(const float* row, std::int64_t depth, std::int16_t* levels,
                                float* scales) {
  constexpr int kHalf = kRoundedBlock / 2;
  bool fits = true;
  RowSizes sizes;
  for (; depth >= kRoundedBlock; depth -= kRoundedBlock) {
    fits &= round_block<kRoundedBlock>(row, kRoundedBlock, levels, *scales++, sizes);
    row += kRoundedBlock;
    levels += kRoundedBlock;
  }
  if (depth > kHalf) {
    fits &= round_block<kRoundedBlock>(row, depth, levels, *scales, sizes);
  } else if (depth > 0) {
    fits &= round_block<kHalf>(row, depth, levels, *scales, sizes);
  }
  return fits && sum_of_lanes(sizes.sums) >= kFewestTerms * sizes.greatest;
}

#else

constexpr std::nullptr_t shorts = nullptr;
constexpr std::nullptr_t round_row = nullptr;

#endif

void floats(const Strip& strip, const Finish& how) {
  in_tiles(strip, [&](auto rows, auto vectors, std::int64_t first, std::int64_t end) {
    float_tiles<rows.kValue, vectors.kValue>(strip, how, first, end);
  });
}

void integers(const Strip& strip, const Offsets& offsets, const Finish& how) {
  in_tiles(strip, [&](auto rows, auto vectors, std::int64_t first, std::int64_t end) {
    integer_tiles<rows.kValue, vectors.kValue>(strip, offsets, how, first, end);
  });
}

void depthwise(const Strip& strip, const Pixels& pixels, const Finish& how) {
  in_tiles(strip, [&](auto rows, auto vectors, std::int64_t first, std::int64_t end) {
    const bool slides =
        pixels.filter_width == 3 && pixels.tap_step == 1 && pixels.channels % kPanelWidth == 0;
    (slides && pixels.pixel_step == 1   ? sliding_depthwise_tiles<rows.kValue, 1>
     : slides && pixels.pixel_step == 2 ? sliding_depthwise_tiles<rows.kValue, 2>
     : pixels.channels % kLanes != 0
         ? any_depthwise_tiles<rows.kValue, vectors.kValue, true>
         : any_depthwise_tiles<rows.kValue, vectors.kValue, false>)(strip, pixels, how, first, end);
  });
}

void few_rows(Format format, const Strip& strip, const Blocks& blocks, float* sums) {
  with_count<kFewRows>(strip.rows, [&](auto rows) {
    const auto with_blocks = [&]<Format kFormat>() {
      (blocks.zero_points != nullptr
           ? few_rows_of<kFormat, true, rows.kValue>
           : few_rows_of<kFormat, false, rows.kValue>)(strip, blocks, sums);
    };
    if (format == Format::Bytes) return with_blocks.template operator()<Format::Bytes>();
    if (format == Format::Nibbles) return with_blocks.template operator()<Format::Nibbles>();
    (format == Format::Halves ? few_rows_of<Format::Halves, false, rows.kValue>
     : format == Format::Bfloats
         ? few_rows_of<Format::Bfloats, false, rows.kValue>
         : few_rows_of<Format::Floats, false, rows.kValue>)(strip, blocks, sums);
  });
}

void dots(const Strip& strip, std::int64_t columns, float* sums) {
  with_count<kFewRows>(strip.rows, [&](auto rows) { dots_of<rows.kValue>(strip, columns, sums); });
}

void widen(Format format, const Strip& strip, const Blocks& blocks, std::int64_t first,
           float* panel) {
  (format == Format::Floats    ? widen_from<Format::Floats>
   : format == Format::Halves  ? widen_from<Format::Halves>
   : format == Format::Bfloats ? widen_from<Format::Bfloats>
   : format == Format::Bytes   ? widen_from<Format::Bytes>
                               : widen_from<Format::Nibbles>)(strip, blocks, first, panel);
}

}  // namespace

extern const Tiles WEBNN_TILES;
const Tiles WEBNN_TILES{kLanes,   kPanelWidth, kIntegerGroup, floats,    integers, depthwise,
                        few_rows, dots,        shorts,        round_row, widen};

}  // namespace webnn::kernels::product
// NOLINTEND(modernize-avoid-c-arrays)
