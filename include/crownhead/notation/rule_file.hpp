#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

inline constexpr std::size_t max_rule_file_bytes = 16384;

/// Whether it ends in ".toml", in any case.
[[nodiscard]] bool is_rule_file(std::string_view name_or_path);

/// A built-in variant by name, or house rules from the path of a rule file.
/// Throws InvalidInput, or StorageError if the file cannot be read.
[[nodiscard]] Variant load_variant(std::string_view name_or_path);

/// House rules from the text of a rule file. `default_name` serves when the file gives no name.
[[nodiscard]] Variant parse_rule_file(std::string_view text, std::string_view default_name);

/// Every rule choice as a rule file would state it: keys with their values in TOML.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> rule_choices(const Rules& rules);

}  // namespace crownhead
