#include "crownhead/notation/pdn_play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// Follows every reading of a line at once, and drops those that a later move rules out.
class Replayer {
 public:
  Replayer(const Variant& variant, const Position& start, const PdnLine& line) : variant_(variant), line_(line) {
    nodes_.push_back({.after = start});
  }

  Replay run() {
    Replay result;
    for (std::size_t index = 0; index < line_.moves.size() && result.whole; ++index) {
      try {
        result.whole = step(index);
      } catch (const InvalidInput& fault) {
        result.whole = false;
        result.fault = fault_at(index, nodes_[live_].after, fault);
      }
    }
    trace_back(result);
    return result;
  }

 private:
  static constexpr std::size_t max_readings = 16;

  struct Node {
    std::size_t parent = 0;
    std::size_t index = 0;
    std::optional<Move> move;
    Position after;
  };

  bool step(std::size_t index) {
    const PdnMove& written = line_.moves[index];
    if (written.kind == PdnMove::Kind::unknown) return false;
    const std::size_t end = nodes_.size();
    for (std::size_t parent = live_; parent < end; ++parent) {
      const Position before = nodes_[parent].after;
      if (written.kind == PdnMove::Kind::setup) {
        nodes_.push_back({parent, index, std::nullopt, parse_fen(variant_, written.text)});
        continue;
      }
      for (const Move& move : moves_matching(variant_, before, written.text)) {
        nodes_.push_back({parent, index, move, play(before, move)});
      }
    }
    if (nodes_.size() == end) std::ignore = parse_move(variant_, nodes_[live_].after, written.text);  // says why not
    if (nodes_.size() > end + max_readings) {
      nodes_.resize(end);
      throw IllegalMove(fmt::format("{} leaves the game with more than {} readings; write captures in full",
                                    excerpt(written.text), max_readings));
    }
    live_ = end;
    return true;
  }

  [[nodiscard]] PdnFault fault_at(std::size_t index, const Position& before, const InvalidInput& fault) const {
    const PdnMove& written = line_.moves[index];
    if (written.kind == PdnMove::Kind::setup) return {written.line, fault.what()};
    return {written.line, fmt::format("{}'s move {}", name_of(before.to_move), fault.what())};
  }

  void trace_back(Replay& result) const {
    std::vector<std::size_t> readings;
    for (std::size_t node = live_; node < nodes_.size(); ++node) readings.push_back(node);
    const auto agree = [&] {
      return std::ranges::all_of(readings,
                                 [&](std::size_t node) { return nodes_[node].after == nodes_[readings[0]].after; });
    };
    const auto go_back = [&] {
      for (std::size_t& node : readings) node = nodes_[node].parent;
    };
    std::optional<std::size_t> unsettled;
    for (; !agree(); go_back()) unsettled = nodes_[readings[0]].index;
    result.end = nodes_[readings[0]].after;
    if (unsettled) refuse_unsettled(result, *unsettled);
    while (readings[0] != 0) {
      const Node& node = nodes_[readings[0]];
      const bool agree_after = agree();
      go_back();
      if (node.move)
        result.moves.push_back({node.index, nodes_[node.parent].after, *node.move, agree_after && agree()});
    }
    std::ranges::reverse(result.moves);
  }

  void refuse_unsettled(Replay& result, std::size_t index) const {
    result.whole = false;
    try {
      std::ignore = parse_move(variant_, result.end, line_.moves[index].text);
    } catch (const IllegalMove& fault) {
      if (!result.fault) result.fault = fault_at(index, result.end, fault);
    }
  }

  const Variant& variant_;
  const PdnLine& line_;
  std::vector<Node> nodes_;
  std::size_t live_ = 0;  ///< the nodes from here on are the readings so far
};

/// Sites use this tag for games that share a GameType, and call whatever they mainly play "Standard".
std::optional<Variant> variant_by_tag(std::string_view name) {
  if (name.empty() || name.substr(1) == "tandard" || name.substr(1) == "ormal" || name.substr(1) == "rom Position") {
    return std::nullopt;
  }
  return variant_named(name);
}

}  // namespace

std::optional<Variant> variant_of(const PdnGame& game) {
  if (std::optional<Variant> named = variant_by_tag(game.tag("Variant"))) return named;
  const std::string_view text = game.tag("GameType");
  if (text.empty() || text == "?") return std::nullopt;
  int game_type = 0;
  std::from_chars(text.begin(), text.end(), game_type);
  if (std::optional<Variant> variant = variant_of_game_type(game_type)) return variant;
  throw InvalidVariant(fmt::format("GameType {} is not a known game", excerpt(text)));
}

Position start_of(const Variant& variant, const PdnGame& game) {
  const std::string_view fen = game.tag("FEN");
  return fen.empty() ? variant.start() : parse_fen(variant, fen);
}

std::optional<Outcome> outcome_of_result(const Variant& variant, std::string_view result, Colour side) {
  std::string text;
  for (const char c : result.substr(0, 32)) {
    if (c != ' ') text += c == ':' ? '-' : c;
  }
  if (const std::size_t dash = text.find("–"); dash != std::string::npos) text.replace(dash, 3, "-");
  constexpr auto draws = std::to_array<std::string_view>({"1/2-1/2", "1-1", "½-½", "1/2", "½", "0.5-0.5"});
  if (std::ranges::find(draws, text) != draws.end()) return Outcome::draw;
  const bool first_won = text == "1-0" || text == "2-0";
  if (!first_won && text != "0-1" && text != "0-2") return std::nullopt;
  return first_won == (side == variant.customs().first_to_move) ? Outcome::win : Outcome::loss;
}

std::string_view result_text(const Variant& variant, Outcome outcome, Colour side) {
  if (outcome == Outcome::draw) return "1/2-1/2";
  return (outcome == Outcome::win) == (side == variant.customs().first_to_move) ? "1-0" : "0-1";
}

Replay replay(const Variant& variant, const Position& start, const PdnLine& line) {
  return Replayer(variant, start, line).run();
}

PdnGame game_of(const Variant& variant, const Position& start, std::span<const Move> moves,
                std::optional<Outcome> outcome) {
  PdnGame game{.result = std::string(outcome ? result_text(variant, *outcome, start.to_move) : "*")};
  const int game_type = variant.customs().game_type;
  game.tags = {{"Event", "?"},
               {"Result", game.result},
               game_type != 0 ? PdnTag{"GameType", std::to_string(game_type)} : PdnTag{"Variant", variant.name()},
               {"SetUp", "1"},
               {"FEN", to_fen(variant, start)}};
  std::size_t ply = start.to_move == variant.customs().first_to_move ? 0 : 1;
  for (std::string& text : line_text(variant, start, moves)) {
    const std::string number = ply % 2 == 0 ? fmt::format("{}.", ply / 2 + 1) : game.main.moves.empty() ? "1..." : "";
    game.main.moves.push_back({.number = number, .text = std::move(text)});
    ++ply;
  }
  return game;
}

}  // namespace crownhead
