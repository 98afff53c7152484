#include "analysis/solutions/solution_json.hpp"

#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"

namespace crownhead {
namespace {

Json solution_line_json(const Referee& referee, MoveNumbers numbers, const SolutionLine& line, std::size_t ply) {
  Json moves = Json::array();
  for (const SolutionMove& move : line.moves) {
    const auto text_of = [&](const Move& played) { return move_text(referee.variant(), move.before.position, played); };
    Json entry{{"move", text_of(move.move)},
               {"number", numbers.of(ply)},
               {"fen", to_fen(referee, referee.after(move.before, move.move))},
               {"only_move", move.only_move},
               {"reasons", reasons_json(move.reasons)}};
    for (const char* const key : {"duals", "defences", "tries"}) entry[key] = Json::array();
    for (const Move& dual : move.duals) entry["duals"].push_back(text_of(dual));
    for (const SolutionLine& other : move.defences) {
      entry["defences"].push_back(solution_line_json(referee, numbers, other, ply));
    }
    for (const SolutionLine& other : move.tries) {
      entry["tries"].push_back(solution_line_json(referee, numbers, other, ply));
    }
    moves.push_back(std::move(entry));
    ++ply;
  }
  return {{"solver", line.solver == Colour::white ? "white" : "black"},
          {"result", line.value.wdl == Outcome::draw ? "draw" : "win"},
          {"moves", std::move(moves)},
          {"end", name_of(line.end)},
          {"plies_left", json_of(line.value.dtw)},
          {"closing_words", closing_words(line)}};
}

}  // namespace

Json solution_json(const Variant& variant, const Solution& solution) {
  Json json =
      solution_line_json(Referee(variant, solution.draw_rules), {variant, solution.start.position}, solution.main, 0);
  json["task"] = task_text(solution);
  json["text"] = solution_text(variant, solution);
  json["draw_rules"] = solution.draw_rules.name;
  return json;
}

Json answer_json(const Referee& referee, const SolvedAnswer& solved) {
  Json json = answer_json(referee, solved.answer);
  if (solved.solution) json["solution"] = solution_json(referee.variant(), *solved.solution);
  return json;
}

}  // namespace crownhead
