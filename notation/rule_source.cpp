#include "notation/rule_source.hpp"

#include <fmt/format.h>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {

bool is_rule_file(std::string_view name_or_path) { return lower_case(name_or_path).ends_with(".toml"); }

Variant load_variant(std::string_view name_or_path) {
  return is_rule_file(name_or_path) ? variant_in_rule_file(name_or_path) : variant_named(name_or_path);
}

std::optional<DrawRules> official_draw_rules(const Variant& variant) {
  const std::optional<DrawRules> own = is_rule_file(variant.source()) ? draw_rules_in_rule_file(variant) : std::nullopt;
  return own ? own : built_in_draw_rules(variant, "official");
}

std::optional<DrawRules> load_draw_rules(const Variant& variant, std::string_view set) {
  if (set == "none") return std::nullopt;
  if (set != "official" && set != "lidraughts") {
    throw InvalidVariant(fmt::format("the draw rules are none, official or lidraughts, not {}", excerpt(set)));
  }
  std::optional<DrawRules> rules = set == "official" ? official_draw_rules(variant) : built_in_draw_rules(variant, set);
  if (rules) return rules;
  throw InvalidVariant(fmt::format("no {} draw rules are known for {}; {}", set, variant.name(),
                                   set == "official" ? "a rule file can state them under [draw_rules]"
                                                     : "they are for international, frisian, russian and brazilian"));
}

}  // namespace crownhead
