#include "analysis/answer.hpp"

#include <algorithm>

namespace crownhead {

bool first_is_only_move(std::span<const ProvedMove> moves) {
  return moves.size() > 1 && std::ranges::all_of(moves.subspan(1), [&](const ProvedMove& other) {
           return other.proof.at_most < moves[0].proof.at_least;
         });
}

Answer look_up(const Tablebase& tablebase, const Position& position, Asked asked) {
  const auto missing = [&](Metric metric) {
    return MissingTable(tablebase.folder(), tablebase.variant(), {Material::of(position), metric});
  };
  Answer answer{position};
  if (asked.line) answer.line = best_line(tablebase, position);
  answer.value = tablebase.probe(position);
  if (answer.value.wdl != Outcome::draw) {
    if (asked.dtw && !answer.value.dtw) throw missing(Metric::dtw);
    if (asked.dtc && !answer.value.dtc) throw missing(Metric::dtc);
  }
  if (asked.moves) answer.moves = rated_moves(tablebase, position);
  return answer;
}

std::vector<TableId> distance_tables(const Position& position, Asked asked) {
  std::vector<TableId> tables;
  if (asked.dtw || asked.line) tables.push_back({Material::of(position), Metric::dtw});
  if (asked.dtc) tables.push_back({Material::of(position), Metric::dtc});
  return tables;
}

}  // namespace crownhead
