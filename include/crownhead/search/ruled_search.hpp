#pragma once

#include "crownhead/probe/tablebase.hpp"
#include "crownhead/search/search.hpp"

namespace crownhead {

/// A search's result in which the values and the line are under draw rules.
struct RuledSearchResult : SearchResult {
  std::optional<Outcome> wdl_without_rules;  ///< if that is proved
  std::optional<DrawRule> rule;              ///< if both values are proved, and differ
  std::optional<Plies> plies_to_spare;       ///< as in RuledValue
};

/// As Searcher::search, under the referee's rules. `tables` may be null, and may lack any table.
///
/// What is proved comes from the tables under the rules, from following every line with its counts, and from those
/// proofs of the searcher's that no rule can undo. The searcher chooses among the moves that this leaves, and its
/// guesses know no count. If a count has run out, the result is a draw, and there is still a move.
[[nodiscard]] RuledSearchResult search_under_rules(Searcher& searcher, const Referee& referee,
                                                   const RuledTablebase* tables, const GameState& state,
                                                   const SearchLimits& limits, std::span<const Position> history = {});

}  // namespace crownhead
