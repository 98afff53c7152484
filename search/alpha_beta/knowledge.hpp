#pragma once

#include <optional>
#include <utility>

#include "search/alpha_beta/transpositions.hpp"
#include "search/game.hpp"

namespace crownhead::searching {

/// All that outlasts a single search.
class Knowledge {
 public:
  Knowledge(Referee referee, std::optional<Tablebase> tablebase, const SearcherOptions& given)
      : game(std::move(referee), std::move(tablebase)), options(given), transpositions(options.memory) {}

  /// Made when first needed: many searches end without it.
  Prover& prover() {
    const std::size_t memory = options.proof_memory != 0 ? options.proof_memory : options.memory;
    const std::optional<Tablebase>& tablebase = game.tables.tablebase();
    if (!prover_) prover_ = tablebase ? Prover(*tablebase, memory) : Prover(game.referee, memory);
    return *prover_;
  }

  void clear() {
    transpositions.clear();
    if (game.tables.tablebase()) game.tables.tablebase()->refresh();
    prover_.reset();
  }

  Game game;
  SearcherOptions options;
  Transpositions transpositions;

 private:
  std::optional<Prover> prover_;
};

}  // namespace crownhead::searching
