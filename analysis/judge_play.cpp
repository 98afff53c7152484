#include "analysis/judge_play.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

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

/// Each check says whether the claim may still be true. One that a search leaves open also marks it as undecided.
class PlayJudge {
 public:
  /// Without a valuer, a missing table is thrown.
  PlayJudge(const Tablebase& tablebase, const PlayClaim& claim, Valuer* valuer)
      : tablebase_(tablebase), variant_(tablebase.variant()), claim_(claim), valuer_(valuer) {}

  Judgement run() {
    try {
      // What the rules alone decide comes first, so that it needs no table.
      const bool may_hold =
          claim_.move ? move_holds() : line_is_as_written() && position_holds() && line_keeps_result();
      if (may_hold && undecided_) judgement_.verdict = ClaimVerdict::unknown;
    } catch (const IllegalMove& fault) {
      refute(positions_.size() > 1 ? fmt::format("at ply {}, {}", positions_.size(), fault.what()) : fault.what());
    }
    if (judgement_.verdict != ClaimVerdict::unknown) {
      judgement_.source = searched_.empty() ? ValueSource::table : ValueSource::search;
    }
    return judgement_;
  }

 private:
  bool refute(std::string reason, std::optional<Counterexample> counterexample = std::nullopt) {
    judgement_.verdict = ClaimVerdict::refuted;
    judgement_.reason = std::move(reason);
    if (counterexample) judgement_.counterexamples = {*std::move(counterexample)};
    return false;
  }

  /// Null for a position that is left to the tables.
  const ProofResult* searched(const Position& position) {
    if (valuer_ == nullptr || tablebase_.find_wdl(position)) return nullptr;
    if (!searched_.contains(position)) searched_[position] = valuer_->prove(position);
    return &searched_[position];
  }

  /// A game that is over needs no table, however full the board.
  Proof proof_of(const Position& position) {
    if (legal_moves(variant_, position).empty()) return Proof::of(variant_.outcome_without_moves());
    const ProofResult* const result = searched(position);
    return result != nullptr ? result->proof : Proof::of(tablebase_.wdl(position));
  }

  bool may_be(Proof proof, Outcome claimed) {
    undecided_ = undecided_ || !proof.outcome();
    return !excludes(proof, claimed);
  }

  /// For a position that has a move.
  Move best_move(const Position& position) {
    if (valuer_ == nullptr) return first_best_move(tablebase_, position);
    if (!searched_.contains(position)) searched_[position] = valuer_->prove(position);
    return searched_[position].moves.front().move;
  }

  bool has_outcome(const Position& position, std::optional<Outcome> claimed, std::string_view what) {
    if (!claimed || may_be(proof_of(position), *claimed)) return true;
    const Proof truth = proof_of(position);
    std::string reason = fmt::format("{} is {}, not a {}", what, proof_text(truth), name_of(*claimed));
    if (valuer_ == nullptr || legal_moves(variant_, position).empty()) {
      return refute(std::move(reason), counterexample_to(tablebase_, position, *claimed));
    }
    if (truth.at_least > *claimed && !truth.outcome())
      reason += ", by " + move_text(variant_, position, best_move(position));
    return refute(std::move(reason), answer_to(position, best_move(position), truth.at_most < *claimed));
  }

  /// The move, and the reply that shows what it is worth. Nothing unless the position is decided.
  std::optional<Counterexample> answer_to(const Position& position, const Move& move, bool with_reply = true) {
    const std::optional<Outcome> outcome = proof_of(position).outcome();
    if (!outcome) return std::nullopt;
    Counterexample example{position, *outcome, {move_text(variant_, position, move)}};
    const Position after = play(position, move);
    if (!with_reply || legal_moves(variant_, after).empty()) return example;
    example.refutation.push_back(move_text(variant_, after, best_move(after)));
    return example;
  }

  bool move_holds() {
    const Position& position = claim_.position;
    const Move move = parse_move(variant_, position, *claim_.move);
    const Proof own = judgement_.proof = reversed(proof_of(play(position, move)));
    if (claim_.wdl && !may_be(own, *claim_.wdl)) {
      return refute(fmt::format("{} gives {}, not a {}", *claim_.move, proof_text(own), name_of(*claim_.wdl)),
                    answer_to(position, move));
    }
    if (!claim_.only_move) return true;
    for (const ProvedMove& rival : rivals_of(move)) {
      if (rival.proof.at_least >= own.at_most) {
        return refute(fmt::format("it is not the only move: {} gives {}", move_text(variant_, position, rival.move),
                                  proof_text(rival.proof)),
                      answer_to(position, rival.move, false));
      }
      undecided_ = undecided_ || rival.proof.at_most >= own.at_least;
    }
    return true;
  }

  /// The other moves, best first.
  std::vector<ProvedMove> rivals_of(const Move& move) {
    const Position& position = claim_.position;
    std::vector<ProvedMove> rivals;
    if (valuer_ == nullptr) {
      for (const RatedMove& rated : rated_moves(tablebase_, position)) {
        rivals.push_back({rated.move, Proof::of(rated.value.wdl)});
      }
    } else {
      rivals = (searched_[position] = valuer_->prove_moves(position, valuer_->prove(position), false)).moves;
    }
    std::erase_if(rivals, [&](const ProvedMove& rival) { return rival.move == move; });
    return rivals;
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
    if (claim_.wdl) judgement_.proof = proof_of(claim_.position);
    return has_outcome(claim_.position, claim_.wdl, "the position") && has_distance(Metric::dtw, claim_.dtw) &&
           has_distance(Metric::dtc, claim_.dtc) && best_play_passes_through();
  }

  bool has_distance(Metric metric, std::optional<Plies> claimed) {
    if (!claimed) return true;
    const Position& position = claim_.position;
    if (proof_of(position).outcome() == Outcome::draw) return refute("the position is a draw, which has no length");
    if (searched(position) != nullptr) return undecided_ = true;
    const std::optional<Plies> length =
        legal_moves(variant_, position).empty() ? Plies{0} : tablebase_.distance(position, metric);
    if (!length && valuer_ != nullptr) return undecided_ = true;
    if (!length) throw MissingTable(tablebase_.folder(), variant_, {Material::of(position), metric});
    return length == claimed ||
           refute(fmt::format("its {} is {}, not {}", name_of(metric), length->count, claimed->count));
  }

  bool best_play_passes_through() {
    if (!claim_.passes_through) return true;
    if (proof_of(claim_.position).outcome() == Outcome::draw) {
      return refute("the position is a draw, which has no best line");
    }
    if (valuer_ != nullptr) return undecided_ = true;
    const Line line = best_line(tablebase_, claim_.position);
    Position at = claim_.position;
    for (const Move& move : line.moves) {
      at = play(at, move);
      if (Material::of(at) == claim_.passes_through || Material::of(at.passed()) == claim_.passes_through) return true;
    }
    return refute("best play never comes to " + name_of(*claim_.passes_through),
                  Counterexample{claim_.position, line.outcome, line_text(variant_, claim_.position, line.moves)});
  }

  bool line_keeps_result() {
    for (std::size_t ply = 0; claim_.wdl && ply < moves_.size(); ++ply) {
      const Outcome before = ply % 2 == 0 ? *claim_.wdl : reversed(*claim_.wdl);
      const Proof after = reversed(proof_of(positions_[ply + 1]));
      if (may_be(after, before)) continue;
      if (proof_of(positions_[ply]).outcome() != before) {
        return refute(fmt::format("at ply {}, {} gives {}, not a {}", ply + 1, claim_.line[ply], proof_text(after),
                                  name_of(before)));
      }
      return refute(fmt::format("at ply {}, {} turns a {} into {}", ply + 1, claim_.line[ply], name_of(before),
                                proof_text(after)),
                    answer_to(positions_[ply], moves_[ply]));
    }
    return has_outcome(positions_.back(), claim_.end_wdl, "the end of the line");
  }

  const Tablebase& tablebase_;
  const Variant& variant_;
  const PlayClaim& claim_;
  Valuer* valuer_;
  std::map<Position, ProofResult> searched_;
  bool undecided_ = false;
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

Judgement judge_play(const Tablebase& tablebase, const PlayClaim& claim) {
  return PlayJudge(tablebase, claim, nullptr).run();
}

Judgement judge_play_by_proof(Valuer& valuer, const PlayClaim& claim) {
  try {
    return PlayJudge(valuer.tablebase(), claim, &valuer).run();
  } catch (const LimitExceeded&) {
    return {ClaimVerdict::unknown};
  }
}

}  // namespace crownhead
