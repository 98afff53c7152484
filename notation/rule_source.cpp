#include "notation/rule_source.hpp"

#include "crownhead/notation/rule_file.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {

bool is_rule_file(std::string_view name_or_path) { return lower_case(name_or_path).ends_with(".toml"); }

Variant load_variant(std::string_view name_or_path) {
  return is_rule_file(name_or_path) ? variant_in_rule_file(name_or_path) : variant_named(name_or_path);
}

}  // namespace crownhead
