#include "crownhead/notation/game_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/notation/move_text.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {

Move parse_move(const Referee& referee, const GameState& state, std::string_view text) {
  const Move move = parse_move(referee.variant(), state.position, text);
  if (const std::optional<DrawRule> rule = referee.drawn_by(state)) {
    throw IllegalMove(fmt::format("{} comes after the {} has drawn the game", text, name_of(*rule)));
  }
  if (referee.bars(state, move)) throw IllegalMove(fmt::format("{} breaks the king limit", text));
  return move;
}

void require_rule_choice(std::string_view choice) {
  if (choice == "auto" || choice == "none" || choice == "official" || choice == "lidraughts") return;
  throw InvalidVariant(fmt::format("the draw rules are auto, none, official or lidraughts, not {}", excerpt(choice)));
}

std::optional<DrawRules> load_draw_rules(const Variant& variant, std::string_view set) {
  require_rule_choice(set);
  if (set == "auto") throw InvalidVariant("auto is no set of draw rules, but a choice among them; see RuleChoice");
  if (set == "none") return std::nullopt;
  std::optional<DrawRules> rules = set == "official" ? official_draw_rules(variant) : built_in_draw_rules(variant, set);
  if (rules) return rules;
  throw InvalidVariant(fmt::format("no {} draw rules are known for {}; {}", set, variant.name(),
                                   set == "official" ? "a rule file can state them under [draw_rules]"
                                                     : "they are for international, frisian, russian and brazilian"));
}

RuleChoice::RuleChoice(const Variant& variant, std::string_view choice)
    : for_games_(
          (choice == "auto" ? official_draw_rules(variant) : load_draw_rules(variant, choice)).value_or(DrawRules{})),
      for_positions_(choice != "auto" || for_games_.king_limit > 0 ? for_games_ : DrawRules{}) {}

bool RuleChoice::takes_for_a_game(const Variant& variant, std::string_view fen) const {
  if (for_games_.any() == for_positions_.any() || std::ranges::count(fen, ':') <= 2) return false;
  UsedCounts used;
  std::ignore = parse_fen(variant, fen, used);
  return used.quiet > 0 || used.ending > 0;
}

}  // namespace crownhead
