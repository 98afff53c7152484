// solve FOLDER VARIANT PIECES builds tables with their distances. It compiles in half the time of the whole program.

#include <iostream>

#include "crownhead/generator/generate.hpp"
#include "crownhead/rules/catalogue.hpp"

int main(int argc, char** argv) try {
  using namespace crownhead;
  if (argc != 4) throw std::invalid_argument("usage: solve FOLDER VARIANT PIECES");
  const Variant variant = variant_named(argv[2]);
  const Request request{.materials = materials_up_to(variant, std::stoi(argv[3])), .dtw = true, .dtc = true};
  generate(make_plan(argv[1], variant, request));
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
