#include "notation/pdn_tags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "platform/text.hpp"

namespace crownhead {
namespace {

constexpr auto italian_tags = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"Dati", "Event"}, {"Evento", "Event"}, {"Bianco", "White"}, {"Nero", "Black"}, {"Risultato", "Result"}});

auto find_tag(auto& tags, std::string_view name) {
  return std::ranges::find_if(tags, [&](const PdnTag& given) {
    const auto translates = [&](const auto& names) {
      return same_tag_name(names.first, given.name) && same_tag_name(names.second, name);
    };
    return same_tag_name(given.name, name) || std::ranges::any_of(italian_tags, translates);
  });
}

}  // namespace

bool same_tag_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return (x | 0x20) == (y | 0x20); });
}

std::optional<std::size_t> first_tag_of_next_game(std::span<const PdnToken> tags, const PdnToken& next) {
  const auto first_named = [&](const PdnToken& like) -> std::size_t {
    return std::ranges::find_if(tags, [&](const PdnToken& tag) { return same_tag_name(tag.name, like.name); }) -
           tags.begin();
  };
  const std::size_t twin = first_named(next);
  if (twin == tags.size()) return std::nullopt;
  if (next.after_blank_line) return tags.size();
  for (std::size_t at = tags.size() - 1; at > twin; --at) {
    if (tags[at].after_blank_line) return at;
  }
  // Within one block, some programs repeat Event or White. A game has only one position and one result.
  const bool is_position = same_tag_name(next.name, "FEN");
  const std::size_t position = first_named({.name = "FEN"});
  if (twin == 0 && position < tags.size() && !is_position) return tags.size();
  if (!is_position && !same_tag_name(next.name, "Result")) return std::nullopt;
  for (std::size_t at = twin + 1; at < tags.size(); ++at) {
    if (first_named(tags[at]) < at) return at;
  }
  // An Event opens a game, if the one before is complete.
  const std::size_t event = first_named({.name = "Event"});
  if (is_position && event > std::max(position, first_named({.name = "Result"}))) return event;
  return is_position || twin == 0 ? std::optional(tags.size()) : std::nullopt;
}

std::string_view PdnGame::tag(std::string_view name) const {
  const auto found = find_tag(tags, name);
  return found == tags.end() ? std::string_view{} : trimmed(found->value);
}

void PdnGame::set_tag(std::string_view name, std::string value) {
  const auto found = find_tag(tags, name);
  (found == tags.end() ? tags.emplace_back(PdnTag{std::string(name)}) : *found).value = std::move(value);
}

std::string PdnGame::title() const {
  const auto named = [&](std::string_view name) {
    const std::string_view value = tag(name);
    // Problem books fill the players' tags with the colours.
    return value == "?" || value == "-" || value == name || value == "Red" ? std::string_view{} : value;
  };
  std::string text(named("Event"));
  if (named("White").empty() || named("Black").empty()) return text;
  return fmt::format("{}{}{} - {}", text, text.empty() ? "" : ": ", named("White"), named("Black"));
}

}  // namespace crownhead
