#pragma once

#include <algorithm>
#include <cstdlib>
#include <set>

#include "compression/bytes.hpp"
#include "crownhead/generator/generate.hpp"
#include "tests/support/support.hpp"

template <>
struct Catch::StringMaker<std::pair<const std::string, std::uint64_t>> {
  static std::string convert(const std::pair<const std::string, std::uint64_t>& file) {
    return file.first + ":" + std::to_string(file.second);
  }
};

namespace crownhead::test {

/// Tests tagged [games] try a few games, to keep the edit loop short. ctest runs them once more, with every game.
inline bool every_game_wanted() { return std::getenv("CROWNHEAD_EVERY_GAME") != nullptr; }

/// Variants that differ in name or customs alone are one game to the solvers.
inline std::vector<Variant> distinct_games() {
  std::vector<Variant> games;
  for (const Variant& variant : every_variant()) {
    if (std::ranges::find(games, variant.rules(), &Variant::rules) == games.end()) games.push_back(variant);
  }
  return games;
}

/// The named games, unless every one is wanted.
inline std::vector<Variant> games_to_try(const std::set<std::string>& few) {
  std::vector<Variant> games = distinct_games();
  if (every_game_wanted()) return games;
  std::erase_if(games, [&](const Variant& game) { return !few.contains(game.name()); });
  REQUIRE(games.size() == few.size());
  return games;
}

/// A checksum for each file, so that a failure prints names and not contents.
using Files = std::map<std::string, std::uint64_t>;

inline Files files_in(const std::filesystem::path& folder) {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    const std::string contents = read_file(entry.path());
    files[entry.path().filename()] = checksum(Bytes(contents.begin(), contents.end()));
  }
  return files;
}

inline Plan plan_for(const TempFolder& folder, const std::string& variant_name, const std::string& material,
                     bool distances) {
  const Variant variant = variant_named(variant_name);
  return make_plan(folder.path(), variant, {{parse_material(variant, material)}, distances, distances});
}

inline Files built(const std::string& variant, const std::string& material, bool distances,
                   const GenerateOptions& options) {
  const TempFolder folder;
  generate(plan_for(folder, variant, material, distances), options);
  return files_in(folder.path());
}

}  // namespace crownhead::test
