#include "crownhead/rules/draw_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"

namespace crownhead {
namespace {

constexpr SidePattern kings_alone(int count) { return {{count, count}, {0, 0}}; }
constexpr SidePattern lone_king = kings_alone(1);
constexpr SidePattern with_a_king{.kings = {1}};
constexpr SidePattern two_with_a_king{.kings = {1}, .pieces = {1, 2}};
constexpr SidePattern three_with_a_king{.kings = {1}, .pieces = {3, 3}};

/// FMJD Annex 1, 6.2 to 6.4.
std::vector<Ending> international_endings(bool lidraughts) {
  if (lidraughts) return {{three_with_a_king, lone_king, {}, 32, 1}, {two_with_a_king, lone_king, {}, 10, 2}};
  return {{three_with_a_king, lone_king, {}, 32, 1, Cap::weak_holds_diagonal, 10},
          {two_with_a_king, lone_king, {}, 10, 1}};
}

/// FMJD section 64, 7.2.4 to 7.2.8.
std::vector<Ending> russian_endings(bool lidraughts) {
  const std::optional<int> quiet = lidraughts ? std::optional(no_count) : std::nullopt;
  std::vector<Ending> endings{{two_with_a_king, lone_king, {}, 10, 1},
                              {kings_alone(3), lone_king, {}, 60, 0, Cap::weak_holds_diagonal, 10},
                              {three_with_a_king, lone_king, {}, 60, 0, Cap::weak_holds_diagonal, 10}};
  if (lidraughts) {
    // The site has one count, whose limit is 30 for three kings, and for any three while the lone king holds the
    // diagonal.
    for (Ending& three : std::span(endings).subspan(1)) {
      three.quiet = no_count;
      three.capped_limit = 30;
    }
    endings[1].plies = 30;
  }
  for (const auto& [pieces, plies] : {std::pair(NumberRange{4, 5}, 60), std::pair(NumberRange{6, 7}, 120)}) {
    if (lidraughts) endings.push_back({{.men = {0, 0}}, lone_king, pieces, plies});
    endings.push_back({.strong = with_a_king, .weak = with_a_king, .pieces = pieces, .plies = plies, .quiet = quiet});
  }
  if (lidraughts) endings.push_back({.weak = {.kings = {0, 0}}, .quiet = no_count});
  return endings;
}

std::optional<DrawRules> draw_rules_named(std::string_view variant, std::string_view set) {
  const std::string name(set);
  const bool lidraughts = set == "lidraughts";
  if (variant == "international") return DrawRules{name, 50, 0, international_endings(lidraughts)};
  if (variant == "russian" || variant == "brazilian") return DrawRules{name, 30, 0, russian_endings(lidraughts)};
  // Official Rules 2011, articles 17, 18 and 21. lidraughts agrees, so the two sets share their tables.
  if (variant == "frisian") {
    return DrawRules{"official", no_count, 3, {{kings_alone(2), lone_king, {}, 14}, {lone_king, lone_king, {}, 4}}};
  }
  if (lidraughts) return std::nullopt;
  if (variant == "english" || variant == "italian") return DrawRules{name, 80};  // WCDF 1.32, FID 10.4
  if (variant == "canadian") return DrawRules{name, 50, 0, international_endings(false)};
  if (variant == "portuguese" || variant == "spanish") {
    return DrawRules{name, 40, 0, {{kings_alone(3), lone_king, {}, 40, 0, Cap::strong_on_diagonal, 24}}};
  }
  if (variant == "pool") {
    return DrawRules{name, no_count, 0, {{kings_alone(3), lone_king, {}, 26, 0, Cap::weak_to_move, 25}}};
  }
  if (variant == "czech") return DrawRules{name, 30};
  if (variant == "turkish") return DrawRules{name, no_count, 0, {{{}, {}, {2, 2}, 1, 1}}};
  return std::nullopt;
}

}  // namespace

bool Limits::is_capped(bool mover_on_diagonal, bool waiter_on_diagonal) const {
  const bool weak_on = weak_moves ? mover_on_diagonal : waiter_on_diagonal;
  const bool strong_on = weak_moves ? waiter_on_diagonal : mover_on_diagonal;
  return (cap == Cap::weak_holds_diagonal && weak_on && !strong_on) || (cap == Cap::strong_on_diagonal && strong_on) ||
         (cap == Cap::weak_to_move && weak_moves);
}

int DrawRules::shortest_count() const {
  int shortest = quiet;
  for (const Ending& ending : endings) {
    shortest = std::min(
        {shortest, ending.cap == Cap::never ? ending.plies : ending.capped_at, ending.quiet.value_or(no_count)});
  }
  return shortest;
}

Limits DrawRules::limits(Headcount mover, Headcount waiter) const {
  for (const Ending& ending : endings) {
    if (!ending.pieces.contains(mover.kings + mover.men + waiter.kings + waiter.men)) continue;
    const bool strong_moves = ending.strong.matches(mover) && ending.weak.matches(waiter);
    if (!strong_moves && !(ending.strong.matches(waiter) && ending.weak.matches(mover))) continue;
    // Whatever starts an ending count starts the quiet count too, so one that is no shorter never runs out first.
    const int own_quiet = ending.quiet.value_or(quiet);
    return {own_quiet < ending.plies ? own_quiet : no_count,
            ending.plies,
            ending.group,
            ending.cap,
            ending.capped_at,
            !strong_moves,
            ending.capped_limit};
  }
  return {quiet};
}

std::optional<DrawRules> built_in_draw_rules(const Variant& variant, std::string_view set) {
  if (set != "official" && set != "lidraughts") return std::nullopt;
  std::optional<DrawRules> rules = draw_rules_named(variant.table_name(), set);
  return rules && variant_named(variant.table_name()).rules() == variant.rules() ? rules : std::nullopt;
}

std::optional<DrawRules> official_draw_rules(const Variant& variant) {
  const std::shared_ptr<const DrawRules>& stated = variant.rule_file().draw_rules;
  return stated ? *stated : built_in_draw_rules(variant, "official");
}

void require_playable(const Variant& variant, const DrawRules& rules) {
  const auto require = [](bool holds, const std::string& fault) {
    if (!holds) throw InvalidVariant(fault);
  };
  const auto require_count = [&](int plies) {
    require(plies == no_count || (plies >= 1 && plies <= max_count),
            fmt::format("a count has 1 to {} plies, not {}", max_count, plies));
  };
  require(!rules.name.empty() && rules.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos,
          "the name of a set of draw rules takes small letters only");
  require(rules.any() || (rules.quiet == no_count && rules.king_limit == 0 && rules.endings.empty()),
          "a set of draw rules needs another name than none");
  require_count(rules.quiet);
  require(rules.king_limit >= 0 && rules.king_limit <= max_king_limit,
          fmt::format("the king limit is at most {} moves", max_king_limit));
  require(rules.king_limit == 0 || !variant.rules().losing, "a losing game cannot have a king limit");
  for (const Ending& ending : rules.endings) {
    require_count(ending.plies);
    require_count(ending.quiet.value_or(no_count));
    require(ending.plies != no_count || (ending.group == 0 && ending.cap == Cap::never),
            "an ending needs a count before that can run on or be capped");
    require(rules.king_limit == 0 || ending.plies == no_count || ending.strong.men.most + ending.weak.men.most == 0,
            "with a king limit, only endings without men can have a count");
    require(
        ending.capped_limit == no_count ||
            (ending.cap == Cap::weak_holds_diagonal && ending.group == 0 && ending.quiet == no_count &&
             ending.capped_at <= ending.capped_limit && ending.capped_limit <= ending.plies),
        "a capped limit is for the long diagonal, lies between the cap and the count, and goes with no other count");
    if (ending.cap == Cap::never) continue;
    require(ending.capped_at >= 1 && ending.capped_at < ending.plies, "a cap lies between 0 and its ending's count");
    require(ending.cap == Cap::weak_to_move || variant.board().checkered(),
            "only a checkered board has a long diagonal");
    require(ending.weak.kings.most + ending.weak.men.most == 1 && !ending.strong.matches({1, 0}) &&
                !ending.strong.matches({0, 1}),
            "only an ending of several pieces against one can be capped");
  }
}

SquareSet long_diagonal(const Board& board) {
  SquareSet squares;
  const auto [shape, size] = board.geometry();
  for (int rank = 0; rank < size && board.checkered(); ++rank) {
    const Square square = board.square_at({shape == Shape::checkered ? rank : size - 1 - rank, rank});
    if (square != no_square) squares.insert(square);
  }
  return squares;
}

}  // namespace crownhead
