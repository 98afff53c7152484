// Times the text readers. Each PDN input is read at one size and at ten times that: a ratio near 10 is linear time.
//   pdn_benchmark [FILE.pdn]     a file of your own in place of the random games
//   pdn_benchmark --fens N       prints N random English FENs of up to 6 pieces, for timing `crownhead probe -`

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <iterator>
#include <random>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

template <class Work>
double least_cpu_seconds(Work work) {
  double least = 1e9;
  for (int round = 0; round < 5; ++round) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

std::string times(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string random_games(const Variant& variant, int count) {
  std::mt19937 random(1);
  std::string text;
  while (count-- > 0) {
    std::vector<Move> moves;
    Position position = variant.start();
    for (MoveList legal; moves.size() < 100 && !(legal = legal_moves(variant, position)).empty();) {
      position = play(position, moves.emplace_back(legal[random() % legal.size()]));
    }
    text += to_pdn(game_of(variant, variant.start(), moves, Outcome::draw)) + '\n';
  }
  return text;
}

std::vector<std::string> random_fens(const Variant& variant, std::size_t count) {
  std::mt19937 random(2);
  std::vector<std::string> fens;
  while (fens.size() < count) {
    Position position{.to_move = random() % 2 == 0 ? Colour::white : Colour::black};
    for (int piece = 0; piece < 6; ++piece) {
      const Square square = Square::at(static_cast<int>(random() % variant.board().square_count()));
      if (position.occupied().contains(square)) continue;
      (piece % 2 == 0 ? position.white : position.black)
          .of(random() % 2 == 0 ? Piece::man : Piece::king)
          .insert(square);
    }
    if (variant.allows(position)) fens.push_back(to_fen(variant, position));
  }
  return fens;
}

void time_pdn(std::string_view name, const std::string& text) {
  const auto seconds = [](const std::string& pdn) {
    return least_cpu_seconds([&] {
      PdnReader reader(text_source(pdn));
      while (reader.next()) {
      }
    });
  };
  const double once = seconds(text);
  const double tenfold = seconds(times(text, 10));
  fmt::print("{:24}{:7.1f} MB/s   ten times the text takes {:.1f} times as long\n", name,
             static_cast<double>(text.size()) / tenfold / 1e5, tenfold / once);
}

void time_fens(const Variant& variant) {
  std::vector<std::string> fens = random_fens(variant, 200'000);
  std::vector<Position> positions(fens.size());
  const auto each = [&](auto work) {
    const double seconds = least_cpu_seconds([&] {
      for (std::size_t i = 0; i < fens.size(); ++i) work(i);
    });
    return 1e9 * seconds / static_cast<double>(fens.size());
  };
  const double reading = each([&](std::size_t i) { positions[i] = parse_fen(variant, fens[i]); });
  const double writing = each([&](std::size_t i) { fens[i] = to_fen(variant, positions[i]); });
  fmt::print("a FEN is read in {:.0f} ns and written in {:.0f} ns\n", reading, writing);
}

void run(const std::vector<std::string>& arguments) {
  const Variant english = variant_named("english");
  if (arguments.size() == 2 && arguments[0] == "--fens") {
    for (const std::string& fen : random_fens(english, std::stoul(arguments[1]))) fmt::print("{}\n", fen);
    return;
  }
  if (arguments.empty()) {
    time_pdn("random games", random_games(english, 300));
  } else {
    std::ifstream file(arguments[0], std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + arguments[0]);
    time_pdn("the file", {std::istreambuf_iterator<char>(file), {}});
  }
  time_pdn("games on one line", times("[Event \"a\"] 1. 9-13 1-0 ", 4000));
  time_pdn("open brackets", times("9-13 ((((", 10'000));
  time_pdn("an endless comment", times("{ 9-13\n", 40'000));
  time_pdn("an endless tag", times("[a \"\\\" ", 10'000));
  time_pdn("words among results", times("1-0 a{} ", 10'000));
  time_fens(english);
}

}  // namespace
}  // namespace crownhead

int main(int argc, char** argv) try { crownhead::run({argv + 1, argv + argc}); } catch (const std::exception& fault) {
  std::fprintf(stderr, "%s\n", fault.what());
  return 1;
}
