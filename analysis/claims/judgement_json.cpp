#include "analysis/claims/judgement_json.hpp"

#include "analysis/claims/judge_play.hpp"
#include "crownhead/notation/game_state.hpp"

namespace crownhead {

Json judgement_json(const Claim& claim, const Judgement& judgement) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const bool of_set = std::holds_alternative<SetClaim>(claim.about) && judgement.verdict != ClaimVerdict::unknown;
  Json json{{"name", claim.name},
            {"verdict", name_of(judgement.verdict)},
            {"variant", claim.variant.name()},
            {"fen", nullptr},
            {"reason", or_null(judgement.reason)},
            {"positions", of_set ? Json(judgement.positions) : Json()},
            {"against", of_set ? Json(judgement.against) : Json()},
            {"counterexamples", Json::array()},
            {"needs", Json::array()},
            {"command", or_null(judgement.command)},
            {"statement", or_null(claim.statement)},
            {"reading", or_null(claim.reading)},
            {"correction", or_null(claim.correction)},
            {"source", or_null(claim.source)},
            {"value_source", json_of(judgement.source)},
            {"at_least", nullptr},
            {"at_most", nullptr},
            {"draw_rules", judgement.draw_rules.name}};
  if (const auto* const play = std::get_if<PlayClaim>(&claim.about)) {
    const Referee referee(claim.variant, judgement.draw_rules);
    json["fen"] = to_fen(referee, referee.rules().any() ? start_of(referee, *play) : GameState{play->position});
    add_bounds(json, judgement.proof);
  }
  for (const Counterexample& example : judgement.counterexamples) {
    json["counterexamples"].push_back(
        {{"fen", example.fen}, {"wdl", name_of(example.wdl)}, {"refutation", example.refutation}});
  }
  for (const TableId table : judgement.needs) json["needs"].push_back(file_name(table));
  for (const std::filesystem::path& file : judgement.certificates) json["certificates"].push_back(file.string());
  if (judgement.without_rules) json["verdict_without_rules"] = name_of(*judgement.without_rules);
  return json;
}

}  // namespace crownhead
