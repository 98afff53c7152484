#pragma once

#include <algorithm>
#include <cstdint>

#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// The distances that a check takes in. It always takes in the outcome.
struct Distances {
  bool dtw = false;
  bool dtc = false;

  [[nodiscard]] bool any() const { return dtw || dtc; }
  [[nodiscard]] bool has(Metric metric) const { return metric == Metric::wdl || (metric == Metric::dtw ? dtw : dtc); }
};

/// A Value in few bytes. A distance is 0 for a draw, and when it is not checked.
struct CheckedValue {
  Outcome wdl = Outcome::draw;
  std::uint16_t dtw = 0;
  std::uint16_t dtc = 0;

  friend bool operator==(const CheckedValue&, const CheckedValue&) = default;
};

[[nodiscard]] inline CheckedValue probe_checked(const Tablebase& tablebase, const Position& position,
                                                Distances distances) {
  if (!distances.any()) return {tablebase.wdl(position)};
  const Value value = tablebase.probe(position);
  const auto plies = [](bool wanted, std::optional<Plies> distance) {
    return wanted && distance ? distance->count : std::uint16_t{0};
  };
  return {value.wdl, plies(distances.dtw, value.dtw), plies(distances.dtc, value.dtc)};
}

/// The definition of a value: what a position is worth, given what each of its moves leads to.
class BestMove {
 public:
  explicit BestMove(Distances distances) : distances_(distances) {}

  void offer(CheckedValue reply, bool converts) {
    const Outcome outcome = reversed(reply.wdl);
    if (distances_.any() && outcome != Outcome::draw)
      offer_lengths(outcome, reply.dtw + 1, converts ? 1 : reply.dtc + 1);
    outcome_ = std::max(outcome_, outcome);
    any_move_ = true;
  }

  /// Whether no further move can make a difference.
  [[nodiscard]] bool settled() const { return outcome_ == Outcome::win && !distances_.any(); }

  [[nodiscard]] CheckedValue value(const Variant& variant) const {
    if (!any_move_) return {variant.outcome_without_moves()};
    if (outcome_ == Outcome::draw) return {};
    return {outcome_, static_cast<std::uint16_t>(distances_.dtw ? dtw_ : 0),
            static_cast<std::uint16_t>(distances_.dtc ? dtc_ : 0)};
  }

 private:
  void offer_lengths(Outcome outcome, int dtw, int dtc) {
    if (outcome > outcome_) {
      dtw_ = dtw;
      dtc_ = dtc;
    } else if (outcome == outcome_) {
      dtw_ = outcome == Outcome::win ? std::min(dtw_, dtw) : std::max(dtw_, dtw);
      dtc_ = outcome == Outcome::win ? std::min(dtc_, dtc) : std::max(dtc_, dtc);
    }
  }

  Distances distances_;
  Outcome outcome_ = Outcome::loss;
  bool any_move_ = false;
  int dtw_ = 0;
  int dtc_ = 0;
};

}  // namespace crownhead
