#include "analysis/books/examination.hpp"

#include <algorithm>

#include "analysis/books/duals.hpp"

namespace crownhead {
namespace {

/// Players resign many a game on a full board, and a large file should not wait for each.
constexpr int most_pieces_for_brief_search = 16;
constexpr int most_failed_searches = 2;

/// Whether what is known under the rules contradicts a remark that holds without them.
bool is_ruled_out(const MoveRemark& remark, Proof position, std::span<const ProvedMove> moves, const Move& played) {
  if (moves.empty()) return false;
  if (std::ranges::all_of(moves, [](const ProvedMove& move) { return move.proof.outcome().has_value(); })) return true;
  if (remark.kind != MoveRemark::Kind::mistake) return excludes(position, remark.before);
  return std::ranges::find(moves, played, &ProvedMove::move)->proof.at_least >= position.at_most;
}

}  // namespace

Examination::Examination(Oracle& oracle, const PdnGame& game, const GameState& start, GameReport& report,
                         Examination* plain)
    : referee_(*report.referee),
      game_(game),
      start_(start),
      report_(report),
      plain_report_(plain != nullptr ? &plain->report_ : nullptr),
      values_(oracle, plain != nullptr ? &plain->values_ : nullptr),
      numbers_(numbers_of(referee_.variant(), game, start.position)),
      searches_briefly_(!oracle.budget().proof_seconds) {}

void Examination::run() {
  const PlayedLine played = play_line(referee_, start_, game_.main);
  // The end comes first, since what is proved there helps with all before it.
  search_line(played);
  judge_start();
  examine(game_.main, played, 0);
  if (played.fault) report_.fault = played.fault;
  if (played.has_moves() && !report_.fault) follow_main_line(played);
}

NumberedMove Examination::numbered(const PdnLine& line, const LineStep& step, int ply) const {
  return {ply, written_number(line, step.index).value_or(numbers_.of(ply - 1)),
          move_text(referee_.variant(), step.state.position, *step.move)};
}

// From the end backwards, for as long as positions are decided.
void Examination::search_line(const PlayedLine& played) {
  const bool is_too_full = !is_problem() && played.end.position.piece_count() > most_pieces_for_brief_search;
  if (!played.has_moves() || (searches_briefly_ && is_too_full) || !values_.search(played.end)) return;
  int failures = 0;
  for (auto step = played.steps.rbegin(); step != played.steps.rend() && failures < most_failed_searches; ++step) {
    if (step->move) failures = values_.search(step->state) ? 0 : failures + 1;
  }
}

void Examination::judge_start() {
  if (is_problem()) values_.search(start_);
  const std::vector<ProvedMove> moves = values_.moves_of(start_, true);
  report_.start = values_.answer_for(start_);
  for (const auto& [move, proof] : moves) {
    if (proof.at_least == Outcome::loss || proof.at_least < report_.start->proof.at_least) break;
    report_.best_moves.push_back(move_text(referee_.variant(), start_.position, move));
  }
}

void Examination::follow_main_line(const PlayedLine& played) {
  int ply = 0;
  for (const LineStep& step : played.steps) {
    if (!step.move) continue;
    ++ply;
    const GameState after = referee_.after(step.state, *step.move);
    if (const std::optional<DrawRule> rule = referee_.drawn_by(after))
      report_.drawn = {numbered(game_.main, step, ply), *rule};
    if (report_.start->value) continue;
    const std::optional<Outcome> wdl = values_.proof_of(after).outcome();
    const GameReach* const plain = plain_report_ != nullptr && plain_report_->reach ? &*plain_report_->reach : nullptr;
    if (report_.reach) {
      report_.reach->unbroken = report_.reach->unbroken && (wdl || !report_.reach->confirmed);
    } else if (wdl && step.certain) {
      report_.reach = {numbered(game_.main, step, ply), after, *wdl, values_.source_of(after)};
    } else if (plain != nullptr && plain->ply == ply) {
      report_.reach = {numbered(game_.main, step, ply), after, plain->wdl, plain->source, plain->unbroken, false};
    }
  }
  if (!played.whole) return;
  const GameState& end = played.end;
  const Proof proof = values_.proof_of(end);
  report_.ending = {end, proof, outcome_of_result(referee_.variant(), report_.result, end.position.to_move),
                    proof.outcome() ? std::optional(values_.source_of(end)) : std::nullopt,
                    values_.wdl_without_rules(end)};
}

void Examination::examine(const PdnLine& line, const PlayedLine& played, int plies_before) {
  int ply = plies_before;
  for (const LineStep& step : played.steps) {
    const int before = step.move ? ply++ : ply;
    if (!step.certain) continue;
    const PdnMove& written = line.moves[step.index];
    path_.push_back(step.index);
    if (step.move) remark_on(line, step, ply);
    if (!step.move && path_.size() == 1) solution_.clear();  // a set-up begins another
    for (std::size_t nth = 0; nth < written.variations.size(); ++nth) {
      const PlayedLine variation = play_line(referee_, step.state, written.variations[nth]);
      if (values_.proof_of(step.state).outcome()) search_line(variation);
      path_.push_back(nth);
      examine(written.variations[nth], variation, before);
      path_.pop_back();
      if (variation.fault) report_.warnings.push_back({variation.fault->line, variation.fault->cause, true});
    }
    path_.pop_back();
  }
}

void Examination::remark_on(const PdnLine& line, const LineStep& step, int ply) {
  const GameState& state = step.state;
  const GameState after = referee_.after(state, *step.move);
  const MoveRemark* plain = nullptr;
  if (plain_report_ != nullptr) {
    // Remarks are made in the order of their paths.
    const auto found = std::ranges::lower_bound(plain_report_->remarks, path_, std::less(), &MoveRemark::path);
    if (found != plain_report_->remarks.end() && found->path == path_) plain = &*found;
  }
  if (plain != nullptr && plain->kind == MoveRemark::Kind::mistake) {
    values_.search(after);
    values_.search(state);
  }
  const bool in_solution = path_.size() == 1 && is_narrow_ && is_problem();
  if (in_solution) solution_.push_back(state.position);
  const std::vector<ProvedMove> moves = values_.moves_of(state, in_solution && state.position.to_move == solver());
  std::optional<MoveRemark> remark = remark_by(moves, step, in_solution);
  if (!remark && plain != nullptr && !is_ruled_out(*plain, values_.proof_of(state), moves, *step.move)) {
    remark = *plain;
    remark->confirmed = false;
    remark->decided_by = values_.way_to_decide(values_.proof_of(state).outcome() ? after : state);
  }
  if (!remark) return;
  const bool is_mistake = remark->kind == MoveRemark::Kind::mistake;
  is_narrow_ = is_narrow_ && !(in_solution && is_mistake);
  if (is_mistake && remark->confirmed &&
      values_.wdl_without_rules(after).value_or(Outcome::win) < reversed(remark->after)) {
    remark->rule = values_.deciding_rule(after);
  }
  if (remark->confirmed && remark->kind != MoveRemark::Kind::dual) {
    remark->reasons = values_.reasons_for(state, *step.move, moves, referee_.variant());
    // Under draw rules less is known of the play that follows.
    if (remark->reasons.empty() && plain != nullptr &&
        std::pair(plain->before, plain->after) == std::pair(remark->before, remark->after))
      remark->reasons = plain->reasons;
  }
  static_cast<NumberedMove&>(*remark) = numbered(line, step, ply);
  remark->path = path_;
  remark->line = line.moves[step.index].line;
  remark->state = state;
  report_.remarks.push_back(*std::move(remark));
}

std::optional<MoveRemark> Examination::remark_by(std::span<const ProvedMove> moves, const LineStep& step,
                                                 bool in_solution) {
  if (moves.size() < 2 || moves.front().proof.at_least == Outcome::loss) return std::nullopt;
  const Outcome best = moves.front().proof.at_least;
  const Proof own = std::ranges::find(moves, *step.move, &ProvedMove::move)->proof;
  std::vector<Move> others;
  for (const auto& [move, proof] : moves) {
    if (proof.at_least == best && move != *step.move) others.push_back(move);
  }
  const bool is_decided = values_.proof_of(step.state).outcome().has_value();
  MoveRemark remark{};
  if (own.at_most < best) {
    remark.kind = MoveRemark::Kind::mistake;
    remark.after_is_bound = !own.outcome();
  } else if (own.at_least == best && is_decided && first_is_only_move(moves)) {
    remark.kind = MoveRemark::Kind::only_move;
  } else if (own.at_least == best && in_solution && step.state.position.to_move == solver()) {
    remark.kind = MoveRemark::Kind::dual;
    keep_true_duals(step.state, moves.size(), others);
    if (others.empty()) return std::nullopt;
  } else {
    return std::nullopt;
  }
  remark.before = best;
  remark.after = std::min(own.at_most, best);
  remark.before_is_bound = !is_decided && best != Outcome::win;
  for (const Move& move : others)
    remark.alternatives.push_back(move_text(referee_.variant(), step.state.position, move));
  return remark;
}

// The winner of a problem, or the side to move in one that is rightly called drawn.
std::optional<Colour> Examination::solver() const {
  const std::optional<Value>& value = report_.start->value;
  if (!value || (value->wdl == Outcome::draw && report_.claimed != Outcome::draw)) return std::nullopt;
  return value->wdl == Outcome::loss ? opponent(start_.position.to_move) : start_.position.to_move;
}

// An editor cares about a second key, and about a second way on while few moves do. Once most do, the solution is
// over, and the rest is technique.
void Examination::keep_true_duals(const GameState& state, std::size_t legal, std::vector<Move>& others) {
  if (report_.start->value->wdl != Outcome::draw) {
    std::erase_if(others, [&](const Move& move) {
      return only_wastes_time(values_.widest_tables(state), state, move, solution_);
    });
  }
  if (others.size() < 2 || 2 * (others.size() + 1) <= legal) return;
  is_narrow_ = false;
  const bool is_key = solution_.size() <= 2;
  if (!is_key) others.clear();
}

}  // namespace crownhead
