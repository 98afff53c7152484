#include <crownhead/search/hub.hpp>
#include <iostream>
#include <sstream>

int main() try {
  std::istringstream input("hub\ninit\nquit\n");
  crownhead::serve_hub(input, std::cout, {.version = "7.7", .line_gap = std::chrono::milliseconds(0)});
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
