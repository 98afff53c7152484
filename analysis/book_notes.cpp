#include "crownhead/analysis/book_notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/notation/square_names.hpp"

namespace crownhead {
namespace {

constexpr std::string_view book_signature = "crownhead: ";

std::string book_outcome(Outcome outcome, Colour side) {
  if (outcome == Outcome::draw) return "it is a draw";
  return fmt::format("{} wins", name_of(outcome == Outcome::win ? side : opponent(side)));
}

std::string book_truth(const GameReport& report) {
  std::string text = book_outcome(report.value->wdl, report.start->to_move);
  if (report.ruled && report.ruled->rule) text += fmt::format(" by the {}", name_of(*report.ruled->rule));
  if (const std::optional<Plies> dtw = report.value->dtw) {
    text += fmt::format(" in {} {}", dtw->count, dtw->count == 1 ? "ply" : "plies");
  }
  const std::vector<std::string>& moves = report.best_moves;
  if (moves.size() > 3) return fmt::format("{}, by {} or any of {} other moves", text, moves.front(), moves.size() - 1);
  return moves.empty() ? text : fmt::format("{}, by {}", text, fmt::join(moves, " or "));
}

void remove_signed_comments(PdnLine& line) {
  const auto is_signed = [](const std::string& comment) { return comment.starts_with(book_signature); };
  std::erase_if(line.comments, is_signed);
  for (PdnMove& move : line.moves) {
    std::erase_if(move.comments, is_signed);
    for (PdnLine& variation : move.variations) remove_signed_comments(variation);
  }
}

PdnMove& move_on_path(PdnLine& main, const std::vector<std::size_t>& path) {
  PdnMove* move = &main.moves.at(path.at(0));
  for (std::size_t at = 1; at < path.size(); at += 2) move = &move->variations.at(path[at]).moves.at(path.at(at + 1));
  return *move;
}

std::string strength_of(const MoveRemark& remark) {
  if (remark.kind == MoveRemark::Kind::mistake) return remark.after == Outcome::loss ? "??" : "?";
  return remark.kind == MoveRemark::Kind::only_move ? "!" : "";
}

}  // namespace

std::string finding_text(const GameReport& report) {
  if (report.fault) return fmt::format("line {}: {}", report.fault->line, report.fault->cause);
  if (report.ruled && !report.ruled->obstacle.empty()) return report.ruled->obstacle;
  if (report.missing) return fmt::format("needs the table {}", name_of(report.missing->material));
  if (!report.value) return fmt::format("starts with {} pieces, beyond the tables", report.start->piece_count());
  if (!report.claimed) return "no result is claimed; " + book_truth(report);
  if (report.verdict == BookVerdict::agrees) return book_truth(report);
  return fmt::format("the claim is that {}, but {}", book_outcome(*report.claimed, report.start->to_move),
                     book_truth(report));
}

std::string remark_text(const MoveRemark& remark) {
  const std::string_view verb = remark.before == Outcome::win ? "win" : "draw";
  const std::string others =
      fmt::format("{} {}{}", fmt::join(remark.alternatives, ", "), verb, remark.alternatives.size() == 1 ? "s" : "");
  if (remark.kind == MoveRemark::Kind::only_move) return fmt::format("the only move that {}s", verb);
  if (remark.kind == MoveRemark::Kind::dual) return fmt::format("has a dual: {} too", others);
  if (remark.rule) {
    return fmt::format("turns a {} into a {} by the {}; {}", name_of(remark.before), name_of(remark.after),
                       name_of(*remark.rule), others);
  }
  return fmt::format("turns a {} into a {}; {}", name_of(remark.before), name_of(remark.after), others);
}

std::optional<std::string> ending_text(const GameReport& report) {
  if (report.ruled && report.ruled->drawn) {
    const DrawByRule& drawn = *report.ruled->drawn;
    const bool denied = report.claimed && report.claimed != Outcome::draw;
    return fmt::format("the {} draws the game after {} {}{}", name_of(drawn.rule), drawn.number, drawn.move,
                       denied ? ", though the result is " + report.result : "");
  }
  if (!report.ending || report.ending->claimed == report.ending->wdl) return std::nullopt;
  const auto& [position, wdl, claimed] = *report.ending;
  const std::string truth = "where the moves end, " + book_outcome(wdl, position.to_move);
  return claimed ? fmt::format("{}, though the result is that {}", truth, book_outcome(*claimed, position.to_move))
                 : truth;
}

PdnGame annotated(PdnGame game, const GameReport& report) {
  const auto sign = [](std::string_view text) { return fmt::format("{}{}", book_signature, text); };
  remove_signed_comments(game.main);
  // Without a tag, the first comment would be read back as prose between games.
  if (game.tags.empty()) game.set_tag("Event", "?");
  game.main.comments.push_back(sign(fmt::format("{}: {}", name_of(report.verdict), finding_text(report))));
  for (const MoveRemark& remark : report.remarks) {
    PdnMove& move = move_on_path(game.main, remark.path);
    if (move.strength.empty() && move.glyphs.empty()) move.strength = strength_of(remark);
    move.comments.push_back(sign(remark_text(remark)));
  }
  if (const std::optional<std::string> text = ending_text(report))
    game.main.moves.back().comments.push_back(sign(*text));
  if (report.fault) return game;  // it may well be of another variant
  if (report.ruled && game.tag("FEN").find('+') != std::string_view::npos) return game;  // a run may bar a move
  return standardised(std::move(game), *report.variant, !report.variant_assumed);
}

}  // namespace crownhead
