#include "explorer/ruled_endpoints.hpp"

#include <nlohmann/json.hpp>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "explorer/board_json.hpp"
#include "explorer/endpoints.hpp"

namespace crownhead::explorer {

RuledInquiry::RuledInquiry(const Inquiry& inquiry, const DrawRules& rules)
    : inquiry_(inquiry),
      tablebase_(inquiry.tablebase, rules, std::size_t{32} << 20),
      builder_(tablebase_, inquiry.on_demand, {{}, inquiry.may_build, inquiry.deadline}) {}

Json RuledInquiry::answer_body(std::string_view fen, Asked asked) {
  const GameState state = parse_fen(tablebase_.referee(), fen);
  if (Clock::now() > inquiry_.deadline) throw OutOfTime("the request ran out of time; ask for less at once");
  const BuildWatch::Scope scope(inquiry_.watch);
  const Answer answer = builder_.look_up(state, asked);
  Json json = answer_json(inquiry_.variant(), answer);
  if (asked.line) json["fens"] = answer.ruled->line_fens;
  return json;
}

Json RuledInquiry::unrated_body(const GameState& state, const std::exception& fault) const {
  const Referee& referee = tablebase_.referee();
  const auto unrated = [&](const GameState& at) {
    return Json{{"fen", to_fen(referee, at)}, {"wdl", nullptr}, {"dtw", nullptr}, {"dtc", nullptr}};
  };
  Json view = unrated(state);
  view["missing"] = error_json(fault);
  view["moves"] = Json::array();
  if (state.position.piece_count() > 2 * max_pieces || referee.drawn_by(state)) return view;
  for (const Move& move : referee.moves(state)) {
    Json entry = unrated(referee.after(state, move));
    entry["move"] = move_text(referee.variant(), state.position, move);
    entry["only_move"] = false;
    view["moves"].push_back(std::move(entry));
  }
  return view;
}

Json RuledInquiry::view_body(std::string_view fen) {
  const Referee& referee = tablebase_.referee();
  const GameState state = parse_fen(referee, fen);
  Json view;
  try {
    view = answer_body(fen, {.moves = true});
    view["missing"] = nullptr;
  } catch (const MissingTable& fault) {
    view = unrated_body(state, fault);
  } catch (const MissingRuledTable& fault) {
    view = unrated_body(state, fault);
  } catch (const LimitExceeded& fault) {
    view = unrated_body(state, fault);
  }
  for (Json& entry : view["moves"]) {
    const Move move = parse_move(referee.variant(), state.position, entry["move"].get<std::string>());
    add_routes(entry, referee.variant(), state.position, move);
  }
  const auto left = [](int plies) { return plies == no_count ? Json() : Json(plies); };
  view["counts"] = {{"quiet_left", left(state.quiet_left)}, {"ending_left", left(state.ending_left)}};
  view["material"] = state.position.has_both_sides() ? Json(name_of(Material::of(state.position))) : Json();
  return view;
}

Json RuledInquiry::stats_body(Material material) {
  const BuildWatch::Scope scope(inquiry_.watch);
  return stats_json(inquiry_.variant(), builder_.answer([&] { return MaterialStats(tablebase_, material); }));
}

Json RuledInquiry::all_stats_body() {
  Json materials = Json::array();
  for (const Material material : tablebase_.materials()) materials.push_back(stats_body(material));
  return {{"materials", std::move(materials)}};
}

}  // namespace crownhead::explorer
