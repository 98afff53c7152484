#pragma once

#include "crownhead/analysis/filter.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// A tablebase with draw rules or without, for questions that are the same either way. A bare position has used none
/// of its counts. It refers to the tablebase, and throws as that does.
class AnyTablebase {
 public:
  AnyTablebase(const Tablebase& plain) : plain_(plain) {}
  AnyTablebase(const RuledTablebase& ruled) : plain_(ruled.plain()), ruled_(&ruled) {}

  [[nodiscard]] const Tablebase& plain() const { return plain_; }
  /// Null without draw rules.
  [[nodiscard]] const RuledTablebase* ruled() const { return ruled_; }
  [[nodiscard]] const Variant& variant() const { return plain_.variant(); }

  [[nodiscard]] GameState start(const Position& position) const {
    return ruled_ != nullptr ? ruled_->referee().start(position) : GameState{position};
  }
  /// None once the game is over, by a count too.
  [[nodiscard]] MoveList moves(const GameState& state) const;
  [[nodiscard]] GameState after(const GameState& state, const Move& move) const {
    return ruled_ != nullptr ? ruled_->referee().after(state, move) : GameState{play(state.position, move)};
  }
  /// With its counts.
  [[nodiscard]] std::string fen(const GameState& state) const;

  [[nodiscard]] Outcome wdl(const GameState& state) const {
    return ruled_ != nullptr ? ruled_->wdl(state) : plain_.wdl(state.position);
  }
  [[nodiscard]] Outcome wdl(const Position& position) const { return wdl(start(position)); }
  [[nodiscard]] Value probe(const Position& position) const;
  /// Nothing for a draw, or without its tables.
  [[nodiscard]] std::optional<Plies> distance(const GameState& state, Metric metric) const;
  [[nodiscard]] std::optional<Plies> distance(const Position& position, Metric metric) const {
    return distance(start(position), metric);
  }
  /// The distance of a win or a loss. Throws as require() does.
  [[nodiscard]] Plies length(const GameState& state, Metric metric) const;
  /// Under draw rules it has the counts alone.
  [[nodiscard]] TableSummary summary(TableId table) const {
    return ruled_ != nullptr ? ruled_->summary(table) : plain_.summary(table);
  }

  /// Throws unless the table and all behind it are there: LimitExceeded for a distance that draw rules do not have.
  void require(TableId table) const;
  /// The same for all that it takes to follow play for so many plies from fresh counts.
  void require_play(Material material, int plies) const;

 private:
  void require_ruled(TableId table) const;

  const Tablebase& plain_;
  const RuledTablebase* ruled_ = nullptr;
};

/// The passes() of filter.hpp, for either kind.
[[nodiscard]] bool passes(const AnyTablebase& tablebase, const Filter& filter, const Position& position);

}  // namespace crownhead
