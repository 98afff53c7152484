#pragma once

#include "crownhead/analysis/book.hpp"

namespace crownhead::cli {

struct ReportForm {
  bool brief;  ///< only what is wrong
  bool why;    ///< with the reasons
};

void print_game_json(const std::string& file, const PdnGame& game, const GameReport& report);

/// For people: the verdict, then a line for each remark. `brief` leaves out duals and only moves.
void print_game_report(const PdnGame& game, const GameReport& report, ReportForm form);

}  // namespace crownhead::cli
