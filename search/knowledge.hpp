#pragma once

#include <optional>
#include <utility>

#include "search/evaluation.hpp"
#include "search/tables.hpp"
#include "search/transpositions.hpp"

namespace crownhead::searching {

/// All that outlasts a single search.
class Knowledge {
 public:
  Knowledge(Variant game, const Tablebase* tablebase, const SearcherOptions& given)
      : variant(std::move(game)),
        options(given),
        evaluation(variant),
        tables(tablebase),
        transpositions(options.memory),
        tablebase_(tablebase) {}

  /// Made when first needed: many searches end without it.
  Prover& prover() {
    const std::size_t memory = options.proof_memory != 0 ? options.proof_memory : options.memory;
    if (!prover_) prover_ = tablebase_ != nullptr ? Prover(*tablebase_, memory) : Prover(variant, memory);
    return *prover_;
  }

  void clear() {
    transpositions.clear();
    tables = Tables(tablebase_);
    prover_.reset();
  }

  Variant variant;
  SearcherOptions options;
  Evaluation evaluation;
  Tables tables;
  Transpositions transpositions;

 private:
  const Tablebase* tablebase_;
  std::optional<Prover> prover_;
};

}  // namespace crownhead::searching
