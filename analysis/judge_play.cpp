#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "crownhead/analysis/judgement.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

/// Goes by the result alone, so that a verdict reads the same whatever distance tables the folder has.
Move first_best_move(const Tablebase& tablebase, const Position& position) {
  const MoveList moves = legal_moves(tablebase.variant(), position);
  return *std::ranges::min_element(moves, {}, [&](const Move& move) { return tablebase.wdl(play(position, move)); });
}

class PlayJudge {
 public:
  PlayJudge(const Tablebase& tablebase, const PlayClaim& claim)
      : tablebase_(tablebase), variant_(tablebase.variant()), claim_(claim) {}

  Judgement run() {
    try {
      // What the rules alone decide comes first, so that it needs no table.
      if (claim_.move ? move_holds() : line_is_as_written() && position_holds() && line_keeps_result()) return {};
    } catch (const IllegalMove& fault) {
      refute(positions_.size() > 1 ? fmt::format("at ply {}, {}", positions_.size(), fault.what()) : fault.what());
    }
    return judgement_;
  }

 private:
  bool refute(std::string reason, std::vector<Counterexample> counterexamples = {}) {
    judgement_ = {ClaimVerdict::refuted, std::move(reason), std::move(counterexamples)};
    return false;
  }

  /// A game that is over needs no table, however full the board.
  [[nodiscard]] Outcome outcome_of(const Position& position) const {
    return legal_moves(variant_, position).empty() ? variant_.outcome_without_moves() : tablebase_.wdl(position);
  }

  bool has_outcome(const Position& position, std::optional<Outcome> claimed, std::string_view what) {
    if (!claimed || outcome_of(position) == *claimed) return true;
    return refute(fmt::format("{} is a {}, not a {}", what, name_of(outcome_of(position)), name_of(*claimed)),
                  {counterexample_to(tablebase_, position, *claimed)});
  }

  /// The move, and the reply that shows what it is worth.
  [[nodiscard]] Counterexample answer_to(const Position& position, const Move& move) const {
    Counterexample example{position, outcome_of(position), {move_text(variant_, position, move)}};
    const Position after = play(position, move);
    if (legal_moves(variant_, after).empty()) return example;
    example.refutation.push_back(move_text(variant_, after, first_best_move(tablebase_, after)));
    return example;
  }

  bool move_holds() {
    const Position& position = claim_.position;
    const Move move = parse_move(variant_, position, *claim_.move);
    const Outcome outcome = reversed(outcome_of(play(position, move)));
    if (claim_.wdl && outcome != *claim_.wdl) {
      return refute(fmt::format("{} gives a {}, not a {}", *claim_.move, name_of(outcome), name_of(*claim_.wdl)),
                    {answer_to(position, move)});
    }
    if (!claim_.only_move) return true;
    for (const RatedMove& rival : rated_moves(tablebase_, position)) {
      if (rival.move == move || rival.value.wdl < outcome) continue;
      const std::string text = move_text(variant_, position, rival.move);
      return refute(fmt::format("it is not the only move: {} gives a {}", text, name_of(rival.value.wdl)),
                    {{position, outcome_of(position), {text}}});
    }
    return true;
  }

  bool line_is_as_written() {
    for (const std::string& text : claim_.line) {
      moves_.push_back(parse_move(variant_, positions_.back(), text));
      positions_.push_back(play(positions_.back(), moves_.back()));
    }
    const Position& end = positions_.back();
    if (claim_.ends_in && end != *claim_.ends_in) return refute("the line ends in " + to_fen(variant_, end));
    return !claim_.legal_moves || has_just_these_moves(end, *claim_.legal_moves);
  }

  bool has_just_these_moves(const Position& position, const std::vector<std::string>& texts) {
    std::set<std::string> legal;
    std::set<std::string> listed;
    for (const Move& move : legal_moves(variant_, position)) legal.insert(move_text(variant_, position, move));
    for (const std::string& text : texts)
      listed.insert(move_text(variant_, position, parse_move(variant_, position, text)));
    return listed == legal || refute(fmt::format("the legal moves are {}", fmt::join(legal, " ")));
  }

  bool position_holds() {
    return has_outcome(claim_.position, claim_.wdl, "the position") && has_distance(Metric::dtw, claim_.dtw) &&
           has_distance(Metric::dtc, claim_.dtc) && best_play_passes_through();
  }

  bool has_distance(Metric metric, std::optional<Plies> claimed) {
    if (!claimed) return true;
    const Position& position = claim_.position;
    const Outcome outcome = outcome_of(position);
    if (outcome == Outcome::draw) return refute("the position is a draw, which has no length");
    const std::optional<Plies> length =
        legal_moves(variant_, position).empty() ? Plies{0} : tablebase_.distance(position, metric);
    if (!length) throw MissingTable(tablebase_.folder(), variant_, {Material::of(position), metric});
    return length == claimed ||
           refute(fmt::format("its {} is {}, not {}", name_of(metric), length->count, claimed->count));
  }

  bool best_play_passes_through() {
    if (!claim_.passes_through) return true;
    const Line line = best_line(tablebase_, claim_.position);
    if (line.outcome == Outcome::draw) return refute("the position is a draw, which has no best line");
    Position at = claim_.position;
    for (const Move& move : line.moves) {
      at = play(at, move);
      if (Material::of(at) == claim_.passes_through || Material::of(at.passed()) == claim_.passes_through) return true;
    }
    return refute("best play never comes to " + name_of(*claim_.passes_through),
                  {{claim_.position, line.outcome, line_text(variant_, claim_.position, line.moves)}});
  }

  bool line_keeps_result() {
    for (std::size_t ply = 0; claim_.wdl && ply < moves_.size(); ++ply) {
      const Outcome before = outcome_of(positions_[ply]);
      const Outcome after = reversed(outcome_of(positions_[ply + 1]));
      if (after == before) continue;
      return refute(
          fmt::format("at ply {}, {} turns a {} into a {}", ply + 1, claim_.line[ply], name_of(before), name_of(after)),
          {answer_to(positions_[ply], moves_[ply])});
    }
    return has_outcome(positions_.back(), claim_.end_wdl, "the end of the line");
  }

  const Tablebase& tablebase_;
  const Variant& variant_;
  const PlayClaim& claim_;
  std::vector<Position> positions_{claim_.position};
  std::vector<Move> moves_;
  Judgement judgement_;
};

}  // namespace

Counterexample counterexample_to(const Tablebase& tablebase, const Position& position, Outcome claimed) {
  const Variant& variant = tablebase.variant();
  if (legal_moves(variant, position).empty()) return {position, variant.outcome_without_moves(), {}};
  const Move best = first_best_move(tablebase, position);
  const Position after = play(position, best);
  Counterexample example{position, tablebase.wdl(position), {move_text(variant, position, best)}};
  if (example.wdl < claimed && !legal_moves(variant, after).empty()) {
    example.refutation.push_back(move_text(variant, after, first_best_move(tablebase, after)));
  }
  return example;
}

Judgement judge_play(const Tablebase& tablebase, const PlayClaim& claim) { return PlayJudge(tablebase, claim).run(); }

}  // namespace crownhead
