#pragma once

#include <string>
#include <vector>

#include "crownhead/rules/referee.hpp"

namespace crownhead {

/// What draw rules add to the value of a position or a move.
struct RuledRemarks {
  std::string fen;  ///< with its counts; of a move, the position after it
  Outcome wdl_without_rules = Outcome::draw;
  std::optional<Plies> plies_to_spare;
};

/// What draw rules add to an answer.
struct RuledDetails {
  std::string rules;
  RuledRemarks position;
  std::optional<DrawRule> rule;
  std::vector<RuledRemarks> moves;  ///< as in the answer
  std::vector<std::string> line_fens;
};

}  // namespace crownhead
