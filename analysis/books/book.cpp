#include "crownhead/analysis/book.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/books/examination.hpp"
#include "analysis/solving/certificate_writer.hpp"
#include "crownhead/analysis/on_demand.hpp"
#include "crownhead/analysis/reasons.hpp"
#include "platform/text.hpp"

namespace crownhead {

std::string_view name_of(BookVerdict verdict) {
  return std::to_array<std::string_view>({"agrees", "refuted", "unknown", "invalid"})[static_cast<int>(verdict)];
}

std::string_view name_of(MoveRemark::Kind kind) {
  return std::to_array<std::string_view>({"mistake", "only_move", "dual"})[static_cast<int>(kind)];
}

namespace {

Budget for_a_book(Budget budget) {
  budget.most_pieces_built = std::min(budget.most_pieces_built, BookJudge::most_pieces_built);
  return budget;
}

void read_claimed_result(const PdnGame& game, Colour to_move, GameReport& report) {
  const std::optional<Outcome> in_tag = outcome_of_result(report.variant(), game.tag("Result"), to_move);
  const std::optional<Outcome> at_end = outcome_of_result(report.variant(), game.result, to_move);
  if (in_tag && at_end && in_tag != at_end) {
    report.warnings.push_back(
        {game.line, fmt::format("the Result tag says {}, but the moves end with {}; the tag counts",
                                excerpt(game.tag("Result")), excerpt(game.result))});
  }
  const auto warn_unless_understood = [&](std::string_view text, std::optional<Outcome> outcome) {
    if (outcome || is_no_result(text)) return;
    report.warnings.push_back(
        {game.line,
         fmt::format("the result {} is not understood, and claims nothing; write 1-0, 0-1 or 1/2-1/2", excerpt(text))});
  };
  warn_unless_understood(game.tag("Result"), in_tag);
  if (game.result != game.tag("Result")) warn_unless_understood(game.result, at_end);
  report.claimed = in_tag ? in_tag : at_end;
  if (!in_tag && at_end) report.result = game.result;
}

void examine_game(Oracles& oracles, const PdnGame& game, const GameState& start, GameReport& report) {
  read_claimed_result(game, start.position.to_move, report);
  const DrawRules& rules = report.referee->rules();
  Oracle& plain_oracle = oracles.under(*report.usual_variant, {});
  if (!rules.any()) return Examination(plain_oracle, game, start, report).run();
  GameReport plain_report = report;
  plain_report.referee = std::make_shared<const Referee>(report.variant());
  Examination plain(plain_oracle, game, {start.position}, plain_report);
  plain.run();
  Examination(oracles.under(*report.usual_variant, rules), game, start, report, &plain).run();
}

BookVerdict verdict_of(const GameReport& report) {
  if (report.fault) return BookVerdict::invalid;
  if (!report.claimed || !report.unknown_because.empty()) return BookVerdict::unknown;
  if (excludes(report.start->proof, *report.claimed)) return BookVerdict::refuted;
  return report.start->value ? BookVerdict::agrees : BookVerdict::unknown;
}

}  // namespace

BookJudge::BookJudge(Library library, Variant variant, BookOptions options)
    : variant_(std::move(variant)),
      force_variant_(options.force_variant),
      oracles_(std::move(library), for_a_book(std::move(options.budget)), std::move(options.draw_rules)),
      certificates_(std::move(options.certificates)),
      variant_flag_(std::move(options.variant_flag)) {}

GameReport BookJudge::judge(const PdnGame& game) {
  oracles_.budget().require_time();
  GameReport report{.result = std::string(game.tag("Result").empty() ? game.result : game.tag("Result")),
                    .fault = game.fault,
                    .warnings = game.warnings};
  std::optional<GameState> start;
  try {
    const GameReading reading = reading_of(game, variant_, force_variant_);
    report.usual_variant = &oracles_.library().open(reading.variant).variant();
    report.referee = std::make_shared<const Referee>(reading.written);
    report.variant_assumed = reading.assumed;
    if (reading.warning) report.warnings.push_back(*reading.warning);
    try {
      report.referee = std::make_shared<const Referee>(reading.written, rules_of(oracles_, reading, game));
    } catch (const InvalidVariant& no_rules) {
      report.unknown_because = no_rules.what();
    }
    // The tag that could not be read may have been the FEN.
    if (!game.fault || game.fen_line != 0 || !game.main.moves.empty()) start = start_of(*report.referee, game);
  } catch (const InvalidInput& fault) {
    const std::optional<PdnMove> setup = report.referee ? first_setup(game) : std::nullopt;
    report.fault = {setup ? setup->line : game.line, fault.what()};
  }
  if (start) examine_game(oracles_, game, *start, report);
  if (report.fault && !game.fault && report.variant_assumed) {
    if (const std::optional<Variant> likelier = likelier_variant(game, report.variant())) {
      report.likelier_variant = likelier->name();
      report.fault->cause +=
          fmt::format("; the game has no GameType tag, so try {}{}", variant_flag_, likelier->name());
    }
  }
  report.verdict = verdict_of(report);
  if (certificates_ && report.verdict == BookVerdict::refuted && report.start->source != ValueSource::table) {
    report.certificate =
        write_certificate_in(*certificates_, oracles_.under(*report.usual_variant, report.referee->rules()),
                             report.start->state, report.start->proof);
  }
  return report;
}

std::optional<Solution> BookJudge::solve(const GameReport& report, const GameState& state, Outcome outcome,
                                         bool under_rules) {
  Oracle& oracle = oracles_.under(*report.usual_variant, under_rules ? report.referee->rules() : DrawRules{});
  std::optional<Solution> solution = within_tables(
      [&] { return solution_on_demand(oracle, under_rules ? state : GameState{state.position}, outcome); });
  if (solution && report.variant().customs() != report.usual_variant->customs()) {
    // The reasons have moves in their words, and this game has its own names for the squares.
    Reasoner(oracle.tablebase(), report.variant(), [&](const GameState& at) {
      return oracle.recalled(at);
    }).add_to(solution->main);
  }
  return solution;
}

std::optional<Solution> BookJudge::solve(const GameReport& report, const GameState& state) {
  const auto under = [&](const DrawRules& rules, const GameState& from, std::optional<Outcome> outcome) {
    if (!outcome) outcome = oracles_.under(*report.usual_variant, rules).recalled(from).outcome();
    return outcome ? solve(report, from, *outcome, rules.any()) : std::nullopt;
  };
  const Rating known = report.start && report.start->state == state ? Rating(*report.start) : Rating{};
  const DrawRules& rules = report.referee->rules();
  std::optional<Solution> solution = under(rules, state, known.proof.outcome());
  if (solution || !rules.any()) return solution;
  return under({}, {state.position}, known.without_rules ? std::optional(known.without_rules->wdl) : std::nullopt);
}

}  // namespace crownhead
