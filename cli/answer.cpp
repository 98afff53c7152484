#include "cli/answer.hpp"

#include <fmt/format.h>

#include <utility>

#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/text_diagram.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

/// "4 to spare", or what a move would be worth without the draw rules.
std::string ruled_remark(const Rating& rating) {
  if (rating.without_rules && rating.without_rules->wdl != rating.proof.outcome()) {
    return fmt::format("a {} without the rules", name_of(rating.without_rules->wdl));
  }
  return rating.value && rating.value->plies_to_spare ? fmt::format("{} to spare", rating.value->plies_to_spare->count)
                                                      : "";
}

void print_best_line(const Referee& referee, const Position& position, const Line& line) {
  if (line.outcome == Outcome::draw) return print_line("\nA draw has no line to its end.");
  if (line.moves.empty()) return;
  print_line(referee.rules().any() ? "\nBest play, within the counts:" : "\nBest play:");
  std::string text;
  for (const std::string& move : numbered_line_text(referee.variant(), position, line.moves)) {
    const bool is_numbered = move.find('.') != std::string::npos;
    if (is_numbered && text.size() > 64) print_line(std::exchange(text, ""));
    text += (is_numbered ? "  " : " ") + move;
  }
  print_line(text);
}

}  // namespace

std::string verdict_text(const Position& position, const Value& value) {
  if (value.wdl == Outcome::draw) return "neither side can force a win";
  std::string text =
      fmt::format("{} wins", name_of(value.wdl == Outcome::win ? position.to_move : opponent(position.to_move)));
  if (value.dtw) text += fmt::format(" in {} {}", value.dtw->count, value.dtw->count == 1 ? "ply" : "plies");
  if (!value.dtw && value.dtw_without_rules && value.wdl_without_rules == value.wdl) {
    text += fmt::format(" (dtw {} without draw rules)", value.dtw_without_rules->count);
  }
  if (value.dtc) text += fmt::format(" (dtc {})", value.dtc->count);
  return text;
}

std::string_view proof_word(Proof proof) { return proof.outcome() ? name_of(proof.at_least) : proof_text(proof); }

std::string moves_in_a_row(const Variant& variant, const Position& position, std::span<const AnsweredMove> moves) {
  std::string text;
  for (const AnsweredMove& answered : moves) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", move_text(variant, position, answered.move),
                        proof_word(answered.proof));
    if (answered.value && answered.value->dtw) text += fmt::format(" {}", answered.value->dtw->count);
    if (answered.reasons && !answered.reasons->empty()) text += fmt::format(" [{}]", reasons_text(*answered.reasons));
  }
  return text;
}

void print_moves(const Referee& referee, const GameState& state, std::span<const AnsweredMove> moves, bool by_search) {
  if (moves.empty()) return print_line(referee.drawn_by(state) ? "\nThe game is over." : "\nThere is no legal move.");
  const auto plies = [](const char* metric, std::optional<Plies> distance) {
    return distance ? fmt::format("{} {}", metric, distance->count) : "";
  };
  std::vector<std::vector<std::string>> rows;
  for (const AnsweredMove& answered : moves) {
    const Value value = answered.value.value_or(Value{});
    const std::string_view word = proof_word(answered.proof);
    std::vector<std::string>& row = rows.emplace_back();
    row = {"  " + move_text(referee.variant(), state.position, answered.move),
           answered.value ? coloured(word, value.wdl) : std::string(word)};
    if (!by_search) row.insert(row.end(), {plies("dtw", value.dtw), plies("dtc", value.dtc)});
    if (referee.rules().any()) row.push_back(ruled_remark(answered));
    const std::string reasons = answered.reasons ? reasons_text(*answered.reasons) : "";
    row.push_back(!answered.only_move ? reasons : reasons.empty() ? "only move" : "only move: " + reasons);
  }
  print_line(by_search ? "\nMoves, by what is proved:" : "\nMoves, best first:");
  print_table(rows, "llllll");
}

void print_rules(const DrawRules& rules, std::optional<Outcome> without_rules, std::optional<DrawRule> rule,
                 std::optional<Plies> plies_to_spare) {
  std::string text = "This is " + rules_text(rules);
  if (plies_to_spare)
    text += fmt::format(", with {} {} to spare", plies_to_spare->count, plies_to_spare->count == 1 ? "ply" : "plies");
  if (without_rules) text += fmt::format("; without them it is a {}", name_of(*without_rules));
  if (rule && rule != DrawRule::unnamed)
    text += without_rules ? fmt::format(", and what changes it is the {}", name_of(*rule))
                          : fmt::format("; the {} has ended the game", name_of(*rule));
  print_line(text + '.');
}

void print_answer(const Referee& referee, const SolvedAnswer& solved) {
  const Variant& variant = referee.variant();
  const Answer& answer = solved.answer;
  const Position& position = answer.state.position;
  const Value& value = *answer.value;
  print_line(fmt::format("{}\n\n{}", to_fen(referee, answer.state), text_diagram(variant, position, use_colour())));
  print_line(fmt::format("{} to move: {}; {}.", name_of(position.to_move), coloured(name_of(value.wdl), value.wdl),
                         verdict_text(position, value)));
  if (answer.source == ValueSource::search) {
    print_line(answer.proved_by
                   ? fmt::format("Proved by search, with {}.", move_text(variant, position, *answer.proved_by))
                   : "Proved by search.");
  }
  print_rules(referee.rules(), value.wdl_without_rules == value.wdl ? std::nullopt : value.wdl_without_rules,
              answer.rule, value.plies_to_spare);
  if (answer.moves) print_moves(referee, answer.state, *answer.moves, answer.source == ValueSource::search);
  if (answer.line) print_best_line(referee, position, *answer.line);
  if (solved.solution) print_line(fmt::format("\n{}", trimmed(solution_text(variant, *solved.solution))));
}

RuleNotes::RuleNotes(const Common& common, const Tablebase& tablebase, bool once) : once_(once) {
  const std::optional<DrawRules> rules = official_draw_rules(tablebase.variant());
  if (rules && !common.rules_given() && !common.json) official_ = tablebase.under(*rules);
}

std::optional<std::string> RuleNotes::note_on(const DrawRules& rules, const Position& position, Outcome wdl) {
  if (!official_ || rules.any()) return std::nullopt;
  std::optional<std::string> note = draw_rule_note(*official_, position, wdl);
  if (once_ && (note || --tries_left_ == 0)) official_.reset();
  return note;
}

}  // namespace crownhead::cli
