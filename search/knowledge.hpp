#pragma once

#include <utility>

#include "search/evaluation.hpp"
#include "search/tables.hpp"
#include "search/transpositions.hpp"

namespace crownhead::searching {

/// All that outlasts a single search.
struct Knowledge {
  Knowledge(Variant game, const Tablebase* tablebase, std::size_t memory)
      : variant(std::move(game)), evaluation(variant), tables(tablebase), transpositions(memory) {}

  Variant variant;
  Evaluation evaluation;
  Tables tables;
  Transpositions transpositions;
};

}  // namespace crownhead::searching
