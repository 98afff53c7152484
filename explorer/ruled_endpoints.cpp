#include "explorer/ruled_endpoints.hpp"

#include <nlohmann/json.hpp>

#include "crownhead/notation/game_state.hpp"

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
