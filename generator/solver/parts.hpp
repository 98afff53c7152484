#pragma once

#include "crownhead/indexing/axis.hpp"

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

}  // namespace crownhead
