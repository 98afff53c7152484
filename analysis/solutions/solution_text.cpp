#include "crownhead/analysis/solution_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "analysis/pages/words.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/notation/square_names.hpp"

namespace crownhead {
namespace {

constexpr std::size_t solution_columns = 80;

/// "A" to "Z", then "AA".
std::string note_label(char first, std::size_t nth) {
  std::string label(nth / 26 + 1, static_cast<char>(first + nth % 26));
  return label;
}

/// What else the solver could begin with, where an editor would want to know.
std::string first_duals(const Variant& variant, const Solution& solution, MoveNumbers numbers) {
  const std::vector<SolutionMove>& moves = solution.main.moves;
  const std::size_t ply = solution.start.position.to_move == solution.main.solver ? 0 : 1;
  if (ply >= moves.size() || moves[ply].duals.empty()) return "";
  const SolutionMove& move = moves[ply];
  const std::string_view verb = solution.value.wdl == Outcome::draw ? "draw" : "win";
  if (ply == 0 && move.duals.size() > 3) return fmt::format(" {} other first moves {} too.", move.duals.size(), verb);
  const std::string where =
      ply == 0 ? "At the first move"
               : fmt::format("In place of {} {}", numbers.of(ply), move_text(variant, move.before.position, move.move));
  if (move.duals.size() > 3) return fmt::format(" {}, {} other moves {} too.", where, move.duals.size(), verb);
  std::vector<std::string> duals;
  duals.reserve(move.duals.size());
  for (const Move& dual : move.duals) duals.push_back(move_text(variant, move.before.position, dual));
  return fmt::format(" {}, {} {}{} too.", where, fmt::join(duals, " and "), verb, duals.size() == 1 ? "s" : "");
}

/// A sentence for each move that has a reason, unless that only repeats the last.
std::string reasons_in(const Variant& variant, MoveNumbers numbers, const SolutionLine& line, std::size_t ply) {
  std::string text;
  std::string_view last;
  for (const SolutionMove& move : line.moves) {
    if (!move.reasons.empty() && std::exchange(last, move.reasons.front().text) != move.reasons.front().text) {
      text += fmt::format(" {} {} {}.", numbers.of(ply), move_text(variant, move.before.position, move.move),
                          reasons_text(move.reasons));
    }
    ++ply;
  }
  return text;
}

/// Writes lines as running text, and collects the notes that they cite.
class SolutionProse {
 public:
  SolutionProse(const Variant& variant, MoveNumbers numbers) : variant_(variant), numbers_(numbers) {}

  [[nodiscard]] const std::vector<SolutionParagraph>& notes() const { return notes_; }

  std::string text_of(const SolutionLine& line, std::size_t ply, bool is_try) {
    std::string text;
    for (const SolutionMove& move : line.moves) {
      const bool first = text.empty();
      if (const std::string number = numbers_.in_text(ply, first); !number.empty()) text += number + ' ';
      text += move_text(variant_, move.before.position, move.move) + (first && is_try  ? "? "
                                                                      : move.only_move ? "! "
                                                                                       : " ");
      for (const SolutionLine& defence : move.defences) text += cite(note_label('A', defences_++), defence, ply, false);
      for (const SolutionLine& attempt : move.tries) text += cite(note_label('a', tries_++), attempt, ply, true);
      ++ply;
    }
    return text + closing_words(line);
  }

 private:
  std::string cite(const std::string& label, const SolutionLine& line, std::size_t ply, bool is_try) {
    std::string text = text_of(line, ply, is_try) + reasons_in(variant_, numbers_, line, ply);
    notes_.push_back({label, std::move(text)});
    return fmt::format("({}) ", label);
  }

  const Variant& variant_;
  MoveNumbers numbers_;
  std::vector<SolutionParagraph> notes_;
  std::size_t defences_ = 0;
  std::size_t tries_ = 0;
};

/// A move stays on the line of its number.
std::string wrapped_paragraph(const SolutionParagraph& paragraph) {
  std::string text = paragraph.label.empty() ? "" : fmt::format("({}) ", paragraph.label);
  const std::string indent(text.size(), ' ');
  std::size_t line_start = 0;
  for (std::string_view rest = paragraph.text; !rest.empty();) {
    std::size_t length = std::min(rest.find(' '), rest.size());
    if (rest.find_first_not_of("0123456789.") >= length) length = std::min(rest.find(' ', length + 1), rest.size());
    if (text.size() > line_start + indent.size()) {
      const bool fits = text.size() - line_start + length < solution_columns;
      if (!fits) line_start = text.size() + 1;
      text += fits ? " " : '\n' + indent;
    }
    text += rest.substr(0, length);
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  return text + '\n';
}

PdnLine pdn_line_of(const Variant& variant, MoveNumbers numbers, const SolutionLine& line, std::size_t ply) {
  PdnLine written;
  bool resumes = true;
  for (const SolutionMove& move : line.moves) {
    PdnMove entry = game_of(variant, move.before.position, {&move.move, 1}, std::nullopt).main.moves.front();
    entry.number = numbers.in_text(ply, resumes);
    if (move.only_move) entry.strength = "!";
    if (!move.reasons.empty()) entry.comments.push_back(capitalised(reasons_text(move.reasons)) + '.');
    for (const SolutionLine& attempt : move.tries) {
      entry.comments.push_back("Try: " + SolutionProse(variant, numbers).text_of(attempt, ply, true) +
                               reasons_in(variant, numbers, attempt, ply));
    }
    for (const SolutionLine& defence : move.defences)
      entry.variations.push_back(pdn_line_of(variant, numbers, defence, ply));
    resumes = !entry.comments.empty() || !entry.variations.empty();
    written.moves.push_back(std::move(entry));
    ++ply;
  }
  (written.moves.empty() ? written.comments : written.moves.back().comments).push_back(closing_words(line));
  return written;
}

}  // namespace

std::string task_text(Colour to_move, Colour solver, bool drawn) {
  const std::string_view aim = drawn ? "draw" : "win";
  return to_move == solver ? fmt::format("{} to play and {}", name_of(to_move), aim)
                           : fmt::format("{} to play, {} to {}", name_of(to_move), name_of(solver), aim);
}

std::string task_text(const Solution& solution) {
  return task_text(solution.start.position.to_move, solution.main.solver, solution.value.wdl == Outcome::draw);
}

std::string closing_words(const SolutionLine& line) {
  if (line.end == LineEnd::transposes) return "As before.";
  if (line.drawn_by) return fmt::format("Drawn by the {}.", name_of(*line.drawn_by));
  const std::string_view solver = name_of(line.solver);
  if (line.value.wdl == Outcome::draw) {
    if (line.end == LineEnd::repeats) return "The position repeats: drawn.";
    return line.end == LineEnd::cut ? fmt::format("And so on: {} holds the draw.", solver) : "Drawn.";
  }
  if (line.end == LineEnd::unranked)
    return fmt::format("{} wins, but this line is incomplete: the way on needs the dtw tables.", solver);
  if (line.end == LineEnd::cut) {
    return line.value.dtw ? fmt::format("{} wins in {} more plies.", solver, line.value.dtw->count)
                          : fmt::format("And so on: {} wins.", solver);
  }
  return fmt::format("{} wins.", solver);
}

std::vector<SolutionParagraph> solution_paragraphs(const Variant& variant, const Solution& solution,
                                                   std::optional<MoveNumbers> numbers) {
  if (!numbers) numbers.emplace(variant, solution.start.position);
  SolutionProse prose(variant, *numbers);
  std::vector<SolutionParagraph> paragraphs{
      {"", prose.text_of(solution.main, 0, false) + first_duals(variant, solution, *numbers)}};
  if (const std::string reasons = reasons_in(variant, *numbers, solution.main, 0); !reasons.empty())
    paragraphs.push_back({"!", reasons.substr(1)});
  paragraphs.insert(paragraphs.end(), prose.notes().begin(), prose.notes().end());
  return paragraphs;
}

std::string solution_text(const Variant& variant, const Solution& solution) {
  std::string text = task_text(solution) + ".\n";
  int written = 0;
  for (const SolutionParagraph& paragraph : solution_paragraphs(variant, solution)) {
    text += (written++ < 2 ? "\n" : "") + wrapped_paragraph(paragraph);
  }
  return text;
}

PdnGame game_of(const Referee& referee, const GameState& start, std::span<const Move> moves, Outcome outcome) {
  PdnGame game = game_of(referee.variant(), start.position, moves, outcome);
  if (start != referee.start(start.position)) game.set_tag("FEN", to_fen(referee, start));
  game.set_tag("DrawRules", referee.rules().name);
  return game;
}

PdnGame game_of(const Variant& variant, const Solution& solution) {
  PdnGame game = game_of(Referee(variant, solution.draw_rules), solution.start, {}, solution.value.wdl);
  game.set_tag("Event", task_text(solution));
  game.main = pdn_line_of(variant, {variant, solution.start.position}, solution.main, 0);
  if (const std::string duals = first_duals(variant, solution, {variant, solution.start.position}); !duals.empty()) {
    game.main.comments.push_back(duals.substr(1));
  }
  return game;
}

}  // namespace crownhead
