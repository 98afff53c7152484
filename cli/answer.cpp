#include "cli/answer.hpp"

#include <fmt/format.h>

#include <utility>

#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/text_diagram.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

/// "4 to spare", or what a move would be worth without the draw rules.
std::string ruled_remark(const RuledRemarks& remarks, Outcome wdl) {
  if (remarks.wdl_without_rules != wdl)
    return fmt::format("a {} without the rules", name_of(remarks.wdl_without_rules));
  return remarks.plies_to_spare ? fmt::format("{} to spare", remarks.plies_to_spare->count) : "";
}

void print_moves(const Variant& variant, const Answer& answer) {
  const Position& position = answer.position;
  const std::vector<RatedMove>& moves = *answer.moves;
  const auto plies = [](const char* metric, std::optional<Plies> distance) {
    return distance ? fmt::format("{} {}", metric, distance->count) : "";
  };
  std::vector<std::vector<std::string>> rows;
  rows.reserve(moves.size());
  for (const RatedMove& rated : moves) {
    rows.push_back(
        {"  " + move_text(variant, position, rated.move), coloured(name_of(rated.value.wdl), rated.value.wdl),
         answer.ruled ? ruled_remark(answer.ruled->moves[rows.size()], rated.value.wdl) : plies("dtw", rated.value.dtw),
         plies("dtc", rated.value.dtc), rated.only_move ? "only move" : ""});
  }
  print_line(moves.empty() ? (answer.value.wdl == Outcome::draw ? "\nThe game is over." : "\nThere is no legal move.")
                           : "\nMoves, best first:");
  print_table(rows, "lllll");
}

void print_details(const RuledDetails& details) {
  std::string text = fmt::format("This is under the {} draw rules", details.rules);
  if (details.rule) {
    text += fmt::format("; without them it is a {}, and what changes it is the {}",
                        name_of(details.position.wdl_without_rules), name_of(*details.rule));
  }
  if (const std::optional<Plies> spare = details.position.plies_to_spare) {
    text += fmt::format(", with {} {} to spare", spare->count, spare->count == 1 ? "ply" : "plies");
  }
  print_line(text + '.');
}

void print_best_line(const Variant& variant, const Position& position, const Line& line, bool ruled) {
  if (line.outcome == Outcome::draw) return print_line("\nA draw has no line to its end.");
  if (line.moves.empty()) return;
  print_line(ruled ? "\nBest play, within the counts:" : "\nBest play (move-count draw rules are ignored):");
  std::string text;
  std::size_t ply = position.to_move == variant.customs().first_to_move ? 0 : 1;
  for (const std::string& move : line_text(variant, position, line.moves)) {
    if (ply % 2 == 0 && text.size() > 64) print_line(std::exchange(text, ""));
    if (ply % 2 == 0 || text.empty()) text += fmt::format("  {}{}", ply / 2 + 1, ply % 2 == 0 ? "." : "...");
    text += ' ' + move;
    ++ply;
  }
  print_line(text);
}

}  // namespace

std::string fen_of(const Variant& variant, const Answer& answer) {
  return answer.ruled ? answer.ruled->position.fen : to_fen(variant, answer.position);
}

std::string verdict_text(const Position& position, const Value& value) {
  if (value.wdl == Outcome::draw) return "neither side can force a win";
  std::string text =
      fmt::format("{} wins", name_of(value.wdl == Outcome::win ? position.to_move : opponent(position.to_move)));
  if (value.dtw) text += fmt::format(" in {} {}", value.dtw->count, value.dtw->count == 1 ? "ply" : "plies");
  if (value.dtc) text += fmt::format(" (dtc {})", value.dtc->count);
  return text;
}

std::string_view proof_word(Proof proof) { return proof.outcome() ? name_of(proof.at_least) : proof_text(proof); }

void print_proved_moves(const Variant& variant, const Position& position, std::span<const ProvedMove> moves) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(moves.size());
  for (const auto& [move, proof] : moves) {
    rows.push_back({"  " + move_text(variant, position, move),
                    proof.outcome() ? coloured(proof_word(proof), proof.at_least) : std::string(proof_word(proof)),
                    rows.empty() && first_is_only_move(moves) ? "only move" : ""});
  }
  print_line(moves.empty() ? "\nThere is no legal move." : "\nMoves, by what is proved:");
  print_table(rows, "lll");
}

void print_answer(const Variant& variant, const Answer& answer) {
  print_line(fmt::format("{}\n\n{}", fen_of(variant, answer), text_diagram(variant, answer.position, use_colour())));
  print_line(fmt::format("{} to move: {}; {}.", name_of(answer.position.to_move),
                         coloured(name_of(answer.value.wdl), answer.value.wdl),
                         verdict_text(answer.position, answer.value)));
  if (answer.source == ValueSource::search) {
    print_line(answer.proved_by
                   ? fmt::format("Proved by search, with {}.", move_text(variant, answer.position, *answer.proved_by))
                   : "Proved by search.");
  }
  if (answer.proved_moves) print_proved_moves(variant, answer.position, *answer.proved_moves);
  if (answer.ruled) print_details(*answer.ruled);
  if (answer.moves) print_moves(variant, answer);
  if (answer.line) print_best_line(variant, answer.position, *answer.line, answer.ruled.has_value());
  if (answer.solution) print_line(fmt::format("\n{}", trimmed(solution_text(variant, *answer.solution))));
}

}  // namespace crownhead::cli
