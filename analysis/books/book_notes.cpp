#include "analysis/books/book_notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/notation/square_names.hpp"

namespace crownhead {
namespace {

constexpr std::string_view book_signature = "crownhead: ";

std::string book_outcome(Outcome outcome, Colour side) {
  if (outcome == Outcome::draw) return "it is a draw";
  return fmt::format("{} wins", name_of(outcome == Outcome::win ? side : opponent(side)));
}

/// For a position of which something is known.
std::string book_proof(Proof proof, Colour side) {
  if (proof.outcome()) return book_outcome(proof.at_least, side);
  return fmt::format("{} has {}", name_of(side), proof_text(proof));
}

std::string book_truth(const GameReport& report) {
  const Answer& start = *report.start;
  std::string text = book_proof(start.proof, start.state.position.to_move);
  if (start.rule) text += fmt::format(" by the {}", name_of(*start.rule));
  if (const std::optional<Plies> dtw = start.value ? start.value->dtw : std::nullopt) {
    text += fmt::format(" in {} {}", dtw->count, dtw->count == 1 ? "ply" : "plies");
  }
  const std::vector<std::string>& moves = report.best_moves;
  if (moves.size() > 3) {
    text += fmt::format(", by {} or any of {} other moves", moves.front(), moves.size() - 1);
  } else if (!moves.empty()) {
    text += fmt::format(", by {}", fmt::join(moves, " or "));
  }
  const bool by_table = start.source == ValueSource::table || (!start.value && start.without_rules);
  return by_table ? text : text + " (proved by search)";
}

std::string start_text(const GameReport& report) {
  const Answer& start = *report.start;
  const Position& position = start.state.position;
  if (!start.value && report.verdict != BookVerdict::refuted) {
    std::string text = start.obstacle && start.obstacle->table
                           ? "needs the table " + name_of(start.obstacle->table->material)
                           : fmt::format("starts with {} pieces, beyond the tables", position.piece_count());
    return start.proof == Proof{} ? text : fmt::format("{}; {}", text, book_truth(report));
  }
  if (!report.claimed) return "no result is claimed; " + book_truth(report);
  if (report.verdict != BookVerdict::refuted) return book_truth(report);
  return fmt::format("the claim is that {}, but {}", book_outcome(*report.claimed, position.to_move),
                     book_truth(report));
}

std::string plain_aside(Outcome outcome, const GameState& state) {
  return "; without draw rules " + book_outcome(outcome, state.position.to_move);
}

std::string certain_remark_text(const MoveRemark& remark) {
  const std::string_view verb = remark.before == Outcome::win ? "win" : "draw";
  const std::string others =
      fmt::format("{} {}{}{}", fmt::join(remark.alternatives, ", "), remark.before_is_bound ? "keep" : verb,
                  remark.alternatives.size() == 1 ? "s" : "", remark.before_is_bound ? " at least a draw" : "");
  if (remark.kind == MoveRemark::Kind::only_move) return fmt::format("the only move that {}s", verb);
  if (remark.kind == MoveRemark::Kind::dual) return fmt::format("has a dual: {} too", others);
  if (remark.rule) {
    return fmt::format("turns a {} into a {} by the {}; {}", name_of(remark.before), name_of(remark.after),
                       name_of(*remark.rule), others);
  }
  return fmt::format("turns {}a {} into {}a {}; {}", remark.before_is_bound ? "at least " : "", name_of(remark.before),
                     remark.after_is_bound ? "at most " : "", name_of(remark.after), others);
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
  if (!report.unknown_because.empty())
    return fmt::format("{}; without any, {}", report.unknown_because, start_text(report));
  const Answer& start = *report.start;
  std::string text = start_text(report);
  if (start.without_rules && start.proof != Proof::of(start.without_rules->wdl)) {
    text += plain_aside(start.without_rules->wdl, start.state);
  }
  return text;
}

std::string remark_text(const MoveRemark& remark) {
  if (remark.confirmed) return certain_remark_text(remark);
  const std::string text = certain_remark_text(remark) + " (certain only without draw rules";
  return remark.kind == MoveRemark::Kind::mistake ? fmt::format("{}; to decide it: {})", text, remark.decided_by)
                                                  : text + ')';
}

std::string explained_text(const MoveRemark& remark) {
  if (remark.reasons.empty()) return remark_text(remark);
  return fmt::format("{}. {} {}", remark_text(remark),
                     remark.kind == MoveRemark::Kind::mistake ? "The move played" : "It", reasons_text(remark.reasons));
}

std::optional<std::string> reach_text(const GameReport& report) {
  if (!report.reach) return std::nullopt;
  const GameReach& reach = *report.reach;
  const bool changes = std::ranges::any_of(report.remarks, [&](const MoveRemark& remark) {
    return remark.kind == MoveRemark::Kind::mistake && remark.path.size() == 1 && remark.ply > reach.ply;
  });
  return fmt::format("the ending is within reach {}after {} {}, with {} pieces: {}{}{}",
                     reach.source == ValueSource::search ? "of a proof " : "", reach.number, reach.move,
                     reach.state.position.piece_count(), reach.confirmed ? "" : "without draw rules ",
                     book_outcome(reach.wdl, reach.state.position.to_move),
                     reach.unbroken && !changes ? ", and no move changes that" : "");
}

std::optional<std::string> ending_text(const GameReport& report) {
  if (report.drawn) {
    const DrawByRule& drawn = *report.drawn;
    const bool denied = report.claimed && report.claimed != Outcome::draw;
    return fmt::format("the {} draws the game after {} {}{}", name_of(drawn.rule), drawn.number, drawn.move,
                       denied ? ", though the result is " + report.result : "");
  }
  if (!report.ending) return std::nullopt;
  const auto& [state, proof, claimed, source, without_rules] = *report.ending;
  const Colour mover = state.position.to_move;
  if (proof == Proof{} && !without_rules) {
    if (report.start->value || report.reach) return std::nullopt;
    return fmt::format("the moves end with {} pieces, still out of reach", state.position.piece_count());
  }
  if (claimed && claimed == proof.outcome()) return std::nullopt;
  std::string text = "where the moves end, " + (proof == Proof{} ? "the value is unknown" : book_proof(proof, mover));
  if (claimed && excludes(proof, *claimed)) text += ", though the result is that " + book_outcome(*claimed, mover);
  return without_rules && without_rules != proof.outcome() ? text + plain_aside(*without_rules, state) : text;
}

bool finds_fault(const GameReport& report) {
  return report.verdict == BookVerdict::refuted || report.fault || !report.warnings.empty() ||
         (report.ending && report.ending->claimed && excludes(report.ending->proof, *report.ending->claimed)) ||
         std::ranges::count(report.remarks, MoveRemark::Kind::mistake, &MoveRemark::kind) > 0;
}

PdnGame annotated(PdnGame game, const GameReport& report) {
  const auto sign = [](std::string_view text) { return fmt::format("{}{}", book_signature, text); };
  remove_signed_comments(game.main);
  // Without a tag, the first comment would be read back as prose between games.
  if (game.tags.empty()) game.set_tag("Event", "?");
  game.main.comments.push_back(sign(fmt::format("{}: {}", name_of(report.verdict), finding_text(report))));
  for (const MoveRemark& remark : report.remarks) {
    PdnMove& move = move_on_path(game.main, remark.path);
    if (remark.confirmed && move.strength.empty() && move.glyphs.empty()) move.strength = strength_of(remark);
    move.comments.push_back(sign(explained_text(remark)));
  }
  if (const std::optional<std::string> text = reach_text(report)) game.main.comments.push_back(sign(*text));
  const bool ends_in_reach = !report.ending || report.ending->proof != Proof{} || report.ending->wdl_without_rules;
  if (const std::optional<std::string> text = ending_text(report); text && ends_in_reach) {
    game.main.moves.back().comments.push_back(sign(*text));
  }
  if (report.fault) return game;  // it may well be of another variant
  if (report.unknown_because.empty()) game.set_tag("DrawRules", report.referee->rules().name);
  return standardised(std::move(game), report.variant(), !report.variant_assumed);
}

}  // namespace crownhead
