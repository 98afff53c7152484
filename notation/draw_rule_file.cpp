#include "notation/draw_rule_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

[[noreturn]] void refuse_node(const toml::node& node, std::string_view fault) {
  throw InvalidVariant(fmt::format("line {}: {}", node.source().begin.line, fault));
}

const toml::table& table_with_keys(const toml::node& node, std::string_view heading,
                                   std::initializer_list<std::string_view> keys) {
  if (!node.is_table()) refuse_node(node, fmt::format("write {} as a heading, with its keys below", heading));
  for (const auto& [key, value] : *node.as_table()) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    refuse_node(value, fmt::format("unknown key {}; the keys of {} are {}", excerpt(key.str()), heading,
                                   fmt::join(keys.begin(), keys.end(), ", ")));
  }
  return *node.as_table();
}

std::optional<int> number_at(const toml::table& table, std::string_view key, int most) {
  const toml::node* const node = table.get(key);
  if (node == nullptr) return std::nullopt;
  const std::int64_t number = node->value_exact<std::int64_t>().value_or(0);
  if (number < 1 || number > most) refuse_node(*node, fmt::format("{} must be a number from 1 to {}", key, most));
  return static_cast<int>(number);
}

/// "KKMvK", the larger side first.
std::pair<SidePattern, SidePattern> sides_of(const toml::node& node) {
  std::array<Headcount, 2> sides{};
  std::size_t side = 0;
  bool sound = true;
  for (const char letter : node.value_or(std::string_view{})) {
    switch (letter | 0x20) {
      case 'k': ++sides[side].kings; break;
      case 'm': ++sides[side].men; break;
      default: sound = sound && (letter | 0x20) == 'v' && side == 0; side = 1;
    }
  }
  if (!sound || sides[0] == Headcount{} || sides[1] == Headcount{}) {
    refuse_node(node, R"(materials must be a list like ["KKvK", "KMvK"])");
  }
  if (sides[0].kings + sides[0].men < sides[1].kings + sides[1].men) std::swap(sides[0], sides[1]);
  const auto exactly = [](Headcount count) { return SidePattern{{count.kings, count.kings}, {count.men, count.men}}; };
  return {exactly(sides[0]), exactly(sides[1])};
}

void add_endings(const toml::node& node, std::vector<Ending>& endings) {
  const toml::table& table =
      table_with_keys(node, "[[draw_rules.ending]]", {"materials", "plies", "group", "cap", "cap_while"});
  const toml::array* const materials = table["materials"].as_array();
  const std::optional<int> plies = number_at(table, "plies", max_count);
  if (materials == nullptr || materials->empty() || !plies) {
    refuse_node(node, R"(an ending needs plies, and materials like ["KKvK", "KMvK"])");
  }
  Ending ending{.plies = *plies,
                .group = number_at(table, "group", max_count).value_or(0),
                .capped_at = number_at(table, "cap", max_count).value_or(0)};
  if (table.contains("cap") || table.contains("cap_while")) {
    constexpr std::array<std::string_view, 3> words{"weak-holds-diagonal", "strong-on-diagonal", "weak-to-move"};
    const auto found = std::ranges::find(words, table["cap_while"].value_or(std::string_view{}));
    if (found == words.end() || ending.capped_at == 0) {
      refuse_node(node, fmt::format("cap goes with cap_while, which is one of {}", fmt::join(words, ", ")));
    }
    ending.cap = static_cast<Cap>(1 + (found - words.begin()));
  }
  for (const toml::node& material : *materials) {
    std::tie(ending.strong, ending.weak) = sides_of(material);
    endings.push_back(ending);
  }
}

}  // namespace

std::optional<DrawRules> read_draw_rules(const toml::table& file, const Variant& variant) {
  const toml::node* const node = file.get("draw_rules");
  if (node == nullptr) return std::nullopt;
  const toml::table& table = table_with_keys(*node, "[draw_rules]", {"quiet", "king_limit", "ending"});
  DrawRules rules{"official", number_at(table, "quiet", max_count).value_or(no_count),
                  number_at(table, "king_limit", max_king_limit).value_or(0)};
  if (const toml::node* const endings = table.get("ending")) {
    if (!endings->is_array()) refuse_node(*endings, "write [[draw_rules.ending]] above each ending");
    for (const toml::node& ending : *endings->as_array()) add_endings(ending, rules.endings);
  }
  require_playable(variant, rules);
  return rules;
}

}  // namespace crownhead
