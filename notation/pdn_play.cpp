#include "crownhead/notation/pdn_play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "notation/typed_text.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// The counts are for whoever plays the line under draw rules.
Position set_up_position(const Variant& variant, const PdnMove& setup) {
  UsedCounts counts;
  return parse_fen(variant, setup.text, counts);
}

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
      if (written.kind != PdnMove::Kind::move) {
        nodes_.push_back({parent, index, std::nullopt, set_up(written, before)});
        continue;
      }
      for (const Move& move : moves_matching(variant_, before, written.text)) {
        nodes_.push_back({parent, index, move, play(before, move)});
      }
    }
    if (nodes_.size() == end && written.after_dots && answers_some_move(written)) return false;
    if (nodes_.size() == end) std::ignore = parse_move(variant_, nodes_[live_].after, written.text);  // says why not
    if (nodes_.size() > end + max_readings) {
      nodes_.resize(end);
      throw IllegalMove(fmt::format("{} leaves the game with more than {} readings; write captures in full",
                                    excerpt(written.text), max_readings));
    }
    live_ = end;
    return true;
  }

  [[nodiscard]] Position set_up(const PdnMove& written, Position before) const {
    if (written.kind == PdnMove::Kind::none) return before;
    if (!is_null_move(written)) return set_up_position(variant_, written);
    before.to_move = written.text[0] == 'W' ? Colour::white : Colour::black;
    return before;
  }

  /// Whether the dots before it can have stood for a move.
  [[nodiscard]] bool answers_some_move(const PdnMove& written) const {
    const Position& before = nodes_[live_].after;
    return std::ranges::any_of(legal_moves(variant_, before), [&](const Move& unknown) {
      return !moves_matching(variant_, play(before, unknown), written.text).empty();
    });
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
      if (node.move) {
        result.moves.push_back({node.index, nodes_[node.parent].after, *node.move, agree_after && agree()});
      } else if (agree_after) {
        result.setups.push_back({node.index, node.after});
      }
    }
    std::ranges::reverse(result.setups);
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

}  // namespace

bool is_null_move(const PdnMove& setup) { return setup.text == "W::" || setup.text == "B::"; }

MoveNumbers numbers_of(const Variant& variant, const PdnGame& game, const Position& start) {
  const auto first_move = std::ranges::find(game.main.moves, PdnMove::Kind::move, &PdnMove::kind);
  if (first_move == game.main.moves.end() || first_move->number.empty()) return {variant, start};
  const std::string& first = first_move->number;
  std::uint16_t from = 1;
  std::from_chars(first.data(), first.data() + first.size(), from);
  // After "1. h6:f8" comes "2. a7-b6", and not "2. a7-b6 3. a3-b2", if the first move is really a reply.
  const auto has_number = [&](int later) {
    return game.main.moves.end() - first_move > later && !first_move[later].number.empty() &&
           !first_move[later].number.ends_with("...") && first_move[later].number != first;
  };
  return {from, first.ends_with("...") || (has_number(1) && !has_number(2))};
}

std::optional<std::string> written_number(const PdnLine& line, std::size_t index) {
  const std::string& own = line.moves[index].number;
  const std::string& earlier = line.moves[index > 0 ? index - 1 : 0].number;
  if (own.empty() && (earlier.empty() || earlier.ends_with("..."))) return std::nullopt;
  std::string number = own.empty() || (index > 0 && own == earlier && !own.ends_with("...")) ? earlier + ".." : own;
  return number.erase(0, std::min(number.find_first_not_of('0'), number.find('.') - 1));
}

std::optional<PdnMove> first_setup(const PdnGame& game) {
  if (const std::string_view fen = game.tag("FEN"); !fen.empty() && fen != "?") {
    return PdnMove{.kind = PdnMove::Kind::setup, .text = std::string(fen), .line = game.fen_line};
  }
  if (game.main.moves.empty()) return std::nullopt;
  const PdnMove& first = game.main.moves.front();
  if (first.kind != PdnMove::Kind::setup || is_null_move(first)) return std::nullopt;
  return PdnMove{.kind = first.kind, .text = first.text, .line = first.line};
}

Position start_of(const Variant& variant, const PdnGame& game) {
  const std::optional<PdnMove> setup = first_setup(game);
  return setup ? set_up_position(variant, *setup) : variant.start();
}

std::optional<Outcome> outcome_of_result(const Variant& variant, std::string_view result, Colour side) {
  std::string text;
  for (const char c : lower_case(plainly_typed(result.substr(0, 32)))) {
    if (c != ' ' && c != '!') text += c == ':' ? '-' : c == ',' ? '.' : c;
  }
  if (text.ends_with('.')) text.pop_back();
  if (text.starts_with("and")) text.erase(0, 3);
  const auto is = [&](std::initializer_list<std::string_view> forms) {
    return std::ranges::find(forms, text) != forms.end();
  };
  const auto won_by = [&](Colour winner) { return winner == side ? Outcome::win : Outcome::loss; };
  if (is({"1/2-1/2", "1-1", "1/2", "0.5-0.5", "0.5", "=", "=-=", "draw", "drawn", "remise"})) return Outcome::draw;
  if (is({"1-0", "2-0", "1.0-0.0"})) return won_by(variant.customs().first_to_move);
  if (is({"0-1", "0-2", "0.0-1.0"})) return won_by(opponent(variant.customs().first_to_move));
  if (is({"whitewins", "whitewin", "whitewon"})) return won_by(Colour::white);
  if (is({"blackwins", "blackwin", "blackwon", "redwins", "redwin", "redwon"})) return won_by(Colour::black);
  return std::nullopt;
}

bool is_no_result(std::string_view result) {
  return result.empty() || result == "*" || result == "?" || result == "-" || result == "0-0";
}

Replay replay(const Variant& variant, const Position& start, const PdnLine& line) {
  return Replayer(variant, start, line).run();
}

}  // namespace crownhead
