#include "tests/support/ruled_reference.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace crownhead {

struct RuledReferenceSolver::Edge {
  const ByQuiet* values;  ///< by ending count; null if the move takes the last piece
  int quiet_left;         ///< -1 if it is one less than before
  int most_left;          ///< of the ending count; 0 if none runs
  bool runs_on;
};

struct RuledReferenceSolver::Node {
  ByQuiet* values;
  std::size_t first_edge;
  std::size_t end_edge;
  int quiet_limit;
  int ending_limit;
};

RuledReferenceSolver::RuledReferenceSolver(Referee referee, int pieces) : referee_(std::move(referee)) {
  std::vector<Material> materials = materials_up_to(referee_.variant(), pieces);
  std::ranges::sort(materials, {},
                    [](Material one) { return std::pair(one.piece_count(), one.mover.men + one.waiter.men); });
  for (const Material material : materials) {
    if (!tables_.contains(material)) solve(material);
  }
}

std::size_t RuledReferenceSolver::run_count(Force force) const {
  return 1 + (force.men > 0 ? force.kings * referee_.rules().king_limit : 0);
}

std::vector<GameState> RuledReferenceSolver::with_every_run(const Position& position) const {
  std::vector<GameState> states{referee_.start(position)};
  for (const Colour colour : {Colour::white, Colour::black}) {
    const std::size_t before = states.size();
    for (const Square king : position.army(colour).men.empty() ? SquareSet{} : position.army(colour).kings) {
      for (int moves = 1; moves <= referee_.rules().king_limit; ++moves) {
        for (std::size_t nth = 0; nth < before; ++nth) {
          states.push_back(states[nth]);
          states.back().run(colour) = {king, moves};
        }
      }
    }
  }
  return states;
}

std::size_t RuledReferenceSolver::place_of(const Table& table, const GameState& state) const {
  const Position& position = state.position;
  const TableCell cell = table.index.rank(position);
  std::size_t place = cell.row * table.index.columns().size() + cell.column;
  for (const Colour colour : {position.to_move, opponent(position.to_move)}) {
    const KingRun run = state.run(colour);
    place *= run_count(Force::of(position.army(colour)));
    if (run.moves == 0) continue;
    const auto is_behind = [&](Square king) { return colour == Colour::white ? king < run.king : king > run.king; };
    place += std::ranges::count_if(position.army(colour).kings, is_behind) * referee_.rules().king_limit + run.moves;
  }
  return place * table.endings;
}

void RuledReferenceSolver::solve(Material material) {
  const std::set<Material> pair{material, material.swapped()};
  const Limits limits =
      referee_.rules().limits({material.mover.kings, material.mover.men}, {material.waiter.kings, material.waiter.men});
  const int endings = limits.is_ending() ? limits.ending + 1 : 1;
  for (const Material own : pair) {
    Table table{
        {referee_.variant(), own}, run_count(own.mover) * run_count(own.waiter), static_cast<std::size_t>(endings)};
    table.values.resize(table.index.rows().size() * table.index.columns().size() * table.runs * table.endings);
    tables_.emplace(own, std::move(table));
  }

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  const auto edge_of = [&](const GameState& state, const Move& move) -> Edge {
    const GameState next = referee_.after(state, move);
    if (!referee_.variant().is_in_play(next.position)) return {};
    const Material reached = Material::of(next.position);
    const Table& table = tables_.at(reached);
    const GameState fresh = referee_.start(next.position);
    return {&table.values[place_of(table, next)],
            fresh.quiet_left == no_count     ? 0
            : converts(state.position, move) ? fresh.quiet_left
                                             : -1,
            fresh.ending_left == no_count ? 0 : fresh.ending_left,
            pair.contains(reached) || limits.runs_on_into(referee_.rules().limits(next.position))};
  };
  for (const Material own : pair) {
    Table& table = tables_.at(own);
    table.index.for_each([&](TableCell, const Position& position) {
      for (const GameState& state : with_every_run(position)) {
        const std::size_t first = edges.size();
        for (const Move& move : referee_.moves(state)) edges.push_back(edge_of(state, move));
        nodes.push_back({&table.values[place_of(table, state)], first, edges.size(), limits.quiet, limits.ending});
      }
    });
  }

  for (int left = 0; left < endings; ++left) {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Node& node : nodes) {
        const ByQuiet best = best_of(node, edges, left);
        changed = (std::exchange(node.values[left], best) != best && !limits.is_ending()) || changed;
      }
    }
  }
}

RuledReferenceSolver::ByQuiet RuledReferenceSolver::best_of(const Node& node, std::span<const Edge> edges,
                                                            int ending_left) const {
  using Bits = SquareSet::Bits;
  const Bits all = node.quiet_limit == no_count ? 1 : (Bits{2} << node.quiet_limit) - 1;
  const ByQuiet stuck = referee_.variant().outcome_without_moves() == Outcome::win ? ByQuiet{all, 0} : ByQuiet{0, all};
  if (node.first_edge == node.end_edge) return stuck;
  if (node.ending_limit != no_count && ending_left == 0) return {};
  ByQuiet best{0, all};
  for (const Edge& edge : edges.subspan(node.first_edge, node.end_edge - node.first_edge)) {
    ByQuiet reply = stuck;
    if (edge.values != nullptr) {
      const bool counts_down = edge.runs_on && edge.most_left > 0;
      const auto [wins, losses] = edge.values[counts_down ? std::min(ending_left - 1, edge.most_left) : edge.most_left];
      reply = edge.quiet_left < 0 ? ByQuiet{wins << 1, losses << 1}
                                  : ByQuiet{-(wins >> edge.quiet_left & 1), -(losses >> edge.quiet_left & 1)};
    }
    best = {best.wins | reply.losses, best.losses & reply.wins};
  }
  const Bits running = node.quiet_limit == no_count ? all : all - 1;
  return {best.wins & running, best.losses & running};
}

RuledReferenceSolver::ByQuiet RuledReferenceSolver::values(const GameState& state) const {
  const Table& table = tables_.at(Material::of(state.position));
  return table.values[place_of(table, state) + (state.ending_left == no_count ? 0 : state.ending_left)];
}

Outcome RuledReferenceSolver::wdl(const GameState& state) const {
  const auto [wins, losses] = values(state);
  const int bit = state.quiet_left == no_count ? 0 : state.quiet_left;
  return (wins >> bit & 1) != 0 ? Outcome::win : (losses >> bit & 1) != 0 ? Outcome::loss : Outcome::draw;
}

}  // namespace crownhead
