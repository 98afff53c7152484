#include "crownhead/analysis/reasons.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/reasons/merits.hpp"
#include "crownhead/notation/move_text.hpp"

namespace crownhead {

Reasoner::Reasoner(const Tablebase& tablebase, const Variant& written, Knowledge known)
    : tablebase_(tablebase), written_(written), known_(std::move(known)) {
  if (!known_) known_ = [&tablebase](const GameState& state) { return tablebase.bounds(state); };
}

Reasoner::Reasoner(const Oracle& oracle)
    : Reasoner(oracle.tablebase(), oracle.tablebase().variant(),
               [&oracle](const GameState& state) { return oracle.recalled(state); }) {}

std::vector<Reason> Reasoner::reasons_for(const GameState& state, const Move& move) const {
  const MoveSetting setting{tablebase_.referee(), written_, known_, state};
  Outcome best = Outcome::loss;
  for (const Move& other : setting.referee.moves(state)) best = std::max(best, setting.worth_of(other).at_least);
  if (best == Outcome::loss) return {};
  const Proof own = setting.worth_of(move);
  const bool is_mistake = own.at_most < best;
  if (!is_mistake && own != Proof::of(best)) return {};
  std::vector<Reason> reasons =
      is_mistake ? allowed_by(setting.referee.after(state, move)) : merits_of(setting, move, best);
  if (std::optional<Reason> post = is_mistake ? post_given_up(setting, move, best) : std::nullopt)
    reasons.insert(reasons.begin(), *std::move(post));
  if (std::optional<Reason> count = count_reason(state, move, is_mistake))
    reasons.insert(reasons.begin(), *std::move(count));
  return reasons;
}

// The most telling merit of any reply that is known to be right.
std::vector<Reason> Reasoner::allowed_by(const GameState& after) const {
  const MoveSetting setting{tablebase_.referee(), written_, known_, after};
  const std::optional<Outcome> result = known_(after).outcome();
  if (!result) return {};
  std::vector<Reason> best;
  for (const Move& reply : setting.referee.moves(after)) {
    if (setting.worth_of(reply).at_least < *result) continue;
    std::vector<Reason> merits = merits_of(setting, reply, *result);
    if (merits.empty() || merits.front().kind >= (best.empty() ? ReasonKind::threat : best.front().kind)) continue;
    Reason& merit = merits.front();
    merit.text = fmt::format("allows {}, which {}", move_text(written_, after.position, reply), merit.text);
    merit.line.insert(merit.line.begin(), reply);
    best = {std::move(merit)};
  }
  return best;
}

std::optional<Reason> Reasoner::count_reason(const GameState& state, const Move& move, bool is_mistake) const {
  const Referee& referee = tablebase_.referee();
  if (!referee.rules().any()) return std::nullopt;
  // The rule by which a move that wins without the rules does not under them, or the like for a move that loses.
  const auto rule_against = [&](const Move& played, Outcome plain) -> std::optional<DrawRule> {
    const GameState after = referee.after(state, played);
    if (known_(after) != Proof::of(Outcome::draw) || tablebase_.plain().find_wdl(after.position) != reversed(plain))
      return std::nullopt;
    if (const std::optional<DrawRule> ended = referee.drawn_by(after)) return ended;
    return tablebase_.find_wdl(after) ? deciding_rule(tablebase_, after) : evident_rule(referee.rules());
  };
  if (is_mistake) {
    const std::optional<DrawRule> rule = rule_against(move, Outcome::win);
    if (!rule) return std::nullopt;
    return Reason{ReasonKind::count, fmt::format("would win but for the {}", name_of(*rule))};
  }
  if (const std::optional<DrawRule> rule = rule_against(move, Outcome::loss))
    return Reason{ReasonKind::count, fmt::format("holds out long enough to draw by the {}", name_of(*rule))};
  if (known_(referee.after(state, move)) != Proof::of(Outcome::loss)) return std::nullopt;
  for (const Move& other : referee.moves(state)) {
    if (const std::optional<DrawRule> rule = rule_against(other, Outcome::win))
      return Reason{ReasonKind::count,
                    fmt::format("wins in time, where another way is drawn by the {}", name_of(*rule))};
  }
  return std::nullopt;
}

void Reasoner::add_to(Answer& answer) const {
  if (!answer.moves) return;
  for (AnsweredMove& answered : *answer.moves) answered.reasons = reasons_for(answer.state, answered.move);
}

void Reasoner::add_to(SolutionLine& line) const {
  bool is_first = true;
  for (SolutionMove& move : line.moves) {
    const bool is_solvers = move.before.position.to_move == line.solver;
    const bool is_key =
        is_solvers && std::exchange(is_first, false) && tablebase_.referee().moves(move.before).size() > 1;
    if (move.only_move || is_key) move.reasons = reasons_for(move.before, move.move);
    // That a capture takes something goes without saying.
    std::erase_if(move.reasons,
                  [](const Reason& reason) { return reason.kind == ReasonKind::gain && reason.line.empty(); });
    for (SolutionLine& defence : move.defences) add_to(defence);
    for (SolutionLine& attempt : move.tries)
      attempt.moves.front().reasons = reasons_for(move.before, attempt.moves.front().move);
  }
}

}  // namespace crownhead
