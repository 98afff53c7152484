#include <crownhead/compression/table_id.hpp>
#include <crownhead/rules/catalogue.hpp>
#include <iostream>

int main() try {
  using namespace crownhead;
  const Variant english = variant_named("english");
  std::cout << table_path("tables", english, {parse_material(english, "KvM"), Metric::dtw}).string() << '\n';
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
