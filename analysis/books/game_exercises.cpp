#include "analysis/books/game_exercises.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "analysis/books/book_notes.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

constexpr int rivals_of_a_hard_move = 3;
constexpr std::size_t notes_of_a_kind = 2;
constexpr std::size_t refutation_plies = 11;

/// The wrong moves that do not give themselves away by letting the opponent capture.
int plausible_mistakes(const Referee& referee, const MoveRemark& remark) {
  const Position& position = remark.state.position;
  return static_cast<int>(std::ranges::count_if(referee.moves(remark.state), [&](const Move& move) {
    const std::string text = move_text(referee.variant(), position, move);
    const bool is_right = text == remark.move ? remark.kind != MoveRemark::Kind::mistake
                                              : std::ranges::count(remark.alternatives, text) > 0;
    return !is_right && !can_capture(referee.variant(), play(position, move));
  }));
}

Difficulty difficulty_of(const Referee& referee, const MoveRemark& remark, const std::optional<Solution>& solution) {
  const int wrong = plausible_mistakes(referee, remark);
  const auto right = std::max<std::ptrdiff_t>(std::ssize(remark.alternatives), 1);
  const auto only_moves = solution ? std::ranges::count(solution->main.moves, true, &SolutionMove::only_move) : 0;
  if (wrong >= 2 * right && only_moves >= 3) return Difficulty::hard;
  return wrong <= right && only_moves <= 2 ? Difficulty::easy : Difficulty::medium;
}

/// An answer should be taken in at a glance.
void keep_first_notes(SolutionLine& main) {
  for (const auto notes : {&SolutionMove::defences, &SolutionMove::tries}) {
    std::size_t room = notes_of_a_kind;
    for (SolutionMove& move : main.moves) {
      (move.*notes).resize(std::min((move.*notes).size(), room));
      room -= (move.*notes).size();
    }
  }
}

MoveNumbers numbers_from(const MoveRemark& remark) {
  std::size_t first = 1;
  std::from_chars(remark.number.data(), remark.number.data() + remark.number.size(), first);
  return {first, remark.number.ends_with("...")};
}

std::string refutation_text(BookJudge& judge, const GameReport& report, const MoveRemark& remark) {
  if (remark.after_is_bound) return "";
  const Variant& variant = report.variant();
  const GameState after = report.referee->after(remark.state, parse_move(variant, remark.state.position, remark.move));
  std::optional<Solution> refutation = judge.solve(report, after, reversed(remark.after), remark.confirmed);
  if (!refutation || refutation->main.moves.empty()) return "";
  const std::vector<SolutionMove>& line = refutation->main.moves;
  std::string text = " The refutation is";
  for (std::size_t ply = 0; ply < std::min(line.size(), refutation_plies); ++ply) {
    if (const std::string number = numbers_from(remark).in_text(ply + 1, ply == 0); !number.empty())
      text += ' ' + number;
    text += ' ' + move_text(variant, line[ply].before.position, line[ply].move) + (line[ply].only_move ? "!" : "");
  }
  return text + (line.size() > refutation_plies ? " and so on." : ".");
}

GameExercise exercise_at(BookJudge& judge, const GameReport& report, const MoveRemark& remark) {
  const Colour mover = remark.state.position.to_move;
  std::optional<Solution> solution =
      remark.before_is_bound ? std::nullopt : judge.solve(report, remark.state, remark.before, remark.confirmed);
  if (solution) keep_first_notes(solution->main);
  const bool is_mistake = remark.kind == MoveRemark::Kind::mistake;
  const std::vector<std::string> right = is_mistake ? remark.alternatives : std::vector{remark.move};
  const bool has_solution = solution && !solution->main.moves.empty();
  return {.state = remark.confirmed ? remark.state : GameState{remark.state.position},
          .number = remark.number,
          .task = remark.before_is_bound ? fmt::format("{} to play and not lose", name_of(mover))
                                         : task_text(mover, mover, remark.before == Outcome::draw),
          .difficulty = difficulty_of(*report.referee, remark, solution),
          .draw_rules = remark.confirmed ? report.referee->rules() : DrawRules{},
          .answer = has_solution ? solution_paragraphs(report.variant(), *solution, numbers_from(remark))
                                 : std::vector<SolutionParagraph>{{"", fmt::format("{} {}.", remark.number,
                                                                                   fmt::join(right, " or "))}},
          .in_the_game = is_mistake ? fmt::format("In the game, {} {}? {}.{}", remark.number, remark.move,
                                                  explained_text(remark), refutation_text(judge, report, remark))
                                    : fmt::format("In the game, {} found it.", name_of(mover))};
}

}  // namespace

std::vector<GameExercise> exercises_of(BookJudge& judge, const GameReport& report, bool hard_moves) {
  std::vector<GameExercise> exercises;
  for (const MoveRemark& remark : report.remarks) {
    const bool is_wanted = remark.kind == MoveRemark::Kind::mistake ||
                           (hard_moves && remark.kind == MoveRemark::Kind::only_move &&
                            plausible_mistakes(*report.referee, remark) >= rivals_of_a_hard_move);
    if (is_wanted && remark.path.size() == 1) exercises.push_back(exercise_at(judge, report, remark));
  }
  return exercises;
}

}  // namespace crownhead
