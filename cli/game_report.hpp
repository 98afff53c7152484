#pragma once

#include "crownhead/analysis/book.hpp"

namespace crownhead::cli {

void print_game_json(const std::string& file, const PdnGame& game, const GameReport& report);

/// For people: the verdict, then a line for each remark. `brief` leaves out duals and only moves.
void print_game_report(const PdnGame& game, const GameReport& report, bool brief);

}  // namespace crownhead::cli
