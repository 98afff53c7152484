#include "analysis/claims/claim_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/claims/judge_play.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/text_diagram.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "probe/generate_command.hpp"

namespace crownhead {
namespace {

/// Users' words stay words.
std::string as_markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>#|~&").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string wrapped_moves(const std::vector<std::string>& moves) {
  constexpr std::size_t moves_a_line = 16;
  std::string text;
  for (std::size_t ply = 0; ply < moves.size(); ++ply) {
    text += moves[ply] + (ply + 1 == moves.size() || (ply + 1) % moves_a_line == 0 ? '\n' : ' ');
  }
  return text;
}

/// best_line() breaks ties by dtc where it can. Without draw rules this takes the first of the quickest moves, so that
/// a page is the same with or without those tables.
Line steady_line(const Tablebase& tablebase, const GameState& start) {
  Line best = best_line(tablebase, start);
  if (tablebase.rules().any()) return best;
  Line line{best.outcome};
  Position position = start.position;
  for (std::size_t left = best.moves.size(); left > 0; --left) {
    const MoveList moves = legal_moves(tablebase.variant(), position);
    const Outcome reply = reversed(tablebase.wdl(position));
    const Move* const next = std::ranges::find_if(moves, [&](const Move& move) {
      const Value value = tablebase.probe(play(position, move));
      return value.wdl == reply && value.dtw && value.dtw->count == left - 1;
    });
    if (next == moves.end()) return best;
    line.moves.push_back(*next);
    position = play(position, *next);
  }
  return line;
}

std::string best_play_paragraph(Oracle& oracle, const GameState& state) {
  const Tablebase& tablebase = oracle.tablebase();
  const Referee& referee = oracle.referee();
  const Variant& variant = referee.variant();
  const Position& position = state.position;
  if (referee.moves(state).empty()) return "";
  const std::optional<Line> line =
      within_tables([&] { return oracle.on_demand().answer([&] { return steady_line(tablebase, state); }); });
  if (line && line->outcome != Outcome::draw) {
    return fmt::format("\n{} wins in {} {}:\n\n```\n{}```\n",
                       name_of(line->outcome == Outcome::win ? position.to_move : opponent(position.to_move)),
                       line->moves.size(), line->moves.size() == 1 ? "ply" : "plies",
                       wrapped_moves(line_text(variant, position, line->moves)));
  }

  const std::optional<Outcome> outcome = tablebase.find_wdl(state);
  if (!outcome) return "";
  if (outcome == Outcome::loss) return "\nEvery move loses.\n";
  std::vector<std::string> keeping;
  for (const Move& move : referee.moves(state)) {
    if (tablebase.find_wdl(referee.after(state, move)) != reversed(*outcome)) continue;
    keeping.push_back(move_text(variant, position, move));
  }
  return fmt::format("\n{} {} by {}.\n", name_of(position.to_move), outcome == Outcome::win ? "wins" : "draws",
                     fmt::join(keeping, " or "));
}

std::string verdict_paragraph(const Claim& claim, const Judgement& judgement) {
  std::string text = fmt::format("\nVerdict: **{}**", name_of(judgement.verdict));
  if (judgement.draw_rules.any()) text += ' ' + rules_text(judgement.draw_rules);
  if (judgement.without_rules) text += fmt::format(" ({} without draw rules)", name_of(*judgement.without_rules));
  if (!judgement.command.empty()) {
    return text + fmt::format(" until `{}` is run; {}.\n",
                              generate_command(default_folder(), claim.variant, judgement.needs, judgement.draw_rules),
                              judgement.reason);
  }
  if (!judgement.needs.empty()) return text + "; its tables cannot be built on this machine.\n";
  text += judgement.reason.empty() ? ".\n" : fmt::format("; {}.\n", as_markdown_text(judgement.reason));
  if (!judgement.counterexamples.empty()) text += '\n';
  for (const Counterexample& example : judgement.counterexamples) {
    text += fmt::format("- `{}`\n", counterexample_text(example));
  }
  return text;
}

}  // namespace

std::string counterexample_text(const Counterexample& example) {
  return fmt::format("{} is a {}{}{}", example.fen, name_of(example.wdl), example.refutation.empty() ? "" : ": ",
                     fmt::join(example.refutation, " "));
}

std::string claim_page_heading(const ClaimChoice& choice, const Claim& first) {
  const std::string title = choice.files.empty()      ? "The classics, judged"
                            : choice.files.size() > 1 ? "Claims, judged"
                            : first.title.empty()     ? std::filesystem::path(choice.files.front()).stem().string()
                                                      : first.title;
  return "# " + as_markdown_text(title) + "\n\n" +
         (choice.files.empty() ? "What the books say about the endgame, and what the tables say. " : "") +
         "A result is for the side to move,\n"
         "and without draw rules unless a verdict names some.\n"
         "In a diagram, w and b are men, W and B are kings, and White plays up the page.\n";
}

std::string claim_page_section(Oracles& oracles, const Claim& claim, const Judgement& judgement) {
  const Variant& variant = claim.variant;
  std::string text = fmt::format("\n## {}\n", as_markdown_text(claim.name));
  const auto add_words = [&](std::string_view label, const std::string& words) {
    if (!words.empty()) text += fmt::format("\n{}: {}\n", label, as_markdown_text(words));
  };
  add_words("Claim", claim.statement);
  add_words("Reading", claim.reading);
  const auto* const play = std::get_if<PlayClaim>(&claim.about);
  const bool shown = play != nullptr && play->position != variant.start();
  Oracle& oracle = oracles.under(variant, judgement.draw_rules);
  const GameState state = !shown                       ? GameState{}
                          : judgement.draw_rules.any() ? start_of(oracle.referee(), *play)
                                                       : GameState{play->position};
  if (shown) {
    std::string diagram = text_diagram(variant, play->position);
    if (!diagram.ends_with('\n')) diagram += '\n';
    text += fmt::format("\n```\n{}```\n\n`{}`, {}, {} to move", diagram, to_fen(oracle.referee(), state),
                        variant.name(), name_of(play->position.to_move));
    text += play->wdl && !play->move ? fmt::format(": said to be a {}.\n", name_of(*play->wdl)) : ".\n";
  }
  text += verdict_paragraph(claim, judgement);
  add_words("The truth", claim.correction);
  if (shown && play->wdl && judgement.verdict != ClaimVerdict::unknown) {
    text += best_play_paragraph(oracle, state);
  }
  add_words("Source", claim.source);
  return text;
}

}  // namespace crownhead
