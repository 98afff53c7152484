#pragma once

#include "verify/rows/black_strip.hpp"

namespace crownhead::checking {

/// A capture of White's, and the columns in which it is legal.
struct RowCapture {
  Army white;  ///< afterwards
  Army victims;
  std::uint64_t priority;
  Cells cells;
};

/// What legal_captures() gives for each of these positions, but that a capture with two routes may be there twice.
/// The list is the caller's so that it can be used again.
void list_row_captures(const BlackStrip& strip, const Army& white, const Cells& positions,
                       std::vector<RowCapture>& captures);

}  // namespace crownhead::checking
