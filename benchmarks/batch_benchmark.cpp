// The C++ side of python_benchmark.py. Reads English FENs, then for each line on standard input probes them all and
// prints the CPU seconds and the sum of the outcomes.

#include <fmt/format.h>

#include <ctime>
#include <fstream>
#include <iostream>

#include "crownhead/notation/fen.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/catalogue.hpp"

int main(int argc, char** argv) try {
  using namespace crownhead;
  if (argc != 3) throw InvalidInput("usage: batch_benchmark FOLDER FILE_OF_FENS; python_benchmark.py runs it");
  const Tablebase tablebase(argv[1], variant_named("english"));
  std::vector<Position> positions;
  std::ifstream fens(argv[2]);
  for (std::string fen; std::getline(fens, fen);) positions.push_back(parse_fen(tablebase.variant(), fen));

  for (std::string request; std::getline(std::cin, request); std::fflush(stdout)) {
    const std::clock_t start = std::clock();
    long sum = 0;
    for (const Position& position : positions) sum += static_cast<int>(tablebase.wdl(position));
    fmt::print("{} {}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, sum);
  }
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
