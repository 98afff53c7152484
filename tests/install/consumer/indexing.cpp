#include <crownhead/indexing/material.hpp>
#include <crownhead/notation/fen.hpp>
#include <crownhead/rules/catalogue.hpp>
#include <iostream>

int main() try {
  using namespace crownhead;
  std::cout << name_of(Material::of(parse_fen(variant_named("english"), "W:WK19,K23:B12,K28"))) << '\n';
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
