#include <crownhead/rules/catalogue.hpp>
#include <crownhead/rules/errors.hpp>
#include <iostream>

int main() try {
  try {
    std::cout << crownhead::variant_named("frisian").start().piece_count() << " pieces\n";
    std::cout << crownhead::variant_named("chess").name() << '\n';
  } catch (const crownhead::InvalidInput&) {
    std::cout << "no chess\n";
  }
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
