#pragma once

#include <algorithm>
#include <cmath>

#include "compression/learned/model.hpp"

namespace crownhead {

/// How large a model a table gets, and how long it is trained. The plan prices what the packer then does.
struct Course {
  unsigned width = 0;  ///< 0 if the table would not repay a model
  std::uint64_t samples = 0;

  /// The model takes as long over a nearly uniform block as over a busy one, and gains little there. Large tables are
  /// most of a set's time, so they ask more of a block.
  [[nodiscard]] static std::size_t least_bytes_to_learn(std::uint64_t block_count) {
    return std::clamp<std::uint64_t>(block_count / 128, 192, 1024);
  }

  /// `bytes` is what the blocks that are worth learning would take without a model.
  [[nodiscard]] static Course of(const ModelRows& rows, Subject subject, double bytes) {
    const double bytes_per_row = bytes / rows.count();
    if (bytes_per_row < 12) return {};
    // A probe looks up the losses of many positions, so that model stays narrow.
    const double enough_for_widest = subject == Subject::distances ? 800 : 1200;
    const unsigned width = bytes_per_row < 400                                               ? 32
                           : subject == Subject::losses || bytes_per_row < enough_for_widest ? 64
                                                                                             : 128;
    return {width, static_cast<std::uint64_t>(std::min(14000 * std::sqrt(bytes), 7e7))};
  }
};

}  // namespace crownhead
