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

#include "crownhead/generator/plan.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/catalogue.hpp"

namespace crownhead::test {

#ifdef CROWNHEAD_SANITIZED
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

/// A new, empty folder that is removed with the object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::filesystem::path source_folder();
[[nodiscard]] std::filesystem::path program_path();
[[nodiscard]] std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& contents);

/// The rows of a file in tests/data, by the names in its header line.
using Row = std::map<std::string, std::string>;
[[nodiscard]] std::vector<Row> data_rows(const std::string& file);

/// Every built-in variant, its losing game, and every rule file in data/rules.
[[nodiscard]] std::vector<Variant> every_variant();

/// Builds what is missing in a folder that lasts as long as the test program, and opens it.
/// The folder may hold more than was asked for; use a TempFolder to test what happens without a table.
[[nodiscard]] Tablebase shared_tables(const Variant& variant, const Request& request);
[[nodiscard]] Tablebase shared_tables(const Variant& variant, int pieces, bool distances = false);

struct Finished {
  int status;  ///< 128 + the signal, if it was killed
  std::string out;
  std::string err;

  [[nodiscard]] std::vector<std::string> lines() const;
};

/// Runs the crownhead program to its end. Its default folder is an empty one of its own.
[[nodiscard]] Finished run_crownhead(const std::vector<std::string>& arguments, const std::string& input = "");
/// Runs a line of sh, in which $CROWNHEAD is the program.
[[nodiscard]] Finished run_shell(const std::string& line, const std::string& input = "");

}  // namespace crownhead::test
