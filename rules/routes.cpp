#include "rules/routes.hpp"

#include <limits>

#include "rules/capture_finder.hpp"

namespace crownhead {
namespace {

using capturing::Trail;

/// The routes of one move that have the highest priority.
class RouteSeeker : public capturing::Seeker {
 public:
  RouteSeeker(const Move& move, std::size_t most, bool all_rank_alike)
      : result_(capturing::result_of(move)), most_(most), all_rank_alike_(all_rank_alike) {}

  [[nodiscard]] bool wants(Square victim) const {
    return result_.captured.contains(victim) && (routes.size() < most_ || !all_rank_alike_);
  }
  [[nodiscard]] std::size_t routes_kept() const { return kept_; }

  void found(const Move& move, std::uint64_t priority, Trail route) {
    if (priority < highest_ || capturing::result_of(move) != result_) return;
    if (priority > highest_) routes.clear();
    highest_ = priority;
    if (routes.size() == most_) return;
    routes.emplace_back(route.begin(), route.end());
    ++kept_;
  }

  std::vector<Route> routes;

 private:
  capturing::Stage result_;
  std::size_t most_;
  bool all_rank_alike_;
  std::uint64_t highest_ = 0;
  std::size_t kept_ = 0;
};

std::vector<Route> first_routes(const Variant& variant, const Position& position, const Move& move, std::size_t most) {
  if (!move.is_capture()) return {{move.from, move.to}};
  const Army& mover = position.mover();
  const SquareSet capturers = capturing::is_round_trip(move) ? mover.all() : mover.all() & SquareSet(move.from);
  const bool by_either_piece = capturers.intersects(mover.men) && capturers.intersects(mover.kings);
  RouteSeeker seeker(move, most, !by_either_piece && variant.rules().precedence != Precedence::italian);
  capturing::Finder(variant, position, seeker).run(capturers);
  return std::move(seeker.routes);
}

/// The results of those legal captures that pass some squares.
class PassageSeeker : public capturing::Seeker {
 public:
  explicit PassageSeeker(const Route& squares) : squares_(squares) {}

  /// How many of the squares, all but the last, the trail has passed.
  [[nodiscard]] std::uint8_t mark(Trail trail) const {
    if (trail.front() != squares_.front()) return 0;
    std::uint8_t passed = 1;
    for (const Square square : trail.subspan(1)) {
      if (passed + 1U < squares_.size() && square == squares_[passed]) ++passed;
    }
    return passed;
  }

  void found(const Move& move, std::uint64_t priority, Trail route) {
    if (priority < highest_) return;
    if (priority > highest_) results = {};
    highest_ = priority;
    if (move.to == squares_.back() && mark(route.first(route.size() - 1)) + 1U == squares_.size()) {
      results.insert(capturing::result_of(move));
    }
  }

  capturing::Stages results;

 private:
  const Route& squares_;
  std::uint64_t highest_ = 0;
};

}  // namespace

std::vector<Route> routes_of(const Variant& variant, const Position& position, const Move& move) {
  return first_routes(variant, position, move, std::numeric_limits<std::size_t>::max());
}

Route first_route(const Variant& variant, const Position& position, const Move& move) {
  std::vector<Route> routes = first_routes(variant, position, move, 1);
  return routes.empty() ? Route() : std::move(routes.front());
}

std::vector<Move> moves_passing(const Variant& variant, const Position& position, const Route& squares) {
  const MoveList legal = legal_moves(variant, position);
  PassageSeeker seeker(squares);
  if (!legal.empty() && legal[0].is_capture()) capturing::Finder(variant, position, seeker).run(position.mover().all());
  std::vector<Move> moves;
  for (const Move& move : legal) {
    const bool passes = move.is_capture() ? seeker.results.contains(capturing::result_of(move))
                                          : squares.size() == 2 && move.from == squares[0] && move.to == squares[1];
    if (passes) moves.push_back(move);
  }
  return moves;
}

}  // namespace crownhead
