#include "crownhead/analysis/reasons.hpp"

#include <map>

#include "analysis/find/sample.hpp"
#include "crownhead/analysis/claim.hpp"
#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// Holds a reason against its definition by brute force. It shares only the rules and the tables with the reasoner.
class ReasonCheck {
 public:
  ReasonCheck(const Tablebase& tables, const GameState& state, const Move& move)
      : tables_(tables),
        referee_(tables.referee()),
        board_(tables.variant().board()),
        state_(state),
        move_(move),
        after_(referee_.after(state, move)),
        side_(state.position.to_move),
        result_(tables.wdl(state)) {}

  [[nodiscard]] bool holds(const Reason& reason) const {
    if (reason.kind == ReasonKind::count) return count_decides();
    if (for_side(after_) == result_) return merit_holds(reason.kind, reason.line);
    if (reason.line.empty()) return at_post(reason.kind, move_.from) && post_is_needed(reason.kind);
    const ReasonCheck reply(tables_, after_, reason.line.front());
    return reply.for_side(reply.after_) == reply.result_ &&
           reply.merit_holds(reason.kind, {reason.line.begin() + 1, reason.line.end()});
  }

 private:
  [[nodiscard]] Outcome for_side(const GameState& at) const {
    return at.position.to_move == side_ ? tables_.wdl(at) : reversed(tables_.wdl(at));
  }
  [[nodiscard]] int lead(const GameState& at) const {
    return at.position.army(side_).all().size() - at.position.army(opponent(side_)).all().size();
  }
  [[nodiscard]] GameState passed(const GameState& at) const { return referee_.start(at.position.passed()); }

  [[nodiscard]] GameState replayed(GameState at, const std::vector<Move>& line) const {
    for (const Move& move : line) {
      REQUIRE(std::ranges::count(referee_.moves(at), move) == 1);
      at = referee_.after(at, move);
    }
    return at;
  }

  /// Whether the side can come to such a lead with nothing hanging, while the other only ever captures.
  [[nodiscard]] bool forces_lead(const GameState& at, int wanted, int plies = 12) const {
    const MoveList moves = referee_.moves(at);
    const auto goes_on = [&](const Move& move) {
      return plies > 0 && forces_lead(referee_.after(at, move), wanted, plies - 1);
    };
    if (for_side(at) < result_) return false;
    if (at.position.to_move == side_) return lead(at) >= wanted || std::ranges::any_of(moves, goes_on);
    return !moves.empty() && moves[0].is_capture() ? std::ranges::all_of(moves, goes_on) : lead(at) >= wanted;
  }

  [[nodiscard]] bool crowns_within(const GameState& at, int plies) const {
    if (at.position.army(side_).kings.size() > state_.position.army(side_).kings.size()) return true;
    const MoveList moves = referee_.moves(at);
    const auto goes_on = [&](const Move& move) { return crowns_within(referee_.after(at, move), plies - 1); };
    if (plies == 0 || moves.empty() || for_side(at) < result_) return false;
    return at.position.to_move == side_ ? std::ranges::any_of(moves, goes_on) : std::ranges::all_of(moves, goes_on);
  }

  [[nodiscard]] bool at_post(ReasonKind kind, Square square) const {
    if (kind == ReasonKind::long_diagonal) return board_.cell(square).file == board_.cell(square).rank;
    const auto [file, rank] = board_.cell(square);
    return std::min(file, 7 - file) + std::min(rank, 7 - rank) == 1;
  }
  [[nodiscard]] bool post_is_needed(ReasonKind kind) const {
    return std::ranges::all_of(referee_.moves(state_), [&](const Move& move) {
      const GameState after = referee_.after(state_, move);
      bool is_held = false;
      for (const Square king : after.position.army(side_).kings) is_held = is_held || at_post(kind, king);
      return is_held || for_side(after) < result_;
    });
  }

  /// With equal numbers, the side to move has it if the pieces' ranks add up to an odd number.
  [[nodiscard]] bool has_the_move(const Position& position) const {
    int ranks = 0;
    for (const Square square : position.occupied()) ranks += board_.cell(square).rank;
    return position.white.all().size() == position.black.all().size() &&
           (ranks % 2 == 1) == (position.to_move == side_);
  }

  [[nodiscard]] bool count_decides() const {
    const auto is_changed = [&](const Move& move) {
      const GameState after = referee_.after(state_, move);
      return tables_.wdl(after) != tables_.plain().wdl(after.position);
    };
    return for_side(after_) == Outcome::win ? std::ranges::any_of(referee_.moves(state_), is_changed)
                                            : is_changed(move_);
  }

  [[nodiscard]] bool is_classic(const Position& position) const {
    return std::ranges::any_of(classic_positions(), [&](const Classic& classic) {
      return classic.fen == to_fen(tables_.variant(), position) ||
             classic.fen == to_fen(tables_.variant(), turned(board_, position));
    });
  }

  [[nodiscard]] bool holds_a_piece() const {
    const MoveList replies = referee_.moves(after_);
    bool is_held = false;
    for (const Square piece : after_.position.mover().all()) {
      is_held = is_held || std::ranges::all_of(replies, [&](const Move& reply) {
                  return reply.from != piece || forces_lead(referee_.after(after_, reply), lead(state_) + 1);
                });
    }
    return is_held;
  }

  [[nodiscard]] bool merit_holds(ReasonKind kind, const std::vector<Move>& line) const {
    if (kind == ReasonKind::threat)
      return lead(replayed(passed(after_), line)) > lead(state_) && forces_lead(passed(after_), lead(state_) + 1);
    if (kind == ReasonKind::guard) {
      const GameState end = replayed(passed(state_), line);
      return lead(end) < lead(state_) && for_side(end) < result_;
    }
    const GameState end = replayed(after_, line);
    const int gain = lead(end) - lead(state_);
    const bool is_losing = tables_.variant().rules().losing;
    const bool gave = end.position.army(side_).all().size() < state_.position.army(side_).all().size();
    const auto is_trapped = [&](const Move& reply) { return forces_lead(referee_.after(after_, reply), lead(end)); };
    switch (kind) {
      case ReasonKind::shot: return gave && gain > 0 && forces_lead(after_, lead(end));
      case ReasonKind::gain:
        return gain > 0 && (move_.is_capture() ? forces_lead(after_, lead(end))
                                               : std::ranges::all_of(referee_.moves(after_), is_trapped));
      case ReasonKind::exchange: return gave && gain == 0 && (is_losing || forces_lead(after_, lead(end)));
      case ReasonKind::sacrifice:
        return gain < 0 && can_capture(tables_.variant(), after_.position) && for_side(end) >= result_;
      case ReasonKind::classic: return is_classic(end.position);
      case ReasonKind::opposition: return has_the_move(end.position) && for_side(passed(end)) < result_;
      case ReasonKind::zugzwang: return end.position.to_move != side_ && for_side(passed(end)) < result_;
      case ReasonKind::long_diagonal:
      case ReasonKind::double_corner: return at_post(kind, move_.to) && post_is_needed(kind);
      case ReasonKind::runaway: return crowns_within(after_, 6);
      case ReasonKind::block: return holds_a_piece();
      default: return false;
    }
  }

  const Tablebase& tables_;
  const Referee& referee_;
  const Board& board_;
  GameState state_;
  Move move_;
  GameState after_;
  Colour side_;
  Outcome result_;
};

void check_reasons(const Tablebase& tables, const GameState& state, std::map<ReasonKind, int>& seen) {
  const Reasoner reasoner(tables, tables.variant());
  for (const Move& move : tables.referee().moves(state)) {
    for (const Reason& reason : reasoner.reasons_for(state, move)) {
      ++seen[reason.kind];
      if (ReasonCheck(tables, state, move).holds(reason)) continue;
      FAIL(tables.variant().name() << ' ' << to_fen(tables.referee(), state) << ' '
                                   << move_text(tables.variant(), state.position, move) << ' ' << reason.text);
    }
  }
}

Tablebase official_tables(const Variant& variant, int pieces) {
  return shared_tables(
      variant,
      {.materials = materials_up_to(variant, pieces), .dtc = true, .draw_rules = *official_draw_rules(variant)});
}

std::string reasons_of(const Tablebase& tables, const std::string& fen, const std::string& move) {
  const GameState state = parse_fen(tables.referee(), fen);
  return reasons_text(
      Reasoner(tables, tables.variant()).reasons_for(state, parse_move(tables.variant(), state.position, move)));
}

TEST_CASE("Every reason holds on random positions, and every kind is given", "[large]") {
  std::map<ReasonKind, int> seen;
  const auto check_some = [&](const Tablebase& tables, int pieces, int count, int quiet_plies = 0) {
    const std::vector<Material> materials = materials_up_to(tables.variant(), pieces);
    for (const Position& position : random_positions(tables, materials, {}, count, {.seed = 7})) {
      const bool is_white = (*position.occupied().begin()).index % 2 == 0;
      check_reasons(
          tables,
          tables.referee().start(is_white ? position : turned(tables.variant().board(), position), {quiet_plies}),
          seen);
    }
  };
  const Variant english = variant_named("english");
  check_some(shared_tables(english, 5), 5, 3000);
  check_some(shared_tables(english, 4), 4, 6000);
  for (const char* const name : {"russian", "italian", "english-breakthrough", "russian-losing"})
    check_some(shared_tables(variant_named(name), 4), 4, 1500);
  check_some(official_tables(english, 3), 3, 1000, 70);
  check_some(official_tables(variant_named("frisian"), 3), 3, 500);
  check_reasons(shared_tables(english, 4), parse_fen(Referee(english), "W:WK19,K26:B12,K28"), seen);
  for (int kind = 0; kind <= static_cast<int>(ReasonKind::guard); ++kind) {
    INFO(name_of(static_cast<ReasonKind>(kind)));
    CHECK(seen[static_cast<ReasonKind>(kind)] > 0);
  }
}

TEST_CASE("Reasons are in a player's words") {
  const Tablebase english = shared_tables(variant_named("english"), 4);
  CHECK(reasons_of(english, "W:WK19,K23:B12,K28", "23-26") == "keeps the opposition");
  CHECK(reasons_of(english, "W:WK19,K23:B12,K28", "19-16") == "allows 12x19x26, which takes two kings");
  CHECK_THAT(reasons_of(english, "W:WK19,K26:B12,K28", "26-23"), ContainsSubstring("reaches First Position"));
  CHECK(reasons_of(english, "W:WK1:BK32", "1-5").empty());
  CHECK(reasons_of(english, "B:WK14,K15:BK32", "32-27").empty());
}

TEST_CASE("Without the tables there is no reason") {
  const TempFolder folder;
  CHECK(reasons_of(Tablebase(folder.path(), variant_named("english")), "W:WK19,K23:B12,K28", "23-26").empty());
}

TEST_CASE("The duals of a solver who moves second are not those of the first move") {
  const Tablebase tables = shared_tables(variant_named("english"), 3, true);
  const Solution solution = solution_of(tables, parse_fen(tables.variant(), "B:WK14,K15:BK32"));
  REQUIRE(!solution.main.moves.at(1).duals.empty());
  const std::string main = solution_paragraphs(tables.variant(), solution).front().text;
  CHECK_THAT(main, ContainsSubstring("In place of 1... ") && !ContainsSubstring("first move"));
}

}  // namespace
}  // namespace crownhead::test
