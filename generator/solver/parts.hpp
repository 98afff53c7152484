#pragma once

#include "indexing/axis.hpp"

namespace crownhead {

/// A range cut into nearly equal parts of at most `most` places, on multiples of `unit`.
class Parts {
 public:
  Parts(IndexRange range, std::uint64_t most, std::uint64_t unit)
      : range_(range), unit_(unit), count_((range.size() + most - 1) / most) {}

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] IndexRange operator[](std::size_t part) const { return {start(part), start(part + 1)}; }

 private:
  [[nodiscard]] ArmyIndex start(std::size_t part) const {
    return range_.begin + range_.size() / unit_ * part / count_ * unit_;
  }

  IndexRange range_;
  std::uint64_t unit_;
  std::size_t count_;
};

/// The run with that place, when a range is cut into runs of `most` places, rounded down to one `unit` or more.
[[nodiscard]] inline IndexRange run_holding(IndexRange range, std::uint64_t most, std::uint64_t unit, ArmyIndex place) {
  const std::uint64_t length = std::max<std::uint64_t>(most / unit, 1) * unit;
  const ArmyIndex begin = place - (place - range.begin) % length;
  return {begin, std::min(range.end, begin + length)};
}

}  // namespace crownhead
