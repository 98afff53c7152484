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

const std::vector<RatedMove>& MoveChoice::moves(const Position& position) {
  const auto found = moves_.find(position);
  return found != moves_.end() ? found->second : moves_[position] = rated_moves(tablebase_, position);
}

std::span<const RatedMove> MoveChoice::sound_moves(const Position& position) {
  const std::vector<RatedMove>& all = moves(position);
  return {all.begin(),
          std::ranges::find_if(all, [&](const RatedMove& rated) { return rated.value.wdl != all[0].value.wdl; })};
}

std::vector<RatedMove> MoveChoice::in_a_win(const Position& position, Colour winner) {
  const Variant& variant = tablebase_.variant();
  const std::span<const RatedMove> sound = sound_moves(position);
  if (sound.size() < 2) return {sound.begin(), sound.end()};
  const bool by_dtw = std::ranges::all_of(sound, [](const RatedMove& rated) { return rated.value.dtw.has_value(); });
  const bool by_dtc = std::ranges::all_of(sound, [](const RatedMove& rated) { return rated.value.dtc.has_value(); });
  const bool by_race = !by_dtw && !by_dtc && race_.solve(position, winner);
  const auto length = [&](const RatedMove& rated) -> int {
    if (by_dtw || by_dtc) return by_dtw ? rated.value.dtw->count : rated.value.dtc->count;
    if (!by_race || (position.to_move == winner && rated.move.is_capture())) return -1;
    return race_.plies(rated.after).value_or(std::numeric_limits<int>::max());
  };
  if (position.to_move != winner) {
    return ordered_by(sound, [&](const RatedMove& rated) {
      const bool gives_a_piece = can_capture(variant, rated.after);
      return Demerit(-length(rated), gives_a_piece ? max_squares : static_cast<int>(sound_moves(rated.after).size()));
    });
  }
  std::vector<RatedMove> quickest = ordered_by(
      sound, [&](const RatedMove& rated) { return Demerit(length(rated), can_capture(variant, rated.after) ? 1 : 0); });
  if (by_dtw || by_dtc || by_race) return quickest;
  // What cannot be taken back is progress, though nothing is to be given up for it.
  std::erase_if(quickest, [&](const RatedMove& rated) {
    return !rated.move.is_capture() && (!ends_dtc(variant, position, rated.move) || can_capture(variant, rated.after));
  });
  return quickest;
}

std::vector<RatedMove> MoveChoice::in_a_draw(const Position& position, Colour holder) {
  const std::span<const RatedMove> sound = sound_moves(position);
  if (sound.size() < 2) return {sound.begin(), sound.end()};
  return ordered_by(sound, [&](const RatedMove& rated) {
    const int loses_a_piece = can_capture(tablebase_.variant(), rated.after) ? 1 : 0;
    return Demerit(position.to_move == holder ? strain(rated.after, holder, 2) : -strain(rated.after, holder),
                   loses_a_piece - 2 * rated.move.captured.size());
  });
}

std::vector<Position> MoveChoice::drawn_after(const Position& position, const MoveList& moves) const {
  std::vector<Position> drawn;
  for (const Move& move : moves) {
    if (tablebase_.wdl(play(position, move)) == Outcome::draw) drawn.push_back(play(position, move));
  }
  return drawn;
}

int MoveChoice::strain(const Position& position, Colour holder, int turns) {
  if (position.to_move == holder) {
    const auto found = strains_.find({position, turns});
    return found != strains_.end() ? found->second : strains_[{position, turns}] = strain_on_mover(position, turns);
  }
  int most = 0;
  for (const Position& after : drawn_after(position, legal_moves(tablebase_.variant(), position))) {
    most = std::max(most, strain(after, holder, turns));
  }
  return most;
}

// Each turn adds up to 4 for the share of its moves that lose, so three turns stay below the strain of an only move.
int MoveChoice::strain_on_mover(const Position& position, int turns) {
  const MoveList all = legal_moves(tablebase_.variant(), position);
  const std::vector<Position> drawn = drawn_after(position, all);
  if (drawn.empty()) return 0;
  const int now = static_cast<int>(5 * (all.size() - drawn.size()) / all.size()) +
                  (drawn.size() == 1 && all.size() > 1 ? only_move_strain : 0);
  if (turns == 1 || drawn.size() > narrow_choice) return now;
  int later = std::numeric_limits<int>::max();
  for (const Position& after : drawn) {
    if (later > 0) later = std::min(later, strain(after, position.to_move, turns - 1));
  }
  return now + later;
}

}  // namespace crownhead
