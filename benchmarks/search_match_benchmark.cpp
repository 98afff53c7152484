// What the tables gain the search: the same engine plays itself, with tables on one side only.
//
//   search_match_benchmark DIR [VARIANT [OPENINGS [NODES]]]
//
// Each opening is a level, quiet position with two or three pieces more than the tables have, and is played twice,
// with the sides exchanged. Moves are limited by nodes, so a run's games are the same on any machine.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <random>
#include <string>

#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "crownhead/search/search.hpp"

namespace crownhead {
namespace {

constexpr int quiet_plies_to_draw = 80;

struct Player {
  Searcher searcher;
  double cpu_seconds = 0;
  std::uint64_t nodes = 0;
  std::uint64_t table_hits = 0;

  Move choose(const Position& position, std::span<const Position> history, std::uint64_t node_limit) {
    const std::clock_t start = std::clock();
    const SearchResult result = searcher.search(position, {.nodes = node_limit}, history);
    cpu_seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    nodes += result.nodes;
    table_hits += result.table_hits;
    return *result.move;
  }
};

/// The end of a random game that has come down to so many pieces, the same number on each side.
Position level_opening(const Variant& variant, int pieces, std::mt19937& random) {
  for (;;) {
    Position position = variant.start();
    for (MoveList moves; position.piece_count() >= pieces && !(moves = legal_moves(variant, position)).empty();) {
      const bool level = Force::of(position.white) == Force::of(position.black);
      const bool quiet = !moves[0].is_capture() && !can_capture(variant, position.passed());
      if (position.piece_count() == pieces && level && quiet) return position;
      position = play(position, moves[random() % moves.size()]);
    }
  }
}

/// For `first`, who moves first. A game is drawn by a third repetition, or by forty moves with no progress.
Outcome play_game(Player& first, Player& second, Position position, std::uint64_t nodes) {
  const Variant& variant = first.searcher.variant();
  first.searcher.clear();
  second.searcher.clear();
  std::vector<Position> history;
  for (int quiet = 0; quiet < quiet_plies_to_draw && std::ranges::count(history, position) < 2;) {
    const bool firsts_turn = history.size() % 2 == 0;
    if (legal_moves(variant, position).empty()) {
      return firsts_turn ? variant.outcome_without_moves() : reversed(variant.outcome_without_moves());
    }
    const Move move = (firsts_turn ? first : second).choose(position, history, nodes);
    quiet = converts(position, move) ? 0 : quiet + 1;
    history.push_back(position);
    position = play(position, move);
  }
  return Outcome::draw;
}

void run_match(const Tablebase& tablebase, int openings, std::uint64_t nodes) {
  int pieces = 0;
  for (const Material material : tablebase.materials()) pieces = std::max(pieces, material.piece_count());
  if (pieces == 0) throw StorageError("the folder has no tables of this variant; run crownhead generate");
  const int opening_pieces = (pieces + 3) / 2 * 2;

  Player with{Searcher(tablebase)};
  Player without{Searcher(tablebase.variant())};
  std::mt19937 random(1);
  std::array<int, 3> games{};  // lost, drawn and won by the side with tables
  int better = 0;
  int worse = 0;
  for (int i = 0; i < openings; ++i) {
    const Position opening = level_opening(tablebase.variant(), opening_pieces, random);
    const int first = static_cast<int>(play_game(with, without, opening, nodes));
    const int second = -static_cast<int>(play_game(without, with, opening, nodes));
    ++games.at(first + 1);
    ++games.at(second + 1);
    better += first + second > 0 ? 1 : 0;
    worse += first + second < 0 ? 1 : 0;
  }

  const double share = (games[2] + games[1] / 2.0) / (2.0 * openings);
  fmt::print("{}: {}-piece tables against none, {} games from {} pieces, {} nodes a move\n", tablebase.variant().name(),
             pieces, 2 * openings, opening_pieces, nodes);
  fmt::print("with tables: {} won, {} drawn, {} lost; {:.1f}%, {:+.0f} Elo\n", games[2], games[1], games[0],
             100 * share, 400 * std::log10(share / (1 - share)));
  fmt::print("pairs of games: better in {}, worse in {}\n", better, worse);
  for (const Player* player : {&with, &without}) {
    fmt::print("{:>7} tables: {:.1f} s of CPU, {:.2f} million nodes a second, {} table hits\n",
               player == &with ? "with" : "without", player->cpu_seconds,
               static_cast<double>(player->nodes) / player->cpu_seconds / 1e6, player->table_hits);
  }
}

}  // namespace
}  // namespace crownhead

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if reporting an error fails
  using namespace crownhead;
  try {
    const int openings = argc > 3 ? std::stoi(argv[3]) : 50;
    const long long nodes = argc > 4 ? std::stoll(argv[4]) : 10'000;
    if (argc < 2 || argc > 5 || openings < 1 || nodes < 1) {
      fmt::print(stderr, "usage: search_match_benchmark DIR [VARIANT [OPENINGS [NODES]]]\n");
      return 2;
    }
    run_match(Tablebase(argv[1], variant_named(argc > 2 ? argv[2] : "english")), openings, nodes);
  } catch (const std::exception& fault) {
    fmt::print(stderr, "search_match_benchmark: {}\n", fault.what());
    return 1;
  }
}
