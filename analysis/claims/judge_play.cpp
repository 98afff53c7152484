#include "analysis/claims/judge_play.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/find/required_tables.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

/// A game that is over needs no table, however full the board.
std::optional<Outcome> final_outcome(const Tablebase& tablebase, const GameState& state) {
  const Referee& referee = tablebase.referee();
  return referee.moves(state).empty() ? std::optional(referee.final_outcome(state)) : std::nullopt;
}

/// Each check says whether the claim may still be true. One that a search leaves open also marks it as undecided.
class PlayJudge {
 public:
  /// Without an oracle, a missing table is thrown.
  PlayJudge(const Tablebase& tablebase, const PlayClaim& claim, Oracle* oracle)
      : tablebase_(tablebase),
        referee_(tablebase.referee()),
        variant_(tablebase.variant()),
        claim_(claim),
        oracle_(oracle),
        start_(start_of(referee_, claim)) {}

  Judgement run() {
    try {
      // What the rules alone decide comes first, so that it needs no table.
      const bool may_hold =
          claim_.move ? move_holds() : line_is_as_written() && position_holds() && line_keeps_result();
      if (may_hold && undecided_) judgement_.verdict = ClaimVerdict::unknown;
    } catch (const IllegalMove& fault) {
      refute(states_.size() > 1 ? fmt::format("at ply {}, {}", states_.size(), fault.what()) : fault.what());
    }
    judgement_.draw_rules = referee_.rules();
    if (judgement_.verdict != ClaimVerdict::unknown) {
      judgement_.source = searched_.empty() ? ValueSource::table : ValueSource::search;
    }
    return judgement_;
  }

  /// Shows why a position is not what was claimed. Nothing unless it is decided.
  std::optional<Counterexample> counterexample(const GameState& state, Outcome claimed) {
    if (const std::optional<Outcome> outcome = final_outcome(tablebase_, state)) return example_at(state, *outcome, {});
    return answer_to(state, best_move(state), proof_of(state).at_most < claimed);
  }

 private:
  [[nodiscard]] Counterexample example_at(const GameState& state, Outcome outcome,
                                          std::vector<std::string> refutation) const {
    return {state.position, outcome, std::move(refutation), to_fen(referee_, state)};
  }

  bool refute(std::string reason, std::optional<Counterexample> example = std::nullopt) {
    judgement_.verdict = ClaimVerdict::refuted;
    judgement_.reason = std::move(reason);
    if (example) judgement_.counterexamples = {*std::move(example)};
    return false;
  }

  void note_refuting(const GameState& state, Proof proof) {
    if (proof != Proof{}) judgement_.refuted_by.emplace_back(state, proof);
  }

  /// Null for a state that is left to the tables.
  const ProofResult* searched(const GameState& state) {
    return oracle_ == nullptr || tablebase_.find_wdl(state) ? nullptr : &search(state);
  }

  const ProofResult& search(const GameState& state) {
    if (!searched_.contains(state)) searched_[state] = oracle_->prove(state);
    return searched_[state];
  }

  Proof proof_of(const GameState& state) {
    if (const std::optional<Outcome> outcome = final_outcome(tablebase_, state)) return Proof::of(*outcome);
    const ProofResult* const result = searched(state);
    return result != nullptr ? together(result->proof, tablebase_.bounds(state)) : Proof::of(tablebase_.wdl(state));
  }

  /// Names the draw rule that makes a value what it is, if one does.
  [[nodiscard]] std::string cause_of(const GameState& state) const {
    const bool is_stored =
        !final_outcome(tablebase_, state) && tablebase_.plain().find_wdl(state.position) && tablebase_.find_wdl(state);
    const std::optional<DrawRule> rule = is_stored ? deciding_rule(tablebase_, state) : referee_.drawn_by(state);
    return rule ? fmt::format(" by the {}", name_of(*rule)) : "";
  }

  bool may_be(Proof proof, Outcome claimed) {
    undecided_ = undecided_ || !proof.outcome();
    return !excludes(proof, claimed);
  }

  /// For a position that has a move. It goes by the result alone, so that a verdict reads the same whatever distance
  /// tables the folder has.
  Move best_move(const GameState& state) {
    const auto reply = [&](const Move& move) { return tablebase_.wdl(referee_.after(state, move)); };
    if (oracle_ == nullptr) return std::ranges::min(referee_.moves(state), {}, reply);
    if (search(state).moves.empty()) throw LimitExceeded("the position cannot be searched");
    return search(state).moves.front().move;
  }

  bool has_outcome(const GameState& state, std::optional<Outcome> claimed, std::string_view what) {
    if (!claimed || may_be(proof_of(state), *claimed)) return true;
    const Proof truth = proof_of(state);
    note_refuting(state, truth);
    std::string reason =
        fmt::format("{} is {}{}, not a {}", what, proof_text(truth), cause_of(state), name_of(*claimed));
    if (truth.at_least > *claimed && !truth.outcome())
      reason += ", by " + move_text(variant_, state.position, best_move(state));
    return refute(std::move(reason), counterexample(state, *claimed));
  }

  /// The move, and the reply that shows what it is worth. Nothing unless the position is decided.
  std::optional<Counterexample> answer_to(const GameState& state, const Move& move, bool with_reply = true) {
    const std::optional<Outcome> outcome = proof_of(state).outcome();
    if (!outcome) return std::nullopt;
    Counterexample example = example_at(state, *outcome, {move_text(variant_, state.position, move)});
    const GameState after = referee_.after(state, move);
    if (!with_reply || final_outcome(tablebase_, after)) return example;
    example.refutation.push_back(move_text(variant_, after.position, best_move(after)));
    return example;
  }

  bool move_holds() {
    const Position& position = claim_.position;
    const Move move = parse_move(referee_, start_, *claim_.move);
    const GameState after = referee_.after(start_, move);
    const Proof own = judgement_.proof = reversed(proof_of(after));
    if (claim_.wdl && !may_be(own, *claim_.wdl)) {
      note_refuting(after, reversed(own));
      return refute(
          fmt::format("{} gives {}{}, not a {}", *claim_.move, proof_text(own), cause_of(after), name_of(*claim_.wdl)),
          answer_to(start_, move));
    }
    if (!claim_.only_move) return true;
    for (const ProvedMove& rival : rivals_of(move)) {
      if (rival.proof.at_least >= own.at_most) {
        note_refuting(after, reversed(own));
        note_refuting(referee_.after(start_, rival.move), reversed({.at_least = rival.proof.at_least}));
        return refute(fmt::format("it is not the only move: {} gives {}", move_text(variant_, position, rival.move),
                                  proof_text(rival.proof)),
                      answer_to(start_, rival.move, false));
      }
      undecided_ = undecided_ || rival.proof.at_most >= own.at_least;
    }
    return true;
  }

  /// The other moves, best first.
  std::vector<ProvedMove> rivals_of(const Move& move) {
    std::vector<ProvedMove> rivals;
    if (oracle_ != nullptr) {
      rivals = (searched_[start_] = oracle_->prove_moves(start_, search(start_))).moves;
      undecided_ = undecided_ || rivals.empty();
    } else {
      for (const RatedMove& rated : rated_moves(tablebase_, start_))
        rivals.push_back({rated.move, Proof::of(rated.value.wdl)});
    }
    std::erase_if(rivals, [&](const ProvedMove& rival) { return rival.move == move; });
    return rivals;
  }

  bool line_is_as_written() {
    for (const std::string& text : claim_.line) {
      moves_.push_back(parse_move(referee_, states_.back(), text));
      states_.push_back(referee_.after(states_.back(), moves_.back()));
    }
    const GameState& end = states_.back();
    const bool gives_counts = referee_.rules().any() && std::ranges::count(claim_.ends_in_fen, ':') > 2;
    if (claim_.ends_in &&
        (gives_counts ? end != parse_fen(referee_, claim_.ends_in_fen) : end.position != claim_.ends_in)) {
      return refute("the line ends in " + to_fen(referee_, end));
    }
    return !claim_.legal_moves || has_just_these_moves(states_.back(), *claim_.legal_moves);
  }

  bool has_just_these_moves(const GameState& state, const std::vector<std::string>& texts) {
    std::set<std::string> legal;
    std::set<std::string> listed;
    for (const Move& move : referee_.moves(state)) legal.insert(move_text(variant_, state.position, move));
    for (const std::string& text : texts)
      listed.insert(move_text(variant_, state.position, parse_move(referee_, state, text)));
    return listed == legal || refute(fmt::format("the legal moves are {}", fmt::join(legal, " ")));
  }

  bool position_holds() {
    if (claim_.wdl) judgement_.proof = proof_of(start_);
    return has_outcome(start_, claim_.wdl, "the position") && has_distance(Metric::dtw, claim_.dtw) &&
           has_distance(Metric::dtc, claim_.dtc) && best_play_passes_through();
  }

  /// That refutes any claim about the way to its end.
  bool is_drawn() {
    const bool drawn = proof_of(start_).outcome() == Outcome::draw;
    if (drawn) note_refuting(start_, Proof::of(Outcome::draw));
    return drawn;
  }

  bool has_distance(Metric metric, std::optional<Plies> claimed) {
    if (!claimed) return true;
    if (is_drawn()) return refute("the position is a draw, which has no length");
    if (searched(start_) != nullptr) return undecided_ = true;
    const Value value =
        final_outcome(tablebase_, start_) ? Value{.dtw = Plies{0}, .dtc = Plies{0}} : tablebase_.probe(start_);
    const std::optional<Plies> length = metric == Metric::dtw ? value.dtw : value.dtc;
    if (!length && oracle_ != nullptr) return undecided_ = true;
    if (!length) {
      require_tables(tablebase_, {Material::of(start_.position), metric});
      if (!referee_.rules().any()) throw tablebase_.missing({Material::of(start_.position), metric});
      judgement_.reason = fmt::format("no table has its {} {}", name_of(metric), rules_text(referee_.rules()));
      return undecided_ = true;
    }
    return length == claimed ||
           refute(fmt::format("its {} is {}, not {}", name_of(metric), length->count, claimed->count));
  }

  bool best_play_passes_through() {
    if (!claim_.passes_through) return true;
    if (is_drawn()) return refute("the position is a draw, which has no best line");
    if (oracle_ != nullptr) return undecided_ = true;
    const Line line = best_line(tablebase_, start_);
    Position at = claim_.position;
    for (const Move& move : line.moves) {
      at = play(at, move);
      if (Material::of(at) == claim_.passes_through || Material::of(at.passed()) == claim_.passes_through) return true;
    }
    return refute("best play never comes to " + name_of(*claim_.passes_through),
                  example_at(start_, line.outcome, line_text(variant_, claim_.position, line.moves)));
  }

  bool line_keeps_result() {
    for (std::size_t ply = 0; claim_.wdl && ply < moves_.size(); ++ply) {
      const Outcome before = ply % 2 == 0 ? *claim_.wdl : reversed(*claim_.wdl);
      const Proof after = reversed(proof_of(states_[ply + 1]));
      if (may_be(after, before)) continue;
      note_refuting(states_[ply + 1], reversed(after));
      if (proof_of(states_[ply]).outcome() != before) {
        return refute(fmt::format("at ply {}, {} gives {}, not a {}", ply + 1, claim_.line[ply], proof_text(after),
                                  name_of(before)));
      }
      return refute(fmt::format("at ply {}, {} turns a {} into {}{}", ply + 1, claim_.line[ply], name_of(before),
                                proof_text(after), cause_of(states_[ply + 1])),
                    answer_to(states_[ply], moves_[ply]));
    }
    return has_outcome(states_.back(), claim_.end_wdl, "the end of the line");
  }

  const Tablebase& tablebase_;
  const Referee& referee_;
  const Variant& variant_;
  const PlayClaim& claim_;
  Oracle* oracle_;
  GameState start_;
  std::map<GameState, ProofResult> searched_;
  bool undecided_ = false;
  std::vector<GameState> states_{start_};
  std::vector<Move> moves_;
  Judgement judgement_;
};

}  // namespace

Counterexample counterexample_to(const Tablebase& tablebase, const GameState& state, Outcome claimed) {
  return PlayJudge(tablebase, {state.position}, nullptr).counterexample(state, claimed).value();
}

GameState start_of(const Referee& referee, const PlayClaim& claim) {
  return claim.fen.empty() ? referee.start(claim.position) : parse_fen(referee, claim.fen);
}

Judgement judge_play(const Tablebase& tablebase, const PlayClaim& claim) {
  return PlayJudge(tablebase, claim, nullptr).run();
}

Judgement judge_play_by_proof(Oracle& oracle, const PlayClaim& claim) {
  try {
    return PlayJudge(oracle.tablebase(), claim, &oracle).run();
  } catch (const LimitExceeded&) {
    return {ClaimVerdict::unknown};
  }
}

}  // namespace crownhead
