#include "analysis/any_tablebase.hpp"

#include <fmt/format.h>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/run_states.hpp"
#include "indexing/tables_behind.hpp"

namespace crownhead {

MoveList AnyTablebase::moves(const GameState& state) const {
  if (ruled_ == nullptr) return legal_moves(variant(), state.position);
  return state.plies_left() == 0 ? MoveList{} : ruled_->referee().moves(state);
}

std::string AnyTablebase::fen(const GameState& state) const {
  return ruled_ != nullptr ? to_fen(ruled_->referee(), state) : to_fen(variant(), state.position);
}

Value AnyTablebase::probe(const Position& position) const {
  if (ruled_ == nullptr) return plain_.probe(position);
  const RuledValue value = ruled_->probe(start(position));
  return {.wdl = value.wdl, .dtc = value.dtc};
}

std::optional<Plies> AnyTablebase::distance(const GameState& state, Metric metric) const {
  if (ruled_ == nullptr) return plain_.distance(state.position, metric);
  return metric == Metric::dtc ? ruled_->probe(state).dtc : std::nullopt;
}

Plies AnyTablebase::length(const GameState& state, Metric metric) const {
  if (const std::optional<Plies> known = distance(state, metric)) return *known;
  const TableId table{Material::of(state.position), metric};
  if (ruled_ != nullptr) require(table);
  throw MissingTable(plain_.folder(), variant(), table);
}

void AnyTablebase::require(TableId table) const {
  if (ruled_ != nullptr && table.metric == Metric::dtw) {
    throw LimitExceeded("there is no dtw under draw rules; the only length is the metric dtc");
  }
  if (ruled_ != nullptr && table.metric == Metric::dtc &&
      limits_of(ruled_->referee().rules(), table.material).is_ending()) {
    throw LimitExceeded(
        fmt::format("{} has no dtc under draw rules, as an ending count runs", name_of(table.material)));
  }
  if (ruled_ != nullptr) return require_ruled(table);
  for (const TableId behind : tables_behind(variant(), table)) {
    if (!plain_.has(behind)) throw MissingTable(plain_.folder(), variant(), behind);
  }
}

void AnyTablebase::require_ruled(TableId table) const {
  for (const TableId behind : tables_behind(variant(), table)) {
    if (!ruled_->has(behind)) throw MissingRuledTable(plain_.folder(), variant(), ruled_->referee().rules(), behind);
  }
  AnyTablebase(plain_).require({table.material});
}

void AnyTablebase::require_play(Material material, int plies) const {
  if (ruled_ == nullptr) return;
  require_ruled({material, Metric::dtc});
  // A capture or a crowning starts the counts afresh, so another material's are used only by the ply after it.
  if (plies < 2) return;
  for (const TableId behind : tables_behind(variant(), {material})) require_ruled({behind.material, Metric::dtc});
}

}  // namespace crownhead
