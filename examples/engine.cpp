// How an engine in C++ uses the tables. CMakeLists.txt beside this file builds it.
//
//   crownhead generate --pieces 4 --dtw --dir tables && ./engine_cpp tables

#include <iostream>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/catalogue.hpp"

using namespace crownhead;

/// Near the leaves a search takes only what is in memory; nearer the root it may wait for the disk.
static std::optional<int> table_score(const Tablebase& tables, const Position& position, int depth) {
  const std::optional<Outcome> outcome = depth < 3 ? tables.cached_wdl(position) : tables.find_wdl(position);
  return outcome ? std::optional(1000 * static_cast<int>(*outcome)) : std::nullopt;
}

int main(int argc, char** argv) try {
  const Variant english = variant_named("english");
  const Tablebase tables(argc > 1 ? argv[1] : default_folder(), english, {.cache_bytes = 64 << 20});

  const Position position = parse_fen(english, "W:WK19,K23:B12,K28");  // First Position
  const RatedMove best = rated_moves(tables, position).front();
  std::cout << "score " << table_score(tables, position, 8).value_or(0) << ", best move "
            << move_text(english, position, best.move) << ", dtw " << (best.value.dtw ? best.value.dtw->count : -1)
            << '\n';
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
