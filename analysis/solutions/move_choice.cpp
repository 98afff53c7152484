#include "analysis/solutions/move_choice.hpp"

#include <functional>
#include <limits>

#include "crownhead/rules/move_generator.hpp"
#include "rules/conversion.hpp"

namespace crownhead {
namespace {

/// With more drawing moves than this the holder is at ease, and nothing is looked for beyond.
constexpr std::size_t narrow_choice = 3;

using Demerit = std::pair<int, int>;

/// Least first, and otherwise as they came.
std::vector<RatedMove> ordered_by(std::span<const RatedMove> moves,
                                  const std::function<Demerit(const RatedMove&)>& demerit) {
  std::multimap<Demerit, const RatedMove*> order;
  for (const RatedMove& rated : moves) order.emplace(demerit(rated), &rated);
  std::vector<RatedMove> ordered;
  ordered.reserve(order.size());
  for (const auto& [key, rated] : order) ordered.push_back(*rated);
  return ordered;
}

}  // namespace

const std::vector<RatedMove>& MoveChoice::moves(const GameState& state) {
  const auto found = moves_.find(state);
  return found != moves_.end() ? found->second : moves_[state] = rated_moves(tablebase_, state);
}

std::span<const RatedMove> MoveChoice::sound_moves(const GameState& state) {
  const std::vector<RatedMove>& all = moves(state);
  return {all.begin(),
          std::ranges::find_if(all, [&](const RatedMove& rated) { return rated.value.wdl != all[0].value.wdl; })};
}

bool MoveChoice::can_rank(const GameState& state, Colour winner) {
  const std::span<const RatedMove> sound = sound_moves(state);
  const auto all_have = [&](std::optional<Plies> Value::* distance) {
    return std::ranges::all_of(sound, [&](const RatedMove& rated) { return (rated.value.*distance).has_value(); });
  };
  return sound.size() < 2 || all_have(&Value::dtw) || all_have(&Value::dtc) ||
         (tablebase_.rules().any() && tablebase_.has({Material::of(state.position), Metric::dtc})) ||
         race_.solve(state, winner);
}

std::vector<RatedMove> MoveChoice::in_a_win(const GameState& state, Colour winner) {
  const Variant& variant = tablebase_.variant();
  const std::span<const RatedMove> sound = sound_moves(state);
  if (sound.size() < 2) return {sound.begin(), sound.end()};
  const bool by_dtw = std::ranges::all_of(sound, [](const RatedMove& rated) { return rated.value.dtw.has_value(); });
  // The tables of the counts rank the moves so that the win comes in time.
  if (!by_dtw && tablebase_.rules().any() && tablebase_.has({Material::of(state.position), Metric::dtc})) {
    return {sound.begin(), sound.end()};
  }
  const bool by_dtc = std::ranges::all_of(sound, [](const RatedMove& rated) { return rated.value.dtc.has_value(); });
  const bool by_race = !by_dtw && !by_dtc && race_.solve(state, winner);
  const auto length = [&](const RatedMove& rated) -> int {
    if (by_dtw || by_dtc) return by_dtw ? rated.value.dtw->count : rated.value.dtc->count;
    if (!by_race || (state.position.to_move == winner && rated.move.is_capture())) return -1;
    return race_.plies(rated.after).value_or(std::numeric_limits<int>::max());
  };
  if (state.position.to_move != winner) {
    return ordered_by(sound, [&](const RatedMove& rated) {
      const bool gives_a_piece = can_capture(variant, rated.after.position);
      return Demerit(-length(rated), gives_a_piece ? max_squares : static_cast<int>(sound_moves(rated.after).size()));
    });
  }
  std::vector<RatedMove> quickest = ordered_by(sound, [&](const RatedMove& rated) {
    return Demerit(length(rated), can_capture(variant, rated.after.position) ? 1 : 0);
  });
  if (by_dtw || by_dtc || by_race) return quickest;
  // What cannot be taken back is progress, though nothing is to be given up for it.
  std::erase_if(quickest, [&](const RatedMove& rated) {
    return !rated.move.is_capture() &&
           (!ends_dtc(variant, state.position, rated.move) || can_capture(variant, rated.after.position));
  });
  return quickest;
}

std::vector<RatedMove> MoveChoice::in_a_draw(const GameState& state, Colour holder) {
  const std::span<const RatedMove> sound = sound_moves(state);
  if (sound.size() < 2) return {sound.begin(), sound.end()};
  return ordered_by(sound, [&](const RatedMove& rated) {
    const int loses_a_piece = can_capture(tablebase_.variant(), rated.after.position) ? 1 : 0;
    return Demerit(state.position.to_move == holder ? strain(rated.after, holder, 2) : -strain(rated.after, holder),
                   loses_a_piece - 2 * rated.move.captured.size());
  });
}

std::vector<GameState> MoveChoice::drawn_after(const GameState& state, const MoveList& moves) const {
  std::vector<GameState> drawn;
  for (const Move& move : moves) {
    const GameState after = tablebase_.referee().after(state, move);
    if (tablebase_.wdl(after) == Outcome::draw) drawn.push_back(after);
  }
  return drawn;
}

int MoveChoice::strain(const GameState& state, Colour holder, int turns) {
  if (state.position.to_move == holder) {
    const auto found = strains_.find({state, turns});
    return found != strains_.end() ? found->second : strains_[{state, turns}] = strain_on_mover(state, turns);
  }
  int most = 0;
  for (const GameState& after : drawn_after(state, tablebase_.referee().moves(state))) {
    most = std::max(most, strain(after, holder, turns));
  }
  return most;
}

// Each turn adds up to 4 for the share of its moves that lose, so three turns stay below the strain of an only move.
int MoveChoice::strain_on_mover(const GameState& state, int turns) {
  const MoveList all = tablebase_.referee().moves(state);
  const std::vector<GameState> drawn = drawn_after(state, all);
  if (drawn.empty()) return 0;
  const int now = static_cast<int>(5 * (all.size() - drawn.size()) / all.size()) +
                  (drawn.size() == 1 && all.size() > 1 ? only_move_strain : 0);
  if (turns == 1 || drawn.size() > narrow_choice) return now;
  int later = std::numeric_limits<int>::max();
  for (const GameState& after : drawn) {
    if (later > 0) later = std::min(later, strain(after, state.position.to_move, turns - 1));
  }
  return now + later;
}

}  // namespace crownhead
