#include "explorer/lidraughts.hpp"

#include <fmt/format.h>

#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead::explorer {
namespace {

/// For the side to move in the state, as in chess: 2 is a win, and 1 a win that the draw rules make a draw.
Json panel_entry(const Oracle& oracle, const GameState& state) {
  const Referee& referee = oracle.referee();
  const Tablebase& tablebase = oracle.tablebase();
  const std::optional<Value> value = within_tables([&] { return tablebase.probe(state); });
  const bool is_over = referee.moves(state).empty() && !referee.drawn_by(state);
  const bool is_usual_end = !referee.variant().rules().losing && !referee.variant().is_won_by_king(state.position);
  const Outcome end = referee.final_outcome(state);
  Json json{{"wdl", nullptr},
            {"dtz", nullptr},
            {"dtm", nullptr},
            {"checkmate", is_over && is_usual_end},
            {"stalemate", false},
            {"variant_win", is_over && end == Outcome::win},
            {"variant_loss", is_over && !is_usual_end && end == Outcome::loss},
            {"insufficient_material", false}};
  if (!value) return json;
  const int sign = static_cast<int>(value->wdl);
  json["wdl"] = sign != 0 ? 2 * sign : static_cast<int>(value->wdl_without_rules.value_or(Outcome::draw));
  const std::optional<Plies> dtw = value->dtw ? value->dtw : value->dtw_without_rules;
  if (sign == 0 || value->dtc) json["dtz"] = sign * value->dtc.value_or(Plies{}).count;
  if (sign == 0 || dtw) json["dtm"] = sign * dtw.value_or(Plies{}).count;
  return json;
}

}  // namespace

std::string variant_of_lidraughts(std::string_view key) {
  if (key == "standard" || key == "fromPosition") return "international";
  if (key == "antidraughts") return "international-losing";
  return key == "breakthrough" ? "international-breakthrough" : std::string(key);
}

Json lidraughts_body(const Subject& subject) {
  const auto& [oracle, state] = subject;
  const Variant& variant = oracle.referee().variant();
  const Position& position = state.position;
  if (variant.is_in_play(position) && position.piece_count() <= max_pieces) {
    for (const Metric metric : {Metric::dtc, Metric::dtw}) oracle.on_demand().try_for({Material::of(position), metric});
  }
  std::vector<AnsweredMove> moves = oracle.ask(state, {.moves = true}).moves.value_or(std::vector<AnsweredMove>{});
  Json json = panel_entry(oracle, state);
  json["moves"] = Json::array();
  for (const AnsweredMove& answered : moves) {
    std::string uci;
    const std::vector<Route> routes = routes_of(variant, position, answered.move);
    for (const Square square : routes.front()) uci += fmt::format("{:02}", square_number(variant, square));
    Json entry{{"uci", uci},
               {"san", move_text(variant, position, answered.move)},
               {"zeroing", converts(position, answered.move)}};
    entry.update(panel_entry(oracle, answered.after));
    json["moves"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace crownhead::explorer
