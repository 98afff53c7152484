#include "analysis/explain/conditions.hpp"

#include <fmt/format.h>

#include "analysis/find/regions.hpp"
#include "crownhead/notation/square_names.hpp"

namespace crownhead {
namespace {

/// Some of one side's pieces.
struct Subject {
  Colour colour;
  std::string_view letter;
  std::string_view one;
  std::string_view many;
  int count;
};

std::vector<Subject> subjects_in(Material material) {
  std::vector<Subject> subjects;
  for (const auto& [colour, force] : {std::pair(Colour::white, material.mover), {Colour::black, material.waiter}}) {
    if (force.kings > 0) subjects.push_back({colour, "K", "king", "kings", force.kings});
    if (force.men > 0) subjects.push_back({colour, "M", "man", "men", force.men});
    if (force.kings > 0 && force.men > 0) subjects.push_back({colour, "", "piece", "pieces", force.size()});
  }
  return subjects;
}

void add_placements(std::vector<Condition>& conditions, const Subject& subject, const Region& region) {
  const std::string_view side = name_of(subject.colour);
  const std::string_view colour = subject.colour == Colour::white ? "white" : "black";
  const std::string value = fmt::format("{}{}:{}", side.front(), subject.letter, region.name);
  if (subject.count == 1) {
    conditions.push_back({fmt::format("{}'s {} is {}", side, subject.one, region.words), "on", value});
    conditions.push_back({fmt::format("{}'s {} is not {}", side, subject.one, region.words), "off", value});
    return;
  }
  conditions.push_back({fmt::format("a {} {} is {}", colour, subject.one, region.words), "on", value});
  conditions.push_back({fmt::format("no {} {} is {}", colour, subject.one, region.words), "off", value});
  if (region.squares.size() < subject.count) return;
  conditions.push_back(
      {fmt::format("{} {}'s {} are {}", subject.count == 2 ? "both" : "all", side, subject.many, region.words),
       "within", value});
}

}  // namespace

std::vector<Condition> conditions_for(const Variant& variant, Material material) {
  std::vector<Condition> conditions;
  if (material.mover.size() == material.waiter.size() && variant.board().checkered()) {
    conditions.push_back({"White has the opposition", "opposition", "true"});
    conditions.push_back({"Black has the opposition", "opposition", "false"});
  }
  std::vector<Region> regions = regions_of(variant);
  const int ranks = rank_count(variant);
  for (int rank = 2; rank < ranks; ++rank) {
    regions.insert(regions.end(), {ranks_region(variant, rank, rank), ranks_region(variant, 1, rank),
                                   ranks_region(variant, rank, ranks)});
  }
  for (const Square square : variant.board().squares())
    regions.push_back({square_name(variant, square), "on " + square_name(variant, square), SquareSet(square)});
  const std::vector<Subject> subjects = subjects_in(material);
  for (const Region& region : regions) {
    for (const Subject& subject : subjects) add_placements(conditions, subject, region);
  }
  return conditions;
}

Filter filter_of(const Variant& variant, std::span<const Condition> conditions) {
  Filter filter;
  for (const auto& [words, key, value] : conditions) {
    if (key == "opposition") {
      filter.opposition = value == "true";
    } else {
      (key == "on" ? filter.on : key == "off" ? filter.off : filter.within).push_back(parse_placement(variant, value));
    }
  }
  return filter;
}

}  // namespace crownhead
