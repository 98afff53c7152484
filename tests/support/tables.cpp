#include "tests/support/tables.hpp"

#include "crownhead/generator/generate.hpp"

namespace crownhead::test {

Tablebase shared_tables(const Variant& variant, const Request& request) {
  static const TempFolder folder;
  generate(make_plan(folder.path(), variant, request));
  return Tablebase(folder.path(), variant).under(request.draw_rules);
}

Tablebase shared_tables(const Variant& variant, int pieces, bool distances) {
  return shared_tables(variant, {materials_up_to(variant, pieces), distances, distances});
}

}  // namespace crownhead::test
