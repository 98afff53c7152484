#pragma once

#include "compression/block_reader.hpp"

namespace crownhead {

/// A position and its value. One without features stands for a cell that is not stored.
struct Sample {
  ModelRows::Features features;
  Code code;
};

/// Random cells of some random *bands*, as many from each. A band is 32 rows of a block, which can be decoded alone.
struct Lesson {
  static constexpr std::size_t most_samples = 3 << 19;
  static constexpr std::size_t most_bytes = most_samples * sizeof(Sample);

  std::size_t per_band;
  std::vector<Sample> samples;

  /// The bands take turns, since a model forgets the rest of a table while it sees only one part.
  template <class Visit>
  void for_each(Visit visit) const {
    constexpr std::size_t in_a_row = 4;
    for (std::size_t offset = 0; offset < per_band; offset += in_a_row) {
      for (std::size_t first = offset; first < samples.size(); first += per_band) {
        if (const std::size_t soon = first + 2 * per_band; soon < samples.size()) {
          for (const Sample& sample : std::span(samples).subspan(soon, in_a_row)) __builtin_prefetch(&sample.code);
        }
        for (const Sample& sample : std::span(samples).subspan(first, in_a_row)) {
          if (sample.features.count > 0) visit(sample);
        }
      }
    }
  }
};

/// Draws lessons from a paged table. They depend on nothing but the table and the arguments.
class Lessons {
 public:
  /// Each lesson has about so many samples, from the blocks in the list, which must not be empty.
  Lessons(const BlockReader& table, const Variant& variant, std::vector<std::uint64_t> blocks, std::size_t per_lesson);

  /// Good until the next call. It runs a parallel loop.
  [[nodiscard]] const Lesson& next();

 private:
  void draw(std::uint64_t seed, std::span<Sample> samples) const;

  const BlockReader& table_;
  const Variant& variant_;
  ModelRows rows_;
  std::vector<std::uint64_t> blocks_;
  std::uint64_t drawn_ = 0;
  Lesson lesson_;
};

}  // namespace crownhead
