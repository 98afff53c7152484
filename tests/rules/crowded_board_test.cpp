#include <algorithm>
#include <random>

#include "crownhead/notation/move_text.hpp"
#include "rules/capture_finder.hpp"
#include "rules/routes.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

/// Every capture of the highest priority, by every route. It claims to keep something new at each step, so the finder
/// leaves no trail out.
struct EveryTrail : capturing::Seeker {
  std::size_t routes_kept() { return ++steps; }
  void found(const Move& move, std::uint64_t priority, capturing::Trail trail) {
    if (priority < highest) return;
    if (priority > highest) captures.clear();
    highest = priority;
    captures.emplace_back(move, Route(trail.begin(), trail.end()));
  }

  std::size_t steps = 0;
  std::uint64_t highest = 0;
  std::vector<std::pair<Move, Route>> captures;
};

/// A few white pieces among black ones that mostly stand apart, which makes for long captures.
Position among_victims(const Variant& variant, std::mt19937& random) {
  const Board& board = variant.board();
  for (;;) {
    Position position{.to_move = Colour::white};
    for (int tries = 0; tries < 80 && position.piece_count() < 17; ++tries) {
      const Square square = Square::at(static_cast<int>(random() % board.square_count()));
      const bool white = position.piece_count() < 3;
      bool apart = true;
      for (const Direction direction : variant.jumps(Piece::man, Colour::white)) {
        const Square next = board.neighbour(square, direction);
        apart = apart && next != no_square && !position.black.all().contains(next);
      }
      if (position.occupied().contains(square) || (!white && !apart && random() % 16 != 0)) continue;
      Position more = position;
      (white ? more.white : more.black)
          .of(variant.has_kings() && random() % 3 != 0 ? Piece::king : Piece::man)
          .insert(square);
      if (variant.allows(more)) position = more;
    }
    if (can_capture(variant, position)) return position;
  }
}

}  // namespace

TEST_CASE("On crowded boards the moves and routes are those of a walk along every trail", "[rules][large]") {
  std::mt19937 random(1);
  int large_trees = 0;
  for (const Variant& variant : every_variant()) {
    for (int round = 0; round < 60; ++round) {
      const Position position = among_victims(variant, random);
      EveryTrail all;
      capturing::Finder(variant, position, all).run(position.mover().all());
      if (all.steps == 0) continue;  // the finder asks only in a large tree
      ++large_trees;
      INFO(variant.name() << ' ' << to_fen(variant, position));

      std::vector<Move> moves;
      std::map<Position, std::vector<Route>> routes;
      for (const auto& [move, route] : all.captures) {
        std::vector<Route>& ways = routes[play(position, move)];
        if (ways.empty()) moves.push_back(move);
        ways.push_back(route);
      }
      REQUIRE(std::ranges::equal(legal_captures(variant, position), moves));

      const auto& [move, route] = all.captures[random() % all.captures.size()];
      const std::vector<Route>& ways = routes[play(position, move)];
      CHECK((routes_of(variant, position, move) == ways));
      CHECK((first_route(variant, position, move) == ways.front()));

      const Route abridged{route.front(), route[route.size() / 2], route.back()};
      const auto passes = [&](const Route& way) {
        return way.front() == abridged[0] && way.back() == abridged[2] &&
               std::count(way.begin() + 1, way.end() - 1, abridged[1]) > 0;
      };
      std::erase_if(moves, [&](const Move& one) { return std::ranges::none_of(routes[play(position, one)], passes); });
      CHECK((moves_passing(variant, position, abridged) == moves));
    }
  }
  CHECK(large_trees > 100);
}

TEST_CASE("Ossetian: millions of orders of the same jumps are followed as one", "[rules][large]") {
  const Variant ossetian = variant_named("ossetian");
  const Position position =
      parse_fen(ossetian, "W:Wa1:Bb2,b3,b4,b5,b6,c2,c4,c6,d2,d3,d4,d5,d6,e2,e4,e6,f2,f3,f4,f5,f6");
  struct : capturing::Seeker {
    void found(const Move& /*move*/, std::uint64_t /*priority*/, capturing::Trail /*trail*/) { ++trails; }
    std::size_t trails = 0;
  } counter;
  capturing::Finder(ossetian, position, counter).run(position.mover().all());
  const MoveList moves = legal_captures(ossetian, position);
  CHECK(moves.size() == 12001);
  CHECK(counter.trails < 4 * moves.size());
  const Move last = moves[moves.size() - 1];
  CHECK(parse_move(ossetian, position, move_text(ossetian, position, last)) == last);
}

}  // namespace crownhead::test
