#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Matchers::ContainsSubstring;
#else
#include <catch2/catch.hpp>
inline auto ContainsSubstring(const std::string& text) { return Catch::Matchers::Contains(text); }
#endif

#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/temporary_folder.hpp"

namespace crownhead::test {

#ifdef CROWNHEAD_SANITIZED
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

struct TempFolder : TemporaryFolder {
  TempFolder() : TemporaryFolder("test") {}
};

[[nodiscard]] std::filesystem::path source_folder();
[[nodiscard]] std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& contents);

[[nodiscard]] std::vector<std::string> split(const std::string& text, char separator);

/// The rows of a file in tests/data, by the names in its header line.
using Row = std::map<std::string, std::string>;
[[nodiscard]] std::vector<Row> data_rows(const std::string& file);

/// Every built-in variant, its losing game, and every rule file in data/rules.
[[nodiscard]] std::vector<Variant> every_variant();

}  // namespace crownhead::test
