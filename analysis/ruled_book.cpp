#include "crownhead/analysis/ruled_book.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/book_verdict.hpp"
#include "analysis/move_number.hpp"
#include "analysis/ruled_proof.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/probe/best_play.hpp"

namespace crownhead {
namespace {

BookOptions only_reading(bool force_variant) {
  BookOptions options{.force_variant = force_variant, .build_pieces = 0, .on_demand = {.max_cpu_seconds = 0}};
  return options;
}

}  // namespace

/// One variant's tables under the rules, for questions that may go unanswered.
class RuledBookJudge::Tables {
 public:
  Tables(const std::filesystem::path& folder, const Variant& variant, const DrawRules& rules,
         const BookOptions& options)
      : plain_(folder, variant),
        tablebase_(plain_, rules),
        on_demand_(plain_, options.on_demand),
        builder_(tablebase_, on_demand_),
        valuer_(plain_, options.proofs, options.on_demand),
        build_pieces_(options.build_pieces) {}

  [[nodiscard]] const RuledTablebase& tablebase() const { return tablebase_; }

  /// If there is no answer and a report is given, that is told why.
  template <class Question>
  auto ask(const GameState& state, Question question, GameReport* report = nullptr)
      -> std::optional<decltype(question())> {
    const int pieces = state.position.piece_count();
    if (pieces > 2 * max_pieces && state.plies_left() > 0) return std::nullopt;
    try {
      return pieces <= build_pieces_ ? builder_.answer(question) : question();
    } catch (const MissingTable& fault) {
      if (report != nullptr) report->missing = fault.table;
    } catch (const MissingRuledTable& fault) {
      if (report != nullptr) report->ruled->obstacle = fault.what();
    } catch (const LimitExceeded&) {
      return std::nullopt;
    }
    return std::nullopt;
  }

  [[nodiscard]] Answer look_up(const GameState& state) {
    const bool builds = state.position.piece_count() <= build_pieces_;
    return builds ? builder_.look_up(state, {}) : crownhead::look_up(tablebase_, state, {});
  }

  [[nodiscard]] RuledProof prove(const GameState& state) {
    try {
      return prove_under_rules(valuer_, tablebase_, builder_, state);
    } catch (const LimitExceeded&) {
      return {};
    }
  }

 private:
  Tablebase plain_;
  RuledTablebase tablebase_;
  OnDemand on_demand_;
  RuledOnDemand builder_;
  Valuer valuer_;
  int build_pieces_;
};

/// Fills in the report of one game whose start is known.
class RuledBookJudge::Examination {
 public:
  Examination(Tables& tables, const PdnGame& game, GameReport& report)
      : tables_(tables),
        tablebase_(tables.tablebase()),
        variant_(*report.variant),
        referee_(variant_, tablebase_.referee().rules()),
        game_(game),
        report_(report) {}

  void run() {
    const std::optional<PdnMove> setup = first_setup(game_);
    const std::optional<GameState> start = setup ? state_of(*setup) : referee_.start(*report_.start);
    if (!start) return;
    judge_start(*start);
    const std::optional<GameState> end = examine(game_.main, *start, 0);
    if (!end || report_.fault || *end == *start) return;
    if (const std::optional<Outcome> wdl = tables_.ask(*end, [&] { return tablebase_.wdl(*end); })) {
      report_.ending = {end->position, *wdl, outcome_of_result(variant_, report_.result, end->position.to_move)};
    }
  }

 private:
  void refuse(const PdnMove& written, std::string cause) {
    if (path_.size() > 1) return report_.warnings.push_back({written.line, std::move(cause), true});
    report_.fault = {written.line, std::move(cause)};
  }

  std::optional<GameState> state_of(const PdnMove& setup) {
    try {
      return parse_fen(referee_, setup.text);
    } catch (const IllegalPosition& fault) {
      refuse(setup, fault.what());
      return std::nullopt;
    }
  }

  std::vector<RuledMove> moves_of(const GameState& state) {
    return tables_.ask(state, [&] { return rated_moves(tablebase_, state); }).value_or(std::vector<RuledMove>{});
  }

  void judge_start(const GameState& start) {
    const std::optional<Answer> answer = tables_.ask(start, [&] { return tables_.look_up(start); }, &report_);
    if (!answer) return prove_start(start);
    report_.value = answer->value;
    report_.proof = Proof::of(answer->value.wdl);
    report_.source = ValueSource::table;
    report_.ruled->wdl_without_rules = answer->ruled->position.wdl_without_rules;
    report_.ruled->rule = answer->ruled->rule;
    report_.ruled->plies_to_spare = answer->ruled->position.plies_to_spare;
    if (answer->value.wdl == Outcome::loss) return;
    for (const RuledMove& rated : moves_of(start)) {
      if (rated.value.wdl != answer->value.wdl) break;
      report_.best_moves.push_back(move_text(variant_, start.position, rated.move));
    }
  }

  /// No search would decide the usual start.
  void prove_start(const GameState& start) {
    if (start.position.occupied() == variant_.start().occupied()) return;
    const RuledProof found = tables_.prove(start);
    report_.proof = found.proof;
    report_.ruled->wdl_without_rules = found.without_rules.outcome();
    if (found.move) report_.best_moves = {move_text(variant_, start.position, *found.move)};
    if (!found.proof.outcome()) return;
    report_.value = {found.proof.at_least};
    report_.source = ValueSource::search;
    report_.missing.reset();
  }

  /// Returns the state in which the line ends or is drawn by rule; nothing if it cannot be played so far.
  std::optional<GameState> examine(const PdnLine& line, GameState state, int ply) {
    const Replay played = replay(variant_, state.position, line);
    const bool is_main = path_.empty();
    auto move = played.moves.begin();
    for (std::size_t index = 0; index < line.moves.size() && !referee_.drawn_by(state); ++index) {
      const PdnMove& written = line.moves[index];
      const bool is_played = move != played.moves.end() && move->index == index;
      const auto setup = std::ranges::find(played.setups, index, &PlayedSetup::index);
      if (!is_played && setup == played.setups.end()) continue;
      path_.push_back(index);
      std::optional<GameState> next = state;
      if (is_played) {
        next = play_move(*move++, written, state, ++ply, is_main);
      } else if (written.kind == PdnMove::Kind::setup) {
        next = written.text.ends_with("::") ? referee_.start(setup->position) : state_of(written);
      }
      for (std::size_t nth = 0; next && nth < written.variations.size(); ++nth) {
        path_.push_back(nth);
        std::ignore =
            is_played ? examine(written.variations[nth], state, ply - 1) : examine(written.variations[nth], *next, ply);
        path_.pop_back();
      }
      path_.pop_back();
      if (!next) return std::nullopt;
      state = *next;
    }
    return played.whole || referee_.drawn_by(state) ? std::optional(state) : std::nullopt;
  }

  std::optional<GameState> play_move(const PlayedMove& played, const PdnMove& written, const GameState& state, int ply,
                                     bool is_main) {
    const std::string number = move_number(variant_, game_, *report_.start, ply);
    const std::string text = move_text(variant_, state.position, played.move);
    if (referee_.bars(state, played.move)) {
      refuse(written, fmt::format("{} {} breaks the king limit: a side with a man may make at most {} moves running "
                                  "with one king",
                                  number, text, referee_.rules().king_limit));
      return std::nullopt;
    }
    const GameState next = referee_.after(state, played.move);
    if (const std::optional<DrawRule> rule = referee_.drawn_by(next); rule && is_main) {
      report_.ruled->drawn = {*rule, ply, number, text};
    }
    if (played.certain)
      remark_on(played.move, {{}, path_, written.line, ply, number, text, state.position}, state, next);
    return next;
  }

  void remark_on(const Move& move, MoveRemark remark, const GameState& state, const GameState& next) {
    const std::vector<RuledMove> moves = moves_of(state);
    if (moves.size() < 2 || moves.front().value.wdl == Outcome::loss) return;
    const RuledValue own = std::ranges::find(moves, move, &RuledMove::move)->value;
    remark.before = moves.front().value.wdl;
    remark.after = own.wdl;
    if (remark.after == remark.before && !moves.front().only_move) return;
    remark.kind = remark.after == remark.before ? MoveRemark::Kind::only_move : MoveRemark::Kind::mistake;
    if (remark.after < remark.before && own.wdl_without_rules > own.wdl) remark.rule = deciding_rule(tablebase_, next);
    for (const RuledMove& rated : moves) {
      if (rated.value.wdl != remark.before || rated.move == move) continue;
      remark.alternatives.push_back(move_text(variant_, state.position, rated.move));
    }
    report_.remarks.push_back(std::move(remark));
  }

  Tables& tables_;
  const RuledTablebase& tablebase_;
  const Variant& variant_;
  Referee referee_;  ///< reads squares as the game writes them
  const PdnGame& game_;
  GameReport& report_;
  std::vector<std::size_t> path_;
};

RuledBookJudge::RuledBookJudge(std::filesystem::path folder, Variant variant, std::string set, BookOptions options)
    : folder_(std::move(folder)),
      set_(std::move(set)),
      options_(std::move(options)),
      reader_(folder_, std::move(variant), only_reading(options_.force_variant)) {}

RuledBookJudge::~RuledBookJudge() = default;

GameReport RuledBookJudge::judge(const PdnGame& game) {
  // Without rules, a FEN is refused if its king run bars a move.
  PdnGame without_runs = game;
  if (const std::string_view fen = game.tag("FEN"); fen.find(":+") != std::string_view::npos) {
    without_runs.set_tag("FEN", std::string(fen.substr(0, fen.find(":+"))));
  }
  const GameReport read = reader_.judge(without_runs);
  GameReport report{.variant = read.variant,
                    .variant_assumed = read.variant_assumed,
                    .start = read.start,
                    .result = read.result,
                    .claimed = read.claimed,
                    .fault = read.fault,
                    .warnings = read.warnings,
                    .usual_variant = read.usual_variant};
  report.ruled.emplace();
  if (report.start) {
    const Variant& variant = *report.usual_variant;
    std::unique_ptr<Tables>& tables = tables_[variant.name()];
    try {
      if (!tables)
        tables = std::make_unique<Tables>(folder_, variant, load_draw_rules(variant, set_).value(), options_);
    } catch (const InvalidVariant& fault) {
      report.ruled->obstacle = fault.what();
    }
    if (tables) Examination(*tables, game, report).run();
  }
  pass_verdict(report);
  return report;
}

}  // namespace crownhead
