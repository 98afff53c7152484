#include "crownhead/analysis/book.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>
#include <set>

#include "analysis/book_verdict.hpp"
#include "analysis/books/duals.hpp"
#include "analysis/move_number.hpp"
#include "analysis/proved_solution.hpp"
#include "analysis/valuer.hpp"
#include "crownhead/analysis/batch_on_demand.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/probe/best_play.hpp"
#include "platform/text.hpp"

namespace crownhead {

std::string_view name_of(BookVerdict verdict) {
  return std::to_array<std::string_view>({"agrees", "refuted", "unknown", "invalid"})[static_cast<int>(verdict)];
}

std::string_view name_of(MoveRemark::Kind kind) {
  return std::to_array<std::string_view>({"mistake", "only_move", "dual"})[static_cast<int>(kind)];
}

/// One variant's tables, for questions that may go unanswered.
class BookJudge::Tables {
 public:
  Tables(const std::filesystem::path& folder, const Variant& variant, const BookOptions& options)
      : tablebase_(folder, variant),
        on_demand_(tablebase_, options.on_demand, options.build_pieces),
        valuer_(tablebase_, options.proofs, options.on_demand),
        build_pieces_(options.on_demand.max_cpu_seconds > 0 ? options.build_pieces : 0) {}

  [[nodiscard]] const Variant& variant() const { return tablebase_.variant(); }
  [[nodiscard]] Valuer& valuer() { return valuer_; }

  /// A copy that lasts, of the variant as some game writes it.
  const Variant& kept(const Variant& written) {
    const auto found = std::ranges::find(notations_, written.customs(), &Variant::customs);
    return found != notations_.end() ? *found : notations_.emplace_back(written);
  }

  std::optional<Value> value(const Position& position, std::optional<TableId>& missing) {
    return ask(position, [&] { return tablebase_.probe(position); }, missing);
  }

  std::optional<Outcome> wdl(const Position& position) {
    const std::optional<Outcome> known = tablebase_.find_wdl(position);
    if (known || position.piece_count() > build_pieces_) return known;
    std::optional<TableId> missing;
    return ask(position, [&] { return tablebase_.wdl(position); }, missing);
  }

  /// Empty unless every move's result is known.
  std::vector<RatedMove> moves(const Position& position) {
    if (!wdl(position)) return {};
    std::optional<TableId> missing;
    return ask(position, [&] { return rated_moves(tablebase_, position); }, missing).value_or(std::vector<RatedMove>{});
  }

  /// `proved` is the position's value, if a search has found one.
  std::optional<Solution> solution(const Position& position, std::optional<Outcome> proved) {
    if (!proved) proved = tablebase_.find_wdl(position);
    if (!proved && valuer_.terms().searches()) proved = valuer_.prover_for(position).recalled(position).outcome();
    if (!proved) return std::nullopt;
    try {
      return proved_solution(valuer_, on_demand_, position, *proved);
    } catch (const MissingTable&) {
      return std::nullopt;
    } catch (const LimitExceeded&) {
      return std::nullopt;
    }
  }

 private:
  template <class Question>
  auto ask(const Position& position, Question question, std::optional<TableId>& missing)
      -> std::optional<decltype(question())> {
    try {
      auto answer = on_demand_.answer(question);
      valuer_.note_table_for(position);
      return answer;
    } catch (const MissingTable& fault) {
      missing = fault.table;
      return std::nullopt;
    } catch (const LimitExceeded&) {
      return std::nullopt;
    }
  }

  Tablebase tablebase_;
  BatchOnDemand on_demand_;
  Valuer valuer_;
  int build_pieces_;
  std::list<Variant> notations_;
};

/// Fills in the report of one game whose start is known.
class BookJudge::Examination {
 public:
  Examination(Tables& tables, const PdnGame& game, GameReport& report)
      : tables_(tables), variant_(*report.variant), game_(game), report_(report), start_(*report.start) {}

  void run() {
    read_claim();
    // The end comes first, since what is proved there helps with all before it.
    search_line(replay(variant_, start_, game_.main));
    judge_start();
    const Replay played = examine(game_.main, start_, 0);
    if (played.fault) report_.fault = played.fault;
    if (played.moves.empty() || report_.fault) return;
    if (!report_.value) find_reach(played);
    if (!played.whole) return;
    const Proof proof = proof_of(played.end);
    const std::optional<Outcome> claimed = outcome_of_result(variant_, report_.result, played.end.to_move);
    if (proof.outcome()) {
      report_.ending = {played.end, *proof.outcome(), claimed, source_of(played.end)};
    } else {
      report_.open_ending = {played.end, proof, claimed};
    }
  }

 private:
  void read_claim() {
    const std::optional<Outcome> in_tag = outcome_of_result(variant_, game_.tag("Result"), start_.to_move);
    const std::optional<Outcome> at_end = outcome_of_result(variant_, game_.result, start_.to_move);
    if (in_tag && at_end && in_tag != at_end) {
      report_.warnings.push_back(
          {game_.line, fmt::format("the Result tag says {}, but the moves end with {}; the tag counts",
                                   excerpt(game_.tag("Result")), excerpt(game_.result))});
    }
    report_.claimed = in_tag ? in_tag : at_end;
    if (!in_tag && at_end) report_.result = game_.result;
  }

  /// A game from the usual start has no solution, and no search would decide it.
  [[nodiscard]] bool is_problem() const { return start_.occupied() != variant_.start().occupied(); }

  /// Whether the position has a value now.
  bool search(const Position& position) {
    if (tables_.wdl(position)) return true;
    if (!tables_.valuer().terms().searches()) return false;
    try {
      if (!searched_.contains(position)) searched_.emplace(position, tables_.valuer().prove(position));
    } catch (const LimitExceeded&) {
      return false;
    }
    return searched_.at(position).proof.outcome().has_value();
  }

  /// From the end backwards, for as long as positions are decided.
  void search_line(const Replay& played) {
    if (played.moves.empty()) return;
    const bool is_brief = !tables_.valuer().terms().seconds;
    if (is_brief && !is_problem() && played.end.piece_count() > most_pieces_for_brief_search) return;
    if (!search(played.end)) return;
    int failures = 0;
    for (auto move = played.moves.rbegin(); move != played.moves.rend() && failures < most_failures; ++move) {
      failures = search(move->before) ? 0 : failures + 1;
    }
  }

  /// By the tables and the searches so far.
  Proof proof_of(const Position& position) {
    if (const std::optional<Outcome> outcome = tables_.wdl(position)) return Proof::of(*outcome);
    return searched_.contains(position) ? searched_.at(position).proof : Proof{};
  }

  ValueSource source_of(const Position& position) {
    return tables_.wdl(position) ? ValueSource::table : ValueSource::search;
  }

  /// What is known of each move, best first; empty if nothing is.
  std::vector<ProvedMove> moves_of(const Position& position, bool with_rivals) {
    std::vector<ProvedMove> moves;
    for (const RatedMove& rated : tables_.moves(position)) moves.push_back({rated.move, Proof::of(rated.value.wdl)});
    if (!moves.empty() || !searched_.contains(position)) return moves;
    ProofResult& known = searched_.at(position);
    for (ProvedMove& move : known.moves) {
      const auto reply = searched_.find(play(position, move.move));
      if (reply != searched_.end()) move.proof = together(move.proof, reversed(reply->second.proof));
    }
    if (with_rivals && known.proof.at_least != Outcome::loss && rivals_searched_.insert(position).second) {
      known = tables_.valuer().prove_moves(position, known, true);
    }
    rank_by_proof(known.moves);
    return known.moves;
  }

  void judge_start() {
    if (start_.piece_count() <= 2 * max_pieces) report_.value = tables_.value(start_, report_.missing);
    if (!report_.value && is_problem()) search(start_);
    const std::vector<ProvedMove> moves = moves_of(start_, true);
    report_.proof = report_.value ? Proof::of(report_.value->wdl) : proof_of(start_);
    if (report_.proof.outcome()) {
      if (!report_.value) report_.value = {report_.proof.at_least};
      report_.source = source_of(start_);
      report_.missing.reset();
    }
    for (const auto& [move, proof] : moves) {
      if (proof.at_least == Outcome::loss || proof.at_least < report_.proof.at_least) break;
      report_.best_moves.push_back(move_text(variant_, start_, move));
    }
  }

  void find_reach(const Replay& played) {
    int ply = 0;
    for (const PlayedMove& move : played.moves) {
      ++ply;
      const Position after = play(move.before, move.move);
      const std::optional<Outcome> wdl = proof_of(after).outcome();
      if (report_.reach && !wdl) report_.reach->unbroken = false;
      if (report_.reach || !wdl || !move.certain) continue;
      report_.reach = {ply, number_of(ply), move_text(variant_, move.before, move.move), after, *wdl, source_of(after)};
    }
  }

  Replay examine(const PdnLine& line, const Position& start, int plies_before) {
    Replay played = replay(variant_, start, line);
    if (!path_.empty() && proof_of(start).outcome()) search_line(played);
    int ply = plies_before;
    auto setup = played.setups.begin();
    const auto pass_setups_before = [&](std::size_t index) {
      for (; setup != played.setups.end() && setup->index < index; ++setup) {
        path_.push_back(setup->index);
        examine_variations(line.moves[setup->index], setup->position, ply);
        path_.pop_back();
      }
    };
    for (const PlayedMove& move : played.moves) {
      pass_setups_before(move.index);
      ++ply;
      if (!move.certain) continue;
      path_.push_back(move.index);
      remark_on(move, line.moves[move.index], ply);
      examine_variations(line.moves[move.index], move.before, ply - 1);
      path_.pop_back();
    }
    pass_setups_before(line.moves.size());
    return played;
  }

  void examine_variations(const PdnMove& written, const Position& start, int plies_before) {
    for (std::size_t index = 0; index < written.variations.size(); ++index) {
      path_.push_back(index);
      const std::optional<PdnFault> fault = examine(written.variations[index], start, plies_before).fault;
      if (fault) report_.warnings.push_back({fault->line, fault->cause, true});
      path_.pop_back();
    }
  }

  void remark_on(const PlayedMove& played, const PdnMove& written, int ply) {
    const Position& position = played.before;
    const bool in_solution = path_.size() == 1 && is_narrow_ && is_problem();
    if (in_solution) solution_.push_back(position);
    const std::vector<ProvedMove> moves = moves_of(position, in_solution && position.to_move == solver());
    if (moves.size() < 2 || moves.front().proof.at_least == Outcome::loss) return;
    const Outcome best = moves.front().proof.at_least;
    const Proof own = std::ranges::find(moves, played.move, &ProvedMove::move)->proof;
    std::vector<Move> others;
    for (const auto& [move, proof] : moves) {
      if (proof.at_least == best && move != played.move) others.push_back(move);
    }
    const bool is_decided = proof_of(position).outcome().has_value();
    MoveRemark::Kind kind = MoveRemark::Kind::mistake;
    if (own.at_most < best) {
      is_narrow_ = is_narrow_ && !in_solution;
    } else if (own.at_least == best && is_decided && first_is_only_move(moves)) {
      kind = MoveRemark::Kind::only_move;
    } else if (own.at_least == best && in_solution && position.to_move == solver()) {
      kind = MoveRemark::Kind::dual;
      keep_true_duals(position, moves.size(), others);
      if (others.empty()) return;
    } else {
      return;
    }
    MoveRemark remark{kind,     path_,          written.line,
                      ply,      number_of(ply), move_text(variant_, position, played.move),
                      position, best,           std::min(own.at_most, best)};
    for (const Move& move : others) remark.alternatives.push_back(move_text(variant_, position, move));
    remark.before_is_bound = !is_decided && best != Outcome::win;
    remark.after_is_bound = kind == MoveRemark::Kind::mistake && !own.outcome();
    report_.remarks.push_back(std::move(remark));
  }

  /// The winner of a problem, or the side to move in one that is rightly called drawn.
  [[nodiscard]] std::optional<Colour> solver() const {
    if (!report_.value || (report_.value->wdl == Outcome::draw && report_.claimed != Outcome::draw))
      return std::nullopt;
    return report_.value->wdl == Outcome::loss ? opponent(start_.to_move) : start_.to_move;
  }

  /// An editor cares about a second key, and about a second way on while few moves do. Once most do, the solution is
  /// over, and the rest is technique.
  void keep_true_duals(const Position& position, std::size_t legal, std::vector<Move>& others) {
    if (report_.value->wdl != Outcome::draw) {
      std::erase_if(others, [&](const Move& move) {
        return only_wastes_time(tables_.valuer().tablebase(), position, move, solution_);
      });
    }
    if (others.size() < 2 || 2 * (others.size() + 1) <= legal) return;
    is_narrow_ = false;
    const bool is_key = solution_.size() <= 2;
    if (!is_key) others.clear();
  }

  [[nodiscard]] std::string number_of(int ply) const { return move_number(variant_, game_, start_, ply); }

  /// Players resign many a game on a full board, and a large file should not wait for each.
  static constexpr int most_pieces_for_brief_search = 16;
  static constexpr int most_failures = 2;

  Tables& tables_;
  const Variant& variant_;
  const PdnGame& game_;
  GameReport& report_;
  Position start_;
  std::vector<std::size_t> path_;
  std::map<Position, ProofResult> searched_;
  std::set<Position> rivals_searched_;
  std::vector<Position> solution_;  ///< the main line's positions so far, for as long as it is a narrow solution
  bool is_narrow_ = true;
};

BookJudge::BookJudge(std::filesystem::path folder, Variant variant, BookOptions options)
    : folder_(std::move(folder)), variant_(std::move(variant)), options_(std::move(options)) {}

BookJudge::~BookJudge() = default;

BookJudge::Tables& BookJudge::tables_for(const Variant& variant) {
  std::unique_ptr<Tables>& tables = tables_[variant.name()];
  if (!tables) tables = std::make_unique<Tables>(folder_, variant, options_);
  return *tables;
}

std::optional<Solution> BookJudge::solve(const GameReport& report, const Position& position) {
  return tables_for(*report.usual_variant)
      .solution(position, position == report.start ? report.proof.outcome() : std::nullopt);
}

GameReport BookJudge::judge(const PdnGame& game) {
  GameReport report{.result = std::string(game.tag("Result").empty() ? game.result : game.tag("Result")),
                    .fault = game.fault,
                    .warnings = game.warnings};
  Tables* tables = nullptr;
  try {
    const GameReading reading = reading_of(game, variant_, options_.force_variant);
    tables = &tables_for(reading.variant);
    report.usual_variant = &tables->variant();
    report.variant = &tables->kept(reading.written);
    report.variant_assumed = reading.assumed;
    if (reading.warning) report.warnings.push_back(*reading.warning);
    // The tag that could not be read may have been the FEN.
    if (!game.fault || game.fen_line != 0 || !game.main.moves.empty()) report.start = start_of(*report.variant, game);
  } catch (const InvalidInput& fault) {
    const std::optional<PdnMove> setup = tables != nullptr ? first_setup(game) : std::nullopt;
    report.fault = {setup ? setup->line : game.line, fault.what()};
  }
  if (report.start) Examination(*tables, game, report).run();
  if (report.fault && !game.fault && report.variant_assumed) {
    if (const std::optional<Variant> likelier = likelier_variant(game, *report.variant)) {
      report.fault->cause += fmt::format("; the game has no GameType tag, so try --variant {}", likelier->name());
    }
  }
  pass_verdict(report);
  return report;
}

}  // namespace crownhead
