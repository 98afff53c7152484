#pragma once

#include <optional>
#include <vector>

#include "analysis/ruled_details.hpp"
#include "crownhead/analysis/solution.hpp"
#include "crownhead/probe/best_play.hpp"

namespace crownhead {

/// What is wanted of a position besides its value.
struct Asked {
  bool moves = false;
  bool line = false;
  bool dtw = false;  ///< a win or a loss must have this distance
  bool dtc = false;  ///< likewise
};

/// What the tables say about a position.
struct Answer {
  Position position;
  Value value;
  std::optional<std::vector<RatedMove>> moves;
  std::optional<Line> line;
  std::optional<RuledDetails> ruled;  ///< if all the rest is under draw rules
  std::optional<Solution> solution;
};

/// Throws MissingTable for anything asked that the folder cannot tell, and otherwise as Tablebase::probe does.
[[nodiscard]] Answer look_up(const Tablebase& tablebase, const Position& position, Asked asked);

/// The tables of distances that look_up() turns to once it knows the outcome.
[[nodiscard]] std::vector<TableId> distance_tables(const Position& position, Asked asked);

}  // namespace crownhead
