#include "crownhead/analysis/book.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>

#include "analysis/move_number.hpp"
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
        build_pieces_(options.on_demand.max_cpu_seconds > 0 ? options.build_pieces : 0) {}

  [[nodiscard]] const Variant& variant() const { return tablebase_.variant(); }

  /// A copy that lasts, of the variant as some game writes it.
  const Variant& kept(const Variant& written) {
    const auto found = std::ranges::find(notations_, written.customs(), &Variant::customs);
    return found != notations_.end() ? *found : notations_.emplace_back(written);
  }

  std::optional<Value> value(const Position& position, std::optional<TableId>& missing) {
    return ask([&] { return tablebase_.probe(position); }, missing);
  }

  std::optional<Outcome> wdl(const Position& position) {
    const std::optional<Outcome> known = tablebase_.find_wdl(position);
    if (known || position.piece_count() > build_pieces_) return known;
    std::optional<TableId> missing;
    return ask([&] { return tablebase_.wdl(position); }, missing);
  }

  /// Empty unless every move's result is known.
  std::vector<RatedMove> moves(const Position& position) {
    if (!wdl(position)) return {};
    std::optional<TableId> missing;
    return ask([&] { return rated_moves(tablebase_, position); }, missing).value_or(std::vector<RatedMove>{});
  }

 private:
  template <class Question>
  auto ask(Question question, std::optional<TableId>& missing) -> std::optional<decltype(question())> {
    try {
      return on_demand_.answer(question);
    } catch (const MissingTable& fault) {
      missing = fault.table;
      return std::nullopt;
    } catch (const LimitExceeded&) {
      return std::nullopt;
    }
  }

  Tablebase tablebase_;
  BatchOnDemand on_demand_;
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
    judge_start();
    const Replay played = examine(game_.main, start_, 0);
    if (played.fault) report_.fault = played.fault;
    if (!played.whole || played.moves.empty() || report_.fault) return;
    if (const std::optional<Outcome> wdl = tables_.wdl(played.end)) {
      report_.ending = {played.end, *wdl, outcome_of_result(variant_, report_.result, played.end.to_move)};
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

  void judge_start() {
    if (start_.piece_count() > 2 * max_pieces) return;
    report_.value = tables_.value(start_, report_.missing);
    if (!report_.value || report_.value->wdl == Outcome::loss) return;
    for (const RatedMove& rated : tables_.moves(start_)) {
      if (rated.value.wdl == report_.value->wdl) report_.best_moves.push_back(move_text(variant_, start_, rated.move));
    }
  }

  Replay examine(const PdnLine& line, const Position& start, int plies_before) {
    Replay played = replay(variant_, start, line);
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
    const std::vector<RatedMove> moves = tables_.moves(played.before);
    if (moves.size() < 2 || moves.front().value.wdl == Outcome::loss) return;
    const Outcome best = moves.front().value.wdl;
    const Outcome got = std::ranges::find(moves, played.move, &RatedMove::move)->value.wdl;
    const MoveRemark::Kind kind = got != best               ? MoveRemark::Kind::mistake
                                  : moves.front().only_move ? MoveRemark::Kind::only_move
                                                            : MoveRemark::Kind::dual;
    if (kind == MoveRemark::Kind::dual && best == Outcome::draw && !has_to_draw(played.before.to_move)) return;
    MoveRemark remark{kind,          path_,          written.line,
                      ply,           number_of(ply), move_text(variant_, played.before, played.move),
                      played.before, best,           got};
    for (const RatedMove& rated : moves) {
      if (rated.value.wdl != best || rated.move == played.move) continue;
      remark.alternatives.push_back(move_text(variant_, played.before, rated.move));
    }
    report_.remarks.push_back(std::move(remark));
  }

  [[nodiscard]] bool has_to_draw(Colour side) const {
    return side == start_.to_move && report_.value && report_.claimed == Outcome::draw;
  }

  [[nodiscard]] std::string number_of(int ply) const { return move_number(variant_, game_, start_, ply); }

  Tables& tables_;
  const Variant& variant_;
  const PdnGame& game_;
  GameReport& report_;
  Position start_;
  std::vector<std::size_t> path_;
};

BookJudge::BookJudge(std::filesystem::path folder, Variant variant, BookOptions options)
    : folder_(std::move(folder)), variant_(std::move(variant)), options_(std::move(options)) {}

BookJudge::~BookJudge() = default;

BookJudge::Tables& BookJudge::tables_for(const Variant& variant) {
  std::unique_ptr<Tables>& tables = tables_[variant.name()];
  if (!tables) tables = std::make_unique<Tables>(folder_, variant, options_);
  return *tables;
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
  if (report.fault) {
    report.verdict = BookVerdict::invalid;
  } else if (report.claimed && report.value) {
    report.verdict = report.claimed == report.value->wdl ? BookVerdict::agrees : BookVerdict::refuted;
  }
  return report;
}

}  // namespace crownhead
