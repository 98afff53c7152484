#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "compression/bytes.hpp"
#include "compression/code.hpp"
#include "indexing/table_index.hpp"

namespace crownhead {

/// How often each value occurs in a table or a part of one, forced captures included.
class Tally {
 public:
  struct Longest {
    Code code;
    TableCell cell;  ///< the first that has it
  };

  void add(Code code, std::uint64_t positions);
  /// Keeps the cell if it is the longest win or loss so far. The order of the calls makes no difference.
  void offer(Longest candidate);
  void merge(const Tally& other);

  /// By the number of the code.
  [[nodiscard]] const std::vector<std::uint64_t>& counts() const { return counts_; }
  [[nodiscard]] std::uint64_t count(Outcome outcome) const;
  [[nodiscard]] std::uint64_t total() const;
  [[nodiscard]] const std::optional<Longest>& longest(Outcome outcome) const {
    return longest_[outcome == Outcome::win ? 1 : 0];
  }

  void write(Bytes& bytes) const;
  [[nodiscard]] static Tally read(ByteReader& reader);

 private:
  std::vector<std::uint64_t> counts_;
  std::array<std::optional<Longest>, 2> longest_;
};

}  // namespace crownhead
