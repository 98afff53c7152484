#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/ruled_details.hpp"
#include "crownhead/analysis/proof_terms.hpp"
#include "crownhead/analysis/solution.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/search/prover.hpp"

namespace crownhead {

/// What is wanted of a position besides its value.
struct Asked {
  bool moves = false;
  bool line = false;
  bool dtw = false;  ///< a win or a loss must have this distance
  bool dtc = false;  ///< likewise
};

/// What the tables, or a proof by search, say about a position.
struct Answer {
  Position position;
  Value value;
  std::optional<std::vector<RatedMove>> moves;
  std::optional<Line> line;
  std::optional<RuledDetails> ruled;  ///< if all the rest is under draw rules
  std::optional<Solution> solution;
  ValueSource source = ValueSource::table;
  std::optional<Move> proved_by;  ///< the move that a search's win or draw rests on
  /// In place of `moves` where the tables lack some. Not all of them need be decided.
  std::optional<std::vector<ProvedMove>> proved_moves;
};

/// Whether there is a choice, and the first of these moves, which are best first, is certainly better than the rest.
[[nodiscard]] bool first_is_only_move(std::span<const ProvedMove> moves);

/// Throws MissingTable for anything asked that the folder cannot tell, and otherwise as Tablebase::probe does.
[[nodiscard]] Answer look_up(const Tablebase& tablebase, const Position& position, Asked asked);

/// The tables of distances that look_up() turns to once it knows the outcome.
[[nodiscard]] std::vector<TableId> distance_tables(const Position& position, Asked asked);

}  // namespace crownhead
