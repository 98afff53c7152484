#pragma once

#include <utility>

#include "crownhead/search/evaluation.hpp"
#include "crownhead/search/tables.hpp"
#include "crownhead/search/transpositions.hpp"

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
